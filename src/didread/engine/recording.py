"""One task's ledger. Text is charged for and recorded in one transaction, or not at all."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from didread.engine.state import TaskState
from didread.engine.views import View
from didread.store import (
    Transaction,
    accounts,
    attempts,
    entries,
    tasks,
    turns,
)
from didread.store.database import T
from didread.store.tasks import TaskRecord
from didread.text import urls
from didread.text.spans import Span
from didread.values.budget import Budget, Spend
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade, Ledger, page_entry
from didread.values.results import Page

_NO_CAPS, _NOTHING = Budget(), Spend()


class NoRoom(Exception):
    """The text does not fit what is left of the characters that the task may be shown."""

    def __init__(self, chars_left: int) -> None:
        self.chars_left = chars_left


class Recording:
    def __init__(self, state: TaskState) -> None:
        self._state = state

    async def ledger(self) -> Ledger:
        return await self._state.database.run(entries.ledger, self._state.id)

    def ledger_blocking(self) -> Ledger:
        return self._state.database.run_blocking(entries.ledger, self._state.id)

    async def ledger_by_turn(self) -> tuple[Ledger, int | None]:
        return await self._state.database.run(turns.ledger, self._state.id)

    async def record(self, shown: Sequence[Entry]) -> str:
        """Add to the ledger, and say what is left of the budget. Raises `NoRoom`."""
        chars = sum(len(entry.text) for entry in shown)
        _, left = await self._show(chars, functools.partial(self._append, shown))
        return left

    async def record_unpaid(self, shown: Sequence[Entry]) -> None:
        """Add what the model has already been shown by other means."""
        await self._show(0, functools.partial(self._append, shown))

    def _append(self, shown: Sequence[Entry], tx: Transaction) -> None:
        for entry in shown:
            entries.append(tx, self._state.id, entry)

    async def record_view(
        self, page: Page, requested_url: str, text: str, view: View
    ) -> tuple[list[Span], str]:
        """Add a view of `text`; say what is still unseen, and what is left. Raises `NoRoom`."""
        source = _source_id(page.url, text)

        def append(tx: Transaction) -> list[Span]:
            unseen = entries.mark_seen(tx, self._state.id, source, text, view.spans)
            lack = page.code or (Code.TRUNCATED if unseen else None)
            entries.append(
                tx, self._state.id, page_entry(page, requested_url, view.text, lack), source
            )
            return unseen

        return await self._show(len(view.text), append)

    async def has_shown(self, url: str) -> bool:
        ledger = await self.ledger()
        read = (entry.url for entry in ledger if entry.grade in (Grade.FULL, Grade.PARTIAL))
        return urls.identity(url) in map(urls.identity, read)

    async def _show(self, chars: int, append: Callable[[Transaction], T]) -> tuple[T, str]:
        """In one transaction: charge for the characters, write the log and run `append`."""
        unlogged, self._state.unlogged = self._state.unlogged, []

        def work(tx: Transaction) -> tuple[T, str]:
            self._state.use(tx)
            budget = self._state.budget
            capped = budget != _NO_CAPS
            spent = self._state.spent(tx) if capped else _NOTHING
            if chars and budget.chars is not None and spent.chars + chars > budget.chars:
                raise NoRoom(max(0, budget.chars - spent.chars))
            accounts.add(tx, self._state.id, Spend(chars=chars))
            for attempt in unlogged:
                attempts.append(tx, self._state.id, attempt)
            left = budget.left_after(replace(spent, chars=spent.chars + chars)) if capped else ""
            return append(tx), left

        try:
            return await self._state.database.run(work)
        except NoRoom:
            self._state.unlogged += unlogged
            raise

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


@functools.lru_cache(maxsize=8)  # hashing a long page costs more than cutting a window from it
def _source_id(url: str, text: str) -> str:
    version = f"{urls.identity(url)} {text}".encode(errors="surrogatepass")
    return hashlib.sha256(version).hexdigest()[:32]
