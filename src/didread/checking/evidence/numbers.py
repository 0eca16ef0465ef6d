"""Numbers, dates and times in folded text, whatever the language and locale."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from didread.checking.wording import language_of, load


class Reading(NamedTuple):
    value: float
    step: float  # what its last significant digit is worth
    scale: float = 1

    @property
    def is_year(self) -> bool:
        return 1500 <= self.value <= 2100 and self.value.is_integer() and self.step < 100


class Number(NamedTuple):
    start: int
    end: int
    digits: str
    readings: tuple[Reading, ...]  # "1,450" has two
    unit: str  # its name in the table of units; empty if it has none of those


class Date(NamedTuple):
    """Zero is a part that is not given."""

    year: int
    month: int
    day: int


class Moment(NamedTuple):
    start: int
    end: int
    readings: tuple[Date, ...]  # 3/4/2026 has two


def _any_of(names: Iterable[str]) -> str:
    """Longest first, and branching on the first letter, which is many times quicker to try."""
    endings: dict[str, list[str]] = {}
    for name in sorted(names, key=len, reverse=True):
        endings.setdefault(name[0], []).append(re.escape(name[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())


@cache
def _table(name: str) -> dict[str, float]:
    rows = load("numbers")[name]
    return {word: float(value) for value, row in rows.items() for word in row.split(", ")}


_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.' ’])\d{3}(?:\1\d{3})*|(,)\d\d(?:,\d\d)*,\d{3})")
_RAISED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_CURRENCY = re.compile(r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|rs|rmb|chf)) ?$")
_ITEM_NUMBER = re.compile(r"^\W{0,4}\d\d?[.)] |\[\d{1,3}\]", re.MULTILINE)
_RANGE = re.compile(r" ?(?:[-–—~〜至到]|to|and|or|bis|und|a|et|y) ?[$€£¥]?")
_DAY = r"(?<!\d)[0-3]?\d(?!\d)(?:st|nd|rd|th|er|[.日])?"
_TO = r" ?(?:[-–—~〜至到,/&]|to|through|until|and|or|bis(?: zum)?|und|au|al|et|y|から) ?(?:the )?"
_DAYS_BEFORE = re.compile(rf"(?:{_DAY}{_TO})+$")
_DAYS_AFTER = re.compile(rf"(?:{_TO}{_DAY}){{1,6}}")
_CLOCK = re.compile(
    r"(?<![\d.,:])([0-2]?\d)(?:(?:[:.]([0-5]\d))? ?(?:([ap])\.?m\b|uhr\b)|[:h]([0-5]\d)(?!\d)"
    r"|[時点](?:([0-5]?\d)分|(半))?)"
)


@cache
def _number_pattern() -> re.Pattern[str]:
    return re.compile(
        r"(\d(?:\d{0,2}(?: \d{3}){1,8}(?!\d)(?:[.,]\d{1,30})?|\d{0,30}+(?:[.,'’]\d{1,30}+){0,8}))"
        r"(?:(?:e| ?[x×*] ?10(?:\^|\*\*|(?=[⁻⁰¹²³⁴-⁹])))[({]?"
        r"([-+−⁻]?[\d⁰¹²³⁴-⁹]{1,2})(?![a-z\d])[)}]?"
        rf"|[ -]?({_any_of(_table('scales'))})(?![a-z]))?"
    )


@cache
def _units() -> tuple[re.Pattern[str], dict[str, str]]:
    names = {
        word: unit for unit, row in load("numbers")["units"].items() for word in row.split(", ")
    }
    return re.compile(rf"\+?[ -]?({_any_of(names)})(?:(?![a-z])|(?<![a-z]))"), names


def _unit(text: str, start: int, end: int) -> str:
    pattern, names = _units()
    if _CURRENCY.search(text, max(0, start - 4), start):
        return "money"
    return names[unit[1]] if (unit := pattern.match(text, end)) else ""


def numbers_in(text: str) -> list[Number]:
    found: list[Number] = []
    scales = _table("scales")
    for match in _number_pattern().finditer(text):
        digits, power, word = match.groups()
        readings = plain = _readings(digits)
        if power:
            readings = _scaled(plain, 10.0 ** int(power.translate(_RAISED)))
        if word:
            readings = _scaled(plain, scales[word])
            if word.isascii() and len(word) == 1:  # 5m may be metres
                readings += plain
        number = Number(*match.span(), digits, readings, _unit(text, *match.span()))
        if found and number.start - found[-1].end < 7:
            found[-1:] = _joined(found[-1], number, text[found[-1].end : number.start])
        else:
            found.append(number)
    return found


def _scaled(readings: tuple[Reading, ...], scale: float) -> tuple[Reading, ...]:
    return tuple(Reading(value * scale, step * scale, scale) for value, step, _ in readings)


def _joined(first: Number, second: Number, between: str) -> list[Number]:
    """3億5000万 is one number, and in "3 to 5 million" the scale and unit belong to both."""
    if first.readings and second.readings:
        large, small = first.readings[0], second.readings[0]
        if not between and large.scale > small.value:
            total = Reading(large.value + small.value, small.step)
            return [first._replace(end=second.end, readings=(total,), unit=second.unit)]
        if large.scale == 1 and _RANGE.fullmatch(between):
            readings = first.readings + _scaled(first.readings, small.scale)
            first = first._replace(readings=readings, unit=first.unit or second.unit)
            return [first, second._replace(unit=second.unit or first.unit)]
    return [first, second]


@lru_cache(maxsize=4096)
def _readings(digits: str) -> tuple[Reading, ...]:
    """None for a version such as 3.11.2."""
    if digits.isdigit():
        return (_whole(digits),)
    readings = []
    if _GROUPED.fullmatch(digits):
        readings.append(_whole(re.sub(r"\D", "", digits)))
    mark = max(digits.rfind("."), digits.rfind(","))
    units, decimals = digits[:mark], digits[mark + 1 :]
    is_grouped = _GROUPED.fullmatch(units) and digits[mark] not in units
    if mark > 0 and decimals.isdigit() and (units.isdigit() or is_grouped):
        value = float(re.sub(r"\D", "", units) + "." + decimals)
        readings.append(Reading(value, 10.0 ** -len(decimals)))
    return tuple(readings)


def _whole(digits: str) -> Reading:
    return Reading(float(digits), 10.0 ** (len(digits) - len(digits.rstrip("0") or "0")))


@cache
def _spelled_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    part = _any_of(_table("words"))
    run = rf"(?<![a-z])(?:{part})(?:(?: and | et | y |und|[ -])?(?:{part})){{0,12}}(?![a-z])"
    return re.compile(run), re.compile(part)


def spelled_numbers_in(text: str) -> Iterator[Number]:
    runs, parts = _spelled_patterns()
    for run in runs.finditer(text):
        around = text[max(0, run.start() - 80) : run.end() + 80]
        if run[0] in load("numbers")["false_friends"] and language_of(around) == "en":
            continue
        values = [_table("words")[part] for part in parts.findall(run[0])]
        # "two three-bed flats" is not five, so each part stands too.
        readings = (_whole(str(int(_added_up(values)))), *(Reading(v, 1) for v in values[:-1]))
        unit = _unit(text, *run.span())
        yield Number(*run.span(), run[0], (*readings, Reading(values[-1], 1)), unit)


def _added_up(values: list[float]) -> float:
    terms: list[float] = []
    for value in values:
        multiplied = 0.0
        while (value >= 100 or value in (10, 12)) and terms and terms[-1] < value:
            multiplied += terms.pop()
        terms.append(value * (multiplied or 1))
    return min(sum(terms), 1e18)


@cache
def _date_pattern() -> re.Pattern[str]:
    month = rf"(?<![a-z])(?:{_any_of(_table('months'))})(?![a-z])"
    day, year = r"[0-3]?\d(?!\d|[.,:]\d\d?\b)", r"[12]\d{3}(?!\d)"
    nth = r"(?:st|nd|rd|th|er|o|\.)?"
    return re.compile(
        rf"(?=\d)(?<![\d.,])(?:(?P<y1>{year})[-/.](?P<m1>[01]?\d)[-/.](?P<d1>[0-3]?\d)(?!\d)"
        rf"|(?P<d2>[0-3]?\d)[-/.](?P<m2>[0-3]?\d)[-/.](?P<y2>{year})"
        rf"|(?:(?P<y3>{year}) ?年 ?)?(?P<m3>[01]?\d) ?月(?: ?(?P<d3>{day}) ?[日号])?"
        rf"|(?P<d4>{day}){nth}[ -](?:of |de )?(?P<m4>{month})\.?"
        rf"(?:,?[ -](?:del? )?(?P<y4>{year}))?)"
        rf"|(?P<m5>{month})\.?,? (?:(?:the )?(?P<d5>{day}){nth}(?:,? (?P<y5>{year}))?"
        rf"|(?:of |del? )?(?P<y6>{year}))"
    )


def dates_in(text: str) -> Iterator[Moment]:
    for match in _date_pattern().finditer(text):
        parts = {name[0]: part for name, part in match.groupdict().items() if part}
        month = int(_table("months").get(parts["m"]) or parts["m"])
        date = Date(int(parts.get("y", 0)), month, int(parts.get("d", 0)))
        readings = (date, Date(date.year, date.day, month)) if match["d2"] else (date,)
        if possible := tuple(d for d in readings if 1 <= d.month <= 12 and d.day <= 31):
            yield Moment(*match.span(), possible)


def _with_span(moment: Moment, text: str) -> Iterator[Date]:
    """In "3 to 5 May" and "May 3 and 5", one day stands apart from its month."""
    yield from moment.readings
    before = _DAYS_BEFORE.search(text, max(0, moment.start - 30), moment.start)
    after = _DAYS_AFTER.match(text, moment.end)
    for day in re.findall(r"\d+", " ".join(span[0] for span in (before, after) if span)):
        yield from (date._replace(day=int(day)) for date in moment.readings)


def times_in(text: str) -> Iterator[tuple[int, int, int]]:
    """The place of each time of day, and its minute on a twelve-hour clock."""
    for match in _CLOCK.finditer(text):
        minutes = 30 if match[6] else int(match[2] or match[4] or match[5] or 0)
        yield *match.span(), int(match[1]) % 12 * 60 + minutes


class Numbers:
    """All that one text holds, each kind indexed when it is first asked for."""

    def __init__(self, folded: str) -> None:
        self.text = folded

    def between(self, low: float, high: float) -> Iterator[tuple[Reading, str]]:
        """The readings in a range, each with its unit; digits come first."""
        for values in self._indexes(low, high):
            for at in range(bisect_left(values, ((low,),)), len(values)):
                if values[at][0].value > high:
                    break
                yield values[at]

    @cached_property
    def _written(self) -> list[Number]:
        return numbers_in(_ITEM_NUMBER.sub(lambda item: " " * len(item[0]), self.text))

    @cached_property
    def _spelled(self) -> list[Number]:
        return list(spelled_numbers_in(self.text))

    def _indexes(self, low: float, high: float) -> Iterator[list[tuple[Reading, str]]]:
        yield self._in_digits
        if low <= int(high):  # words are whole numbers
            yield self._in_words

    @cached_property
    def _in_digits(self) -> list[tuple[Reading, str]]:
        values: set[tuple[Reading, str]] = set()
        for number in self._written:
            values.update((reading, number.unit) for reading in number.readings)
            if not number.readings or " " in number.digits:  # a list or a table's row, perhaps
                parts = re.findall(r"\d+(?:\.\d+)?", number.digits)
                values.update((_readings(part)[0], number.unit) for part in parts)
        for first, last in re.findall(r"([12][90]\d\d)[-–/](\d\d)\b", self.text):
            values.add((_whole(first[:2] + last), ""))
        return sorted(values)

    @cached_property
    def _in_words(self) -> list[tuple[Reading, str]]:
        values = {(r, n.unit) for n in self._spelled for r in n.readings}
        shares = _table("shares").items()
        return sorted(
            values | {(Reading(v, 1), "percent") for word, v in shares if word in self.text}
        )

    @cached_property
    def units(self) -> set[str]:
        return {unit for _, unit in self._in_digits}

    @cached_property
    def dates(self) -> set[Date]:
        return {date for moment in dates_in(self.text) for date in _with_span(moment, self.text)}

    @cached_property
    def times(self) -> set[int]:
        noon = {0} if re.search(r"noon|midday|midnight", self.text) else set()
        return {minute for _, _, minute in times_in(self.text)} | noon
