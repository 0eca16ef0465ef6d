"""One line of a task's log."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal

from didread.values.budget import FREE

_view = ContextVar("view", default="")


@contextlib.contextmanager
def viewing(view: str) -> Iterator[None]:
    """The attempts that are made inside this are for that view, which providers never learn."""
    token = _view.set(view)
    try:
        yield
    finally:
        _view.reset(token)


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
    view: str = field(default_factory=_view.get)  # such as 'find="port"'; empty for a first window
