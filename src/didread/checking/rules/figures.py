"""The figures and dates of cited claims, looked for in the text that the model was shown."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from didread.checking.answer.layout import masked
from didread.checking.case import Case
from didread.checking.evidence import numbers
from didread.checking.evidence.numbers import Date, Number, Numbers, Reading
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Record, Source, printed
from didread.checking.rules.mixups import is_mixed_up
from didread.checking.verdict import Finding, Kind, finding
from didread.checking.wording import Wording, load
from didread.text import words

_SMALL = 10
_UNHEDGED_ROUNDING = 0.05
_EXACT = 1e-9

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_IN_A_NAME = re.compile(r"(?:[A-Za-z_]|[A-Za-z]-|[#§^/])$")


class _Figure(NamedTuple):
    start: int
    end: int
    is_in: Callable[[Numbers], bool]
    number: Number | None = None  # if it is a plain one, in digits


def check_figures(case: Case) -> Iterator[Finding]:
    document, backing, record = case.document, case.backing, case.record
    for sentence, cites in backing.items():
        pages = list(dict.fromkeys(cite.source for cite in cites))
        if not all(page.is_held for page in pages):
            continue
        addresses = Numbers(" ".join(page.url for page in pages))
        claim = sentence.statement
        for start, end, is_in, number in _figures(claim, document.wording):
            holders = [page for page in pages if is_in(page.shown.numbers)]
            if (
                any(not (number and is_mixed_up(number, claim, page.shown)) for page in holders)
                or any(map(is_in, (record.prompt.numbers, addresses)))
                or document.wording.says("worked_out", sentence.words)
            ):
                continue
            place = sentence.start + start, sentence.start + end
            figure = words.one_line(document.text[slice(*place)], 40)
            if holders:
                problem = f"is in the shown text of {printed(holders[0].url)}, but of something"
                problem += " else: the passage that the claim follows gives another figure"
            else:
                problem = f"is not in the shown text of {printed(pages[0].url)}: "
                problem += _whereabouts(figure, is_in, pages, record)
            yield finding(Kind.FIGURE_NOT_FOUND, figure, problem, url=pages[0].url, place=place)


def _whereabouts(
    figure: str, is_in: Callable[[Numbers], bool], pages: list[Source], record: Record
) -> str:
    if any(is_in(page.unseen.numbers) for page in pages):
        return "it is in the unseen part"
    digits = max(_DIGITS.findall(figure), key=len, default=figure)
    for other in record.may_state(digits):
        if other not in pages and is_in(other.shown.numbers_near(digits)):
            return f"it is on another page, {printed(other.url)}"
    return "it was found nowhere"


def _figures(statement: str, wording: Wording) -> Iterator[_Figure]:
    text = fold_in_place(statement)
    if wording.says("spelled", text):
        starts = {start for start, _ in wording.find("spelled", text)}
        for number in numbers.spelled_numbers_in(text):
            if number.start in starts:
                whole = number._replace(readings=number.readings[:1])
                before = text[max(0, number.start - 30) : number.start]
                yield _Figure(number.start, number.end, _test_for(whole, before, wording))
    if _DIGITS.search(text):
        dates = [_Figure(a, b, partial(_has_date, dates)) for a, b, dates in numbers.dates_in(text)]
        text = masked(text, ((start, end, "") for start, end, *_ in dates))
        times = [_Figure(a, b, partial(_has_time, at)) for a, b, at in numbers.times_in(text)]
        text = masked(text, ((start, end, "") for start, end, *_ in times))
        yield from dates + times
        for number in numbers.numbers_in(text):
            before = text[max(0, number.start - 30) : number.start]
            if _is_a_figure(number, before, text[number.end : number.end + 2], wording):
                test = _test_for(number, before, wording)
                yield _Figure(number.start, number.end, test, number if number.readings else None)


def _is_a_figure(number: Number, before: str, after: str, wording: Wording) -> bool:
    if number.unit in ("percent", "money"):
        return True
    is_item = len(number.digits) < 3 and after[:1] in ".)" and before.strip()[-1:] in ("", "(", ":")
    return not (is_item or _IN_A_NAME.search(before) or wording.says("numbering", before))


def _test_for(number: Number, before: str, wording: Wording) -> Callable[[Numbers], bool]:
    if not number.readings:
        version = re.compile(rf"(?<![\d.]){re.escape(number.digits)}(?!\d)")
        return lambda shown: version.search(shown.text) is not None
    is_rough = wording.says("roughly", before)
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
    may_be_bare = reading.value > _SMALL or unit not in shown.units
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
        return min(reading.step, reading.value / 5)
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
