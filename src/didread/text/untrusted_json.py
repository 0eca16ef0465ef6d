"""Other people's JSON, refused if it nests too deeply to be read safely.

Python 3.11 stops its JSON decoder only at the recursion limit, and the wallet libraries raise
that limit so far that a run of brackets overflows the stack and ends the process.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any

DEEPEST = 500

_ALL_BUT_BRACKETS = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+"?)++', re.DOTALL)
_STEP = {"[": 1, "{": 1, "]": -1, "}": -1}


def loads(text: str | bytes, **options: Any) -> Any:
    """`json.loads`, whose every refusal is a `ValueError`."""
    if isinstance(text, bytes):
        text = text.decode("utf-8-sig")
    refuse_deep(text)
    return json.loads(text, **options)


def refuse_deep(text: str) -> None:
    if text.count("[") + text.count("{") > DEEPEST:
        steps = map(_STEP.__getitem__, _ALL_BUT_BRACKETS.sub("", text))
        if max(accumulate(steps), default=0) > DEEPEST:
            raise ValueError(f"it nests more than {DEEPEST} levels deep")


@dataclass(frozen=True, slots=True)
class Loose:
    """JSON in which any part may be missing or of another type. What is not there is empty."""

    value: object = None

    @classmethod
    def parse(cls, text: bytes | str) -> Loose:
        try:
            return cls(loads(text, parse_float=Decimal))
        except (ValueError, ArithmeticError):
            return cls()

    def __getitem__(self, key: str) -> Loose:
        return Loose(self.value.get(key) if isinstance(self.value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def rows(self) -> list[Loose]:
        return [Loose(row) for row in self.value] if isinstance(self.value, list) else []

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def amount(self) -> Decimal | None:
        """A number from zero to a trillion, also if it came as text."""
        try:
            number = Decimal(str(self.value))
            return number if 0 <= number <= 10**12 else None
        except ArithmeticError:
            return None

    @property
    def whole(self) -> int | None:
        amount = self.amount
        return int(amount) if amount is not None and amount == int(amount) else None
