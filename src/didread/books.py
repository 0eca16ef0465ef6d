"""One task's books: its budget, its ledger and its log, in memory or in the store."""

from __future__ import annotations

import asyncio
import functools
import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from didread import telemetry, urls
from didread.budget import FREE, Budget, Spend
from didread.codes import Code
from didread.content.views import Span, View
from didread.deadline import Deadline
from didread.ledger import Entry, Grade, Ledger, page_entry
from didread.results import Page
from didread.store import (
    Database,
    MemoryDatabase,
    Transaction,
    accounts,
    attempts,
    entries,
    tasks,
    turns,
)
from didread.store.accounts import Answer, Hold
from didread.store.attempts import Attempt
from didread.store.database import T
from didread.store.tasks import TaskRecord

_FIRST_POLL, _SLOWEST_POLL = 0.005, 0.25
_NO_CAPS, _NOTHING = Budget(), Spend()


class NoRoom(Exception):
    """The text does not fit what is left of the characters that the task may be shown."""

    def __init__(self, chars_left: int) -> None:
        self.chars_left = chars_left


class Books:
    def __init__(
        self,
        store: Database,
        wanted: TaskRecord,
        *,
        is_named: bool,
        defaults: Budget,
        last_resort: Budget,
        shared_caps: Sequence[tuple[str, Budget]],
    ) -> None:
        """A task with no name writes to no local file. `shared_caps` are per UTC day.

        `last_resort` is never stored, so that a stored cap is always one that the user chose.
        """
        self.cache_store = store if is_named or store.is_remote else None
        self.database = self.cache_store or MemoryDatabase()
        self.is_named = is_named
        self.task = wanted
        self.id = wanted.id
        self._defaults = defaults
        self._last_resort = last_resort
        self._shared_caps = shared_caps
        self._store = store
        self._joined = False
        self._holding: set[str] = set()
        self._unlogged: list[Attempt] = []

    async def open(self) -> None:
        if not self._joined:
            self._adopt(await self.database.run(tasks.join, self.task, self._defaults))

    def open_blocking(self) -> None:
        if not self._joined:
            self._adopt(self.database.run_blocking(tasks.join, self.task, self._defaults))

    def _adopt(self, task: TaskRecord) -> None:
        self.task, self._joined = task, True

    @property
    def budget(self) -> Budget:
        chosen = self.task.budget
        return chosen if self._last_resort == _NO_CAPS else chosen.over(self._last_resort)

    @property
    def seconds_left(self) -> float:
        cap = self.task.budget.seconds
        return float("inf") if cap is None else self.task.created + cap - time.time()

    async def chars_left(self) -> float:
        if (cap := self.task.budget.chars) is None:
            return float("inf")
        return cap - (await self.database.run(self.spent)).chars

    def accounts_for(self, hold: Hold) -> dict[str, Budget]:
        """The caps, by account, that this call shares with other tasks and could exhaust."""
        now = time.time()
        return {
            accounts.daily(name, now): caps
            for name, caps in self._shared_caps
            if hold.is_limited_by(caps)
        }

    async def reserve(self, shared: Mapping[str, Budget], hold: Hold, deadline: Deadline) -> Answer:
        """Hold room in every account, waiting until the deadline for others' holds to clear."""

        def work(tx: Transaction, payers: Sequence[str]) -> Answer:
            if self.id in payers:
                self.task = tasks.use(tx, self.task)
            caps = {payer: shared.get(payer, self.budget) for payer in payers}
            answer = accounts.reserve(tx, caps, hold)
            if answer is Answer.GRANTED:
                self._holding.add(hold.id)  # before the commit, whose answer may be lost
            return answer

        for database, payers in self.payers(shared):
            pause = _FIRST_POLL
            while (answer := await database.run(work, payers)) is not Answer.GRANTED:
                if answer is Answer.REFUSED or deadline.left <= pause:
                    return answer
                await asyncio.sleep(pause)
                pause = min(pause * 2, _SLOWEST_POLL)
        return Answer.GRANTED

    async def settle(
        self, shared: Mapping[str, Budget], hold: Hold, log: Sequence[Attempt]
    ) -> None:
        """Charge what was spent and log it. If the store is down, that is done on its return."""
        if not (log or hold.id in self._holding):
            return
        self._holding.discard(hold.id)
        cost = Spend(sum(a.counted for a in log), sum((a.cost for a in log), FREE))
        for attempt in log:
            telemetry.count_attempt(attempt.provider, attempt.code, attempt.cost, self.task.tenant)

        def work(tx: Transaction, payers: Sequence[str]) -> None:
            if accounts.settle(tx, payers, hold, cost) and self.id in payers:
                for attempt in log:
                    attempts.append(tx, self.id, attempt)

        for database, payers in self.payers(shared):
            await database.insist(functools.partial(work, payers=payers))

    def payers(self, shared: Mapping[str, Budget]) -> list[tuple[Database, list[str]]]:
        """The accounts that pay for a call, in the order of locking, by where they are kept."""
        if self.database is self._store or not shared:
            return [(self.database, [self.id, *shared])]
        return [(self.database, [self.id]), (self._store, [*shared])]

    async def log(self, attempt: Attempt) -> None:
        """Note an attempt that cost nothing. It is written along with its call's ledger entry."""
        self._unlogged.append(attempt)

    async def record(self, shown: Sequence[Entry]) -> str:
        """Add to the ledger, and say what is left of the budget. Raises `NoRoom`."""

        def append(tx: Transaction) -> None:
            for entry in shown:
                entries.append(tx, self.id, entry)

        _, left = await self._show(sum(len(entry.text) for entry in shown), append)
        return left

    async def record_view(
        self, page: Page, requested_url: str, text: str, view: View
    ) -> tuple[list[Span], str]:
        """Add a view of `text`; say what is still unseen, and what is left. Raises `NoRoom`."""
        source = _source_id(page.url, text)

        def append(tx: Transaction) -> list[Span]:
            unseen = entries.mark_seen(tx, self.id, source, text, view.spans)
            lack = page.code or (Code.TRUNCATED if unseen else None)
            entries.append(tx, self.id, page_entry(page, requested_url, view.text, lack), source)
            return unseen

        return await self._show(len(view.text), append)

    async def has_shown(self, url: str) -> bool:
        ledger = await self.database.run(self.ledger)
        read = (entry.url for entry in ledger if entry.grade in (Grade.FULL, Grade.PARTIAL))
        return urls.identity(url) in map(urls.identity, read)

    async def _show(self, chars: int, append: Callable[[Transaction], T]) -> tuple[T, str]:
        """In one transaction: charge for the characters, write the log and run `append`."""
        unlogged, self._unlogged = self._unlogged, []

        def work(tx: Transaction) -> tuple[T, str]:
            self.task = tasks.use(tx, self.task)
            budget = self.budget
            capped = budget != _NO_CAPS
            spent = self.spent(tx) if capped else _NOTHING
            if chars and budget.chars is not None and spent.chars + chars > budget.chars:
                raise NoRoom(max(0, budget.chars - spent.chars))
            accounts.add(tx, self.id, Spend(chars=chars))
            for attempt in unlogged:
                attempts.append(tx, self.id, attempt)
            left = budget.left_after(replace(spent, chars=spent.chars + chars)) if capped else ""
            return append(tx), left

        try:
            return await self.database.run(work)
        except NoRoom:
            self._unlogged += unlogged
            raise

    async def begin_turn(self, prompt: str) -> None:
        def work(tx: Transaction) -> TaskRecord:
            turns.mark(tx, self.id, at_once=True)
            task = tasks.find(tx, self.id) or self.task
            told = replace(task, prompt=f"{task.prompt}\n\n{prompt}".strip())
            return tasks.join(tx, told, _NO_CAPS)

        await self.open()
        self._adopt(await self.database.run(work))

    async def end_turn(self) -> None:
        await self.database.run(turns.mark, self.id, at_once=False)

    def ledger_by_turn(self, tx: Transaction) -> tuple[Ledger, int | None]:
        return turns.ledger(tx, self.id)

    def spent(self, tx: Transaction) -> Spend:
        return replace(accounts.spent(tx, self.id), seconds=time.time() - self.task.created)

    def ledger(self, tx: Transaction) -> Ledger:
        return entries.ledger(tx, self.id)

    def trace(self, tx: Transaction) -> list[Attempt]:
        return attempts.trace(tx, self.id)


@functools.lru_cache(maxsize=8)  # hashing a long page costs more than cutting a window from it
def _source_id(url: str, text: str) -> str:
    version = f"{urls.identity(url)} {text}".encode(errors="surrogatepass")
    return hashlib.sha256(version).hexdigest()[:32]
