"""What the store's logic needs from a database."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Row = tuple[Any, ...]
P = ParamSpec("P")
T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Transaction(Protocol):
    def execute(self, sql: str, *values: object) -> list[Row]:
        """Run one statement, with `?` for each value."""

    def lock(self, name: str) -> None:
        """Until this transaction ends, keep out every other that locks the same name.

        Lock a task before any account that tasks share, so that no two wait for each other.
        """


class Database(Protocol):
    """Runs `work` in one transaction, committed before it returns. Raises `StoreError`."""

    @property
    def is_remote(self) -> bool:
        """Whether it is a server, which the user named so that machines could share it."""

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T: ...

    def run_blocking(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T: ...

    async def run_or_retry_later(self, work: Callable[[Transaction], object]) -> None:
        """Run `work` now or, failing that, when the store is back. It must be safe to run twice."""

    def close(self) -> None: ...


def storable(value: object) -> object:
    """Text with U+FFFD for what databases refuse: NUL and halves of surrogate pairs."""
    if not isinstance(value, str):
        return value
    try:
        value.encode()  # many times quicker than the search
    except UnicodeEncodeError:
        return _UNSTORABLE.sub("\ufffd", value)
    return value.replace("\x00", "\ufffd")
