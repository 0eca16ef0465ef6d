"""What the store's logic needs from a database."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Row = tuple[Any, ...]
P = ParamSpec("P")
T = TypeVar("T")


class Transaction(Protocol):
    def execute(self, sql: str, *values: object) -> list[Row]:
        """Run one statement, with `?` for each value."""

    def lock(self, name: str) -> None:
        """Until this transaction ends, keep out every other that locks the same name."""


class Database(Protocol):
    """Runs `work` in one transaction, committed before it returns. Raises `StoreError`."""

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T: ...

    def run_blocking(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T: ...

    def close(self) -> None: ...
