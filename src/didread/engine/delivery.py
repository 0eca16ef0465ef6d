"""What is on record for a result that never gets to its caller is taken back."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable
from contextvars import ContextVar

from didread.store import Database, Transaction

Undo = Callable[[Transaction], object]

_innermost: ContextVar[Delivery | None] = ContextVar("delivery", default=None)
_withdrawals: set[asyncio.Task[None]] = set()  # a loop holds its tasks only weakly


class Delivery:
    """`async with Delivery():` withdraws all that was recorded inside it, if it raises."""

    def __init__(self) -> None:
        self._undos: list[tuple[Database, Undo]] = []

    def unless_delivered(self, database: Database, undo: Undo) -> None:
        """`undo` must be safe to run twice, and for a transaction that did not commit."""
        self._undos.append((database, undo))

    async def __aenter__(self) -> Delivery:
        self._outer = _innermost.get()
        self._token = _innermost.set(self)
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _innermost.reset(self._token)
        if kind is None and self._outer:
            self._outer._undos += self._undos
        elif kind is not None and self._undos:
            # In a task of its own, since a caller that is being cancelled may be cancelled again.
            _withdrawals.add(withdrawal := asyncio.create_task(self._withdraw()))
            withdrawal.add_done_callback(_withdrawals.discard)
            await asyncio.shield(withdrawal)

    async def _withdraw(self) -> None:
        for database in dict.fromkeys(database for database, _ in self._undos):
            undos = [undo for its, undo in reversed(self._undos) if its is database]
            await database.run_or_retry_later(functools.partial(_run_all, undos))


def _run_all(undos: list[Undo], tx: Transaction) -> None:
    for undo in undos:
        undo(tx)
