"""JSON from someone else, in which any part may be missing or of another type."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from didread import shallow_json


@dataclass(frozen=True, slots=True)
class Loose:
    """Looking inside never raises: what is not there is empty."""

    value: object = None

    @classmethod
    def parse(cls, text: bytes | str) -> Loose:
        try:
            return cls(shallow_json.loads(text, parse_float=Decimal))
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
