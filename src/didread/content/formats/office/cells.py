"""A spreadsheet's value as text: all of its digits, and the unit that its format gives it."""

from __future__ import annotations

import datetime
import functools
import re
from typing import NamedTuple

_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([$€£¥₹₩])|[_*].|\[[^\]]*\]|(.)')


class _Format(NamedTuple):
    before: str
    after: str
    is_percentage: bool
    least_digits: int


def text(value: object, number_format: str | None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            # Excel takes no longer format than this.
            return _number(value, _understood((number_format or "")[:255]))
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return str(value)


def _number(value: float, look: _Format) -> str:
    if look.is_percentage:
        digits = f"{abs(value) * 100:.13g}%"
    else:  # 15 digits are what Excel keeps
        digits = f"{abs(value):.15g}" if isinstance(value, float) else str(abs(value))
    return f"{'-' * (value < 0)}{look.before}{digits.zfill(look.least_digits)}{look.after}".strip()


@functools.lru_cache(maxsize=256)
def _understood(number_format: str) -> _Format:
    around, pattern = ["", ""], ""
    for *literals, symbol in _PART.findall(number_format[:255]):  # Excel's own limit
        if symbol == ";":  # the rest is for negative numbers, zero and text
            break
        around[bool(pattern.strip())] += "".join(literals)
        pattern += symbol
    if re.search("[0#],+(?![0#,])", pattern):  # shown in thousands, which its unit would say
        around[1] = ""
    padded = len(pattern) if re.fullmatch("0+", pattern) else 0
    return _Format(around[0], around[1], "%" in pattern, padded)
