"""The one clock that a call runs against."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio


@dataclass(frozen=True, slots=True)
class Deadline:
    at: float  # on the monotonic clock

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.at - time.monotonic())

    def sooner(self, seconds: float) -> Deadline:
        """A deadline that keeps up to `seconds` back for later steps: a tenth at most."""
        return Deadline(self.at - min(seconds, self.left / 10))

    def enforced(self) -> asyncio.Timeout:
        """A context that raises `TimeoutError` when the time is up."""
        import asyncio  # slow to load, and a hook has no use for it

        return asyncio.timeout(self.left)
