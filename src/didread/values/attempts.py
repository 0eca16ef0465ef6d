"""One line of a task's log."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from didread.values.budget import FREE


@dataclass(frozen=True, slots=True)
class Attempt:
    """One try at a provider, or one answer that was given without a request."""

    at: float
    provider: str
    target: str  # a URL or a query
    code: str = ""  # empty when all went well
    upstream_status: int | None = None
    request_id: str = ""
    seconds: float = 0.0
    detail: str = ""  # the site's, provider's or library's own message
    retryable: bool = False
    counted: bool = False  # as a call in the budget
    cost: Decimal = FREE
