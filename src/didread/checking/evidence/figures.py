"""The figures and dates that a sentence states, each with the test of whether a text has it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from didread.checking.answer.layout import masked
from didread.checking.evidence import numbers
from didread.checking.evidence.numbers import Date, Number, Numbers, Reading
from didread.checking.evidence.passages import fold_in_place
from didread.checking.wording import Wording, load

SMALL = 10
_UNHEDGED_ROUNDING = 0.05
_EXACT = 1e-9

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_RANGE_START = re.compile(r"\d[\d.,]*+[k%]? ?(?:[-–]|to|and) ?[$€£]?$")
# 10-K, 3D, 1Password, 3Blue1Brown, a range of characters; but not 5Gbps or 165Hz
_NAME = re.compile(r"\d+-[A-Z]\b|\d[DGK]\b|\d[A-Z][a-z](?:[a-z]{3}|[a-z]*\d)|0-9\b|24/7|401\(?k")
_IN_A_NAME = re.compile(r"(?:[A-Za-z_](?<!\bv)|[A-Za-z]-|[#§^/]|\b0-)$")


class Figure(NamedTuple):
    start: int
    end: int
    form: str  # a date, a time, a version or a number
    digits: str  # its longest run of them, to find it by
    is_in: Callable[[Numbers], bool]
    number: Number | None = None  # if it is a plain one
    is_rough: bool = False

    @property
    def is_a_small_word(self) -> bool:
        """As in "two days", which is often the writer's own count."""
        number = self.number
        is_small = number and number.readings[0].value <= SMALL and number.unit != "percent"
        return bool(is_small) and self.digits.isalpha()


def figures_in(statement: str, wording: Wording) -> Iterator[Figure]:
    text = folded = fold_in_place(statement)

    def figure(start: int, end: int, form: str, is_in: Callable[[Numbers], bool]) -> Figure:
        digits = max(_DIGITS.findall(folded, start, end), key=len, default=folded[start:end])
        return Figure(start, end, form, digits, is_in)

    def plain(number: Number) -> Figure:
        before = text[max(0, number.start - 40) : number.start]
        is_rough = wording.says("roughly", _RANGE_START.sub("", before))
        form = "number" if number.readings else "version"
        found = figure(number.start, number.end, form, _test_for(number, is_rough))
        return found._replace(number=number if number.readings else None, is_rough=is_rough)

    if starts := {start for start, _ in wording.find("spelled", text)}:
        spelled = (n for n in numbers.spelled_numbers_in(text) if n.start in starts)
        yield from (plain(number._replace(readings=number.readings[:1])) for number in spelled)
    if _DIGITS.search(text):
        dates = [
            figure(a, b, "date", partial(_has_date, dates))
            for a, b, dates in numbers.dates_in(text)
        ]
        text = masked(text, ((start, end, "") for start, end, *_ in dates))
        times = [
            figure(a, b, "time", partial(_has_time, at)) for a, b, at in numbers.times_in(text)
        ]
        text = masked(text, ((start, end, "") for start, end, *_ in times))
        yield from dates + times
        for number in numbers.numbers_in(text):
            before = text[max(0, number.start - 30) : number.start]
            is_a_name = _NAME.match(statement, number.start)
            if not is_a_name and _is_a_figure(number, before, text[number.end :][:2], wording):
                yield plain(number)


def _is_a_figure(number: Number, before: str, after: str, wording: Wording) -> bool:
    if number.unit in ("percent", "money"):
        return True
    is_item = len(number.digits) < 3 and after[:1] in ".)" and before.strip()[-1:] in ("", "(", ":")
    return not (is_item or _IN_A_NAME.search(before) or wording.says("numbering", before))


def _test_for(number: Number, is_rough: bool) -> Callable[[Numbers], bool]:
    if not number.readings:
        version = re.compile(rf"(?<![\d.]){re.escape(number.digits)}(?!\d)")
        return lambda shown: version.search(shown.text) is not None
    return lambda shown: any(
        _has_reading(reading, number.unit, is_rough, shown)
        or _is_in_a_scaled_table(reading, shown)
        or _is_converted(reading, number.unit, shown)
        for reading in number.readings
    )


def _has_reading(reading: Reading, unit: str, is_rough: bool, shown: Numbers) -> bool:
    slack = 0 if reading.is_year and not (is_rough or unit) else _slack(reading, is_rough)
    low, high = (reading.value - slack) * (1 - _EXACT), (reading.value + slack) * (1 + _EXACT)
    # Small numbers are everywhere, so a bare one is no match where the page does use the unit.
    may_be_bare = reading.value > SMALL or unit not in shown.units
    for found, its_unit in shown.between(low, high):
        if abs(found.value - reading.value) <= reading.value * _EXACT:
            if its_unit == unit or (may_be_bare if not its_unit else not unit):
                return True
        elif found.step < reading.step and not found.is_year:
            is_share = "percent" in (unit, its_unit)
            if its_unit == unit or not (is_share or (unit and its_unit)):
                return True
    return False


def _slack(reading: Reading, is_rough: bool) -> float:
    """How far from it a figure may be, and still have been rounded to it."""
    if is_rough:
        to_a_five = 2.5 if reading.value % 5 == 0 and not reading.is_year else 0
        return min(max(reading.step, to_a_five), reading.value / 5)
    return min(reading.step / 2, max(reading.value * _UNHEDGED_ROUNDING, 0.5 * reading.scale))


def _is_in_a_scaled_table(reading: Reading, shown: Numbers) -> bool:
    """A table may say "in millions" once, over all its figures."""
    for heading, scale in load("numbers")["table_scales"].items():
        if reading.scale > 1 and heading in shown.text:
            value, slack = reading.value / scale, reading.step / scale / 2
            if any(found.scale == 1 for found, _ in shown.between(value - slack, value + slack)):
                return True
    return False


def _is_converted(reading: Reading, unit: str, shown: Numbers) -> bool:
    for first, second, factor, offset in load("numbers")["conversions"] if unit else ():
        ways = (first, second, factor, offset), (second, first, 1 / factor, -offset / factor)
        for ours, theirs, times, plus in ways:
            # A scale whose zero is arbitrary is not rounded in proportion.
            slack = 1 if offset else _slack(reading, False) * times
            value = reading.value * times + plus
            near = shown.between(value - slack, value + slack) if unit == ours else ()
            if any(its_unit == theirs for _, its_unit in near):
                return True
    return False


def _has_date(readings: tuple[Date, ...], shown: Numbers) -> bool:
    # A page may give its year only once.
    return any(
        found.month == month
        and day in (found.day, 0)
        and (year in (found.year, 0) or (not found.year and str(year) in shown.text))
        for year, month, day in readings
        for found in shown.dates
    )


def _has_time(minute: int, shown: Numbers) -> bool:
    hour = minute // 60 or 12
    spans = rf"\b(?:0?{hour}|{hour + 12}) ?(?:[-–]|to\b|bis\b|a\b|h\b|o'clock)"
    return minute in shown.times or (minute % 60 == 0 and bool(re.search(spans, shown.text)))
