"""What may be spent, and what has been. Money is a `Decimal`, and whole millionths at rest."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal, InvalidOperation

from didread.errors import UsageError
from didread.text.words import count

FREE = Decimal(0)
_LARGEST = 10**12  # in millionths it still fits a 64-bit column


def dollars(amount: Decimal | str | float) -> Decimal:
    try:
        value = Decimal(str(amount).strip().removeprefix("$"))
        if 0 <= value <= _LARGEST:
            return value
    except InvalidOperation:
        pass
    raise UsageError(f"{amount!r} is not an amount of dollars such as 0.10.")


def to_millionths(amount: Decimal, rounding: str = ROUND_CEILING) -> int:
    return int(amount.scaleb(6).to_integral_value(rounding))


def from_millionths(amount: int) -> Decimal:
    return Decimal(amount) / 1_000_000


@dataclass(frozen=True, init=False)
class Budget:
    """Caps for one task. None is no cap. `seconds` run from the task's creation."""

    calls: int | None
    usd: Decimal | None
    seconds: float | None
    chars: int | None

    def __init__(
        self,
        *,
        calls: int | None = None,
        usd: Decimal | str | float | None = None,
        seconds: float | None = None,
        chars: int | None = None,
    ) -> None:
        for name, cap in {"calls": calls, "seconds": seconds, "chars": chars}.items():
            if cap is not None and not (isinstance(cap, int | float) and 0 <= cap <= _LARGEST):
                raise UsageError(f"A budget's {name} must be a number, zero or more, not {cap!r}.")
        money = None if usd is None else dollars(usd)
        vars(self).update(calls=calls, usd=money, seconds=seconds, chars=chars)

    def over(self, fallback: Budget) -> Budget:
        """These caps, and the fallback's where these have none."""
        chosen = {name: cap for name, cap in vars(self).items() if cap is not None}
        return Budget(**vars(fallback) | chosen)

    def left_after(self, spent: Spend) -> str:
        """What remains, in words; empty when nothing is capped."""
        parts = []
        if self.calls is not None:
            parts.append(count(max(0, self.calls - spent.calls), "call"))
        if self.usd is not None:
            parts.append(f"${max(FREE, self.usd - spent.usd)}")
        if self.chars is not None:
            parts.append(count(max(0, self.chars - spent.chars), "character"))
        if self.seconds is not None:
            parts.append(f"{max(0, self.seconds - spent.seconds):.0f} s")
        return ", ".join(parts)


CAP_WHEN_PAYING = Budget(usd=1)  # for a task with no cap on money, once a provider charges


@dataclass(frozen=True, slots=True)
class Spend:
    calls: int = 0
    usd: Decimal = FREE
    chars: int = 0
    seconds: float = 0.0
