"""One task's ledger. Text is charged for and recorded in one transaction, or not at all."""

from __future__ import annotations

import contextlib
import functools
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace

from didread.engine import history
from didread.engine.delivery import Delivery, Undo
from didread.engine.state import TaskState
from didread.store import (
    Transaction,
    accounts,
    attempts,
    entries,
    tasks,
    turns,
)
from didread.store.accounts import Hold
from didread.store.database import T
from didread.store.tasks import TaskRecord
from didread.values.budget import FREE, Budget, Spend
from didread.values.ledger import Entry, Ledger

Append = Callable[[Transaction, str, str], T]  # gets the task's id, and the delivery's

_NO_CAPS, _NOTHING = Budget(), Spend()


class NoRoom(Exception):
    """The text does not fit what is left of the characters that the task may be shown."""

    def __init__(self, chars_left: int) -> None:
        self.chars_left = chars_left


class Claim:
    """Characters that are charged ahead, so that no other call can take them."""

    def __init__(self, chars: int = 0) -> None:
        self.chars = chars


class Recording:
    def __init__(self, state: TaskState) -> None:
        self._state = state

    async def entries(self) -> list[Entry]:
        return await history.entries_so_far(self._state)

    def ledger_blocking(self) -> Ledger:
        return self._state.database.run_blocking(entries.ledger, self._state.id)

    async def record(self, shown: Sequence[Entry], claim: Claim | None = None) -> str:
        """Add to the ledger, and say what is left of the budget. Raises `NoRoom`."""
        chars = sum(len(entry.text) for entry in shown)
        _, left = await self.show(chars, functools.partial(_append, shown), claim=claim)
        return left

    async def record_unpaid(self, shown: Sequence[Entry]) -> None:
        """Add what the model has already been shown by other means."""
        await self.show(0, functools.partial(_append, shown))

    async def show(
        self, chars: int, append: Append[T], undo: Undo | None = None, claim: Claim | None = None
    ) -> tuple[T, str]:
        """In one transaction: charge for the characters, write the log and run `append`.

        If the result is not delivered, that is taken back, and `undo` is run too.
        """
        state, name = self._state, secrets.token_hex(8)
        unlogged, state.unlogged = state.unlogged, []
        claimed = claim.chars if claim else 0

        def withdraw(tx: Transaction) -> None:
            if entries.withdraw(tx, state.id, name):
                accounts.add(tx, state.id, Spend(chars=claimed - chars))
                if undo:
                    undo(tx)

        def work(tx: Transaction) -> tuple[T, str]:
            left = self._charge(tx, chars, claimed)
            for attempt in unlogged:
                attempts.append(tx, state.id, attempt)
            appended = append(tx, state.id, name)
            delivery.unless_delivered(state.database, withdraw)
            return appended, left

        try:
            async with Delivery() as delivery:
                outcome = await state.database.run(work)
        except NoRoom:
            state.unlogged += unlogged
            raise
        if claim:
            claim.chars, claimed = 0, 0
        return outcome

    def _charge(self, tx: Transaction, chars: int, claimed: int = 0) -> str:
        self._state.use(tx)
        budget = self._state.budget
        capped = budget != _NO_CAPS
        spent = self._state.spent(tx) if capped else _NOTHING
        before = spent.chars - claimed
        if chars and budget.chars is not None and before + chars > budget.chars:
            raise NoRoom(max(0, budget.chars - before))
        accounts.add(tx, self._state.id, Spend(chars=chars - claimed))
        return budget.left_after(replace(spent, chars=before + chars)) if capped else ""

    @contextlib.asynccontextmanager
    async def claiming(self, chars: int) -> AsyncIterator[Claim]:
        """Keep room for what is about to be paid for. Raises `NoRoom`."""
        claim, state = Claim(), self._state
        if state.budget.chars is not None:
            await state.database.run(self._charge, chars)
            claim.chars = chars
        try:
            yield claim
        finally:
            if claim.chars:
                once, refund = Hold.new(FREE, 0), Spend(chars=-claim.chars)
                await state.database.run_or_retry_later(
                    lambda tx: accounts.settle(tx, [state.id], once, refund)
                )

    async def begin_turn(self, prompt: str) -> None:
        def work(tx: Transaction) -> TaskRecord:
            turns.mark(tx, self._state.id, at_once=True)
            task = tasks.find(tx, self._state.id) or self._state.row
            told = replace(task, prompt=f"{task.prompt}\n\n{prompt}".strip())
            return tasks.join(tx, told, _NO_CAPS)

        await self._state.open()
        self._state.adopt(await self._state.database.run(work))

    async def end_turn(self) -> None:
        await self._state.database.run(turns.mark, self._state.id, at_once=False)


def _append(shown: Sequence[Entry], tx: Transaction, task: str, delivery: str) -> None:
    for entry in shown:
        entries.append(tx, task, entry, delivery)
