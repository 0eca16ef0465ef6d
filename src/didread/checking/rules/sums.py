"""Figures that an answer works out from others beside them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, combinations, permutations
from math import isclose

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import Shape
from didread.checking.evidence.numbers import Number, Reading, numbers_in, spelled_numbers_in
from didread.checking.evidence.passages import fold_in_place
from didread.checking.wording import load

_MOST_OPERANDS = 8
_LONGEST_COLUMN = 30
_LEAST_UNSTATED = 100
_MULTIPLES = (2, 7, 12, 52, 365, 52 / 12)  # a price for two, or a week's for a month or a year


class Sums:
    def __init__(self, document: Document, prompt: str) -> None:
        self._document, self._prompt = document, prompt
        self._numbers: dict[Sentence, list[Number]] = {}

    def explain(
        self, figure: Number, sentence: Sentence, is_rough: bool, unshown: set[int]
    ) -> bool:
        """Whether it is a sum, difference, product or share of what stands near it.

        `unshown` is where the sentence has prices that are in no page. A later one counts
        only as a remainder, or a wrong price and its price per unit would vouch for each other.
        """
        reading = figure.readings[0]
        if reading.is_year and not figure.unit and figure.digits.isdigit():
            return False
        later = {start for start in unshown if start > figure.start}
        near = [n for n in self._in(sentence) if n.start != figure.start and n.start not in later]
        near.sort(key=lambda number: abs(number.start - figure.start))
        for other in self._document.around(sentence, 2)[::-1]:
            if other.index < sentence.index and sentence.block.shape is not Shape.ROW:
                near += self._in(other)[::-1]
        operands = [*near[:_MOST_OPERANDS], *self._asked]
        slack = _slack(reading, is_rough)
        results = [*_results(operands, figure.unit), *self._totals.get(figure.unit, ())]
        wholes = [n.readings[0].value for n in operands if n.unit == figure.unit]
        rests = [n.readings[0].value for n in self._in(sentence) if n.start in later]
        results += [whole - rest for whole in wholes for rest in rests[:_MOST_OPERANDS]]
        return any(abs(result - reading.value) <= slack for result in results)

    def explain_from(self, figure: Number, passages: Iterable[str]) -> bool:
        """Whether it is just the sum or difference of two figures that the answer leaves out."""
        reading = figure.readings[0]
        if figure.unit != "money" and (reading.is_year or reading.value < _LEAST_UNSTATED):
            return False  # small numbers add up to anything
        found = (n for passage in passages for n in numbers_in(fold_in_place(passage)))
        alike = [n.readings[0] for n in found if n.readings and n.unit == figure.unit]
        values = [each.value for each in alike if figure.unit or not each.is_year]
        return any(
            isclose(reading.value, result)
            for a, b in combinations(values[:_MOST_OPERANDS], 2)
            for result in (a + b, abs(a - b))
        )

    def _in(self, sentence: Sentence) -> list[Number]:
        if sentence not in self._numbers:
            found = numbers_in(fold_in_place(sentence.statement))
            self._numbers[sentence] = [number for number in found if number.readings]
        return self._numbers[sentence]

    @cached_property
    def _asked(self) -> list[Number]:
        asked = fold_in_place(self._prompt[-1000:])
        return [n for n in (*spelled_numbers_in(asked), *numbers_in(asked)) if n.readings][-4:]

    @cached_property
    def _totals(self) -> dict[str, list[float]]:
        """Down the last figures of a table's rows or a list's items, by unit."""
        columns: list[list[Number]] = [[]]
        for sentence in self._document.sentences:
            if sentence.block.shape not in (Shape.ROW, Shape.ITEM):
                columns += [[]] if columns[-1] else []
            elif len(columns[-1]) < _LONGEST_COLUMN:
                columns[-1] += self._in(sentence)[-1:]
        totals: dict[str, list[float]] = defaultdict(list)
        for column in columns[:_LONGEST_COLUMN]:
            for unit in {number.unit for number in column}:
                values = [n.readings[0].value for n in column if n.unit == unit]
                if len(values) > 1:
                    most, least = max(values), min(values)
                    totals[unit] += [*list(accumulate(values))[1:][-2:], most - least]
                    if unit == "money" and least:  # the saving, or the mark-up
                        totals["percent"] += [100 * (most - least) / v for v in (most, least)]
        return totals


def _slack(reading: Reading, is_rough: bool) -> float:
    """Unhedged, it must be right to its last digit: many sums come near any round number."""
    if is_rough:
        return min(reading.step, reading.value / 20)
    return min(reading.step, reading.scale) / 2


def _results(operands: list[Number], unit: str) -> Iterator[float]:
    values = [(number.readings[0].value, number.unit) for number in operands]
    values = [(value, its_unit) for value, its_unit in values if value not in (0, 1)]
    alike = [value for value, its_unit in values if its_unit == unit]
    yield from list(accumulate(alike))[1:]
    for first, second, factor, offset in load("numbers")["conversions"]:
        if unit == second:
            yield from (v * factor + offset for v, its_unit in values if its_unit == first)
        if unit == first:
            yield from ((v - offset) / factor for v, its_unit in values if its_unit == second)
    if unit == "percent":
        yield from (100 - value for value in alike)
    elif unit == "money":
        yield from (result for v in alike for n in _MULTIPLES for result in (v * n, v / n))
    for (a, a_unit), (b, b_unit) in permutations(values, 2):
        if a_unit == b_unit and (unit == a_unit or (unit == "years" and not a_unit)):
            yield from (a + b, a - b)
        if a_unit == b_unit and unit in ("percent", ""):
            yield from (100 * a / b, 100 * abs(a - b) / b) if unit else (a / b,)
        if b_unit == "percent" != a_unit and unit == a_unit:
            yield from (a * b / 100, a * (1 + b / 100), a * (1 - b / 100))
        elif unit == a_unit != "percent" and (b_unit != unit or not unit):
            yield from (a * b, a / b)
