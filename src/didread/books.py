"""One task's books: its budget, its ledger and its log, in memory or in the store."""

from __future__ import annotations

import asyncio
import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from didread import urls
from didread.budget import Budget, Spend
from didread.codes import Code
from didread.content.views import Span, View
from didread.deadline import Deadline
from didread.ledger import Entry, Grade, Ledger
from didread.results import Page
from didread.store import Database, Transaction, accounts, attempts, entries, tasks
from didread.store.accounts import Answer, Hold
from didread.store.attempts import Attempt
from didread.store.tasks import TaskRecord

_FIRST_POLL, _SLOWEST_POLL = 0.005, 0.1


@dataclass(frozen=True, slots=True)
class Account:
    """A cap, and where its spending is kept."""

    database: Database
    id: str
    caps: Budget

    def limits(self, hold: Hold) -> bool:
        return self.caps.calls is not None or (self.caps.usd is not None and hold.price > 0)


class NoRoom(Exception):
    """The text does not fit what is left of the characters that the task may be shown."""

    def __init__(self, chars_left: int) -> None:
        self.chars_left = chars_left


class Books:
    def __init__(
        self,
        database: Database,
        wanted: TaskRecord,
        *,
        defaults: Budget,
        lasting: Database | None,
        shared_caps: Sequence[tuple[str, Budget]],
        store: Database,
    ) -> None:
        """`lasting` is the store for a named task. `shared_caps` are per UTC day, in `store`."""
        self.database = database
        self.lasting = lasting
        self.task = wanted
        self.id = wanted.id
        self._defaults = defaults
        self._shared_caps = shared_caps
        self._store = store
        self._joined = False

    async def open(self) -> None:
        if not self._joined:
            self._adopt(await self.database.run(tasks.join, self.task, self._defaults))

    def open_blocking(self) -> None:
        if not self._joined:
            self._adopt(self.database.run_blocking(tasks.join, self.task, self._defaults))

    def _adopt(self, task: TaskRecord) -> None:
        self.task, self._joined = task, True

    @property
    def seconds_left(self) -> float:
        cap = self.task.budget.seconds
        return float("inf") if cap is None else self.task.created + cap - time.time()

    def accounts_for(self, hold: Hold) -> list[Account]:
        """The task's own, then each shared one that this call could exhaust."""
        day = time.strftime("%Y-%m-%d", time.gmtime())
        shared = [Account(self._store, f"{name} {day}", caps) for name, caps in self._shared_caps]
        own = Account(self.database, self.id, self.task.budget)
        return [own, *(account for account in shared if account.limits(hold))]

    async def reserve(self, payers: Sequence[Account], hold: Hold, deadline: Deadline) -> Answer:
        """Hold room in every account, waiting until the deadline for others' holds to clear."""
        for account in payers:
            pause = _FIRST_POLL
            while account.limits(hold):
                answer = await account.database.run(
                    accounts.reserve, account.id, account.caps, hold
                )
                if answer is Answer.GRANTED:
                    break
                if answer is Answer.REFUSED or deadline.left <= pause:
                    return answer
                await asyncio.sleep(pause)
                pause = min(pause * 2, _SLOWEST_POLL)
        return Answer.GRANTED

    async def settle(self, payers: Sequence[Account], hold: Hold, log: Sequence[Attempt]) -> None:
        cost = Spend(sum(a.counted for a in log), sum((a.cost for a in log), Spend().usd))
        own, *shared = payers
        for account in shared:
            await account.database.run(accounts.settle, account.id, hold, cost)

        def settle_and_log(tx: Transaction) -> None:
            accounts.settle(tx, own.id, hold, cost)
            for attempt in log:
                attempts.append(tx, self.id, attempt)

        await own.database.run(settle_and_log)

    async def log(self, attempt: Attempt) -> None:
        await self.database.run(attempts.append, self.id, attempt)

    async def record(self, shown: Sequence[Entry]) -> str:
        """Add to the ledger, and say what is left of the budget. Raises `NoRoom`."""

        def work(tx: Transaction) -> str:
            left = self._spend_chars(tx, sum(len(entry.text) for entry in shown))
            for entry in shown:
                entries.append(tx, self.id, entry)
            return left

        return await self.database.run(work)

    async def record_view(
        self, page: Page, text: str, view: View, entry: Entry
    ) -> tuple[list[Span], str]:
        """Add a view of `text`; say what is still unseen, and what is left. Raises `NoRoom`."""
        digest = hashlib.sha256(text.encode()).hexdigest()[:24]
        source = f"{digest} {urls.identity(page.url)[:500]}"

        def work(tx: Transaction) -> tuple[list[Span], str]:
            left = self._spend_chars(tx, len(view.text))
            unseen = entries.mark_seen(tx, self.id, source, text, view.spans)
            code = page.code or (Code.TRUNCATED if unseen else "")
            graded = replace(entry, grade=Grade.PARTIAL if code else Grade.FULL, code=code)
            entries.append(tx, self.id, graded, source)
            return unseen, left

        return await self.database.run(work)

    def _spend_chars(self, tx: Transaction, chars: int) -> str:
        tx.lock(self.id)
        spent, budget = self.spent(tx), self.task.budget
        if chars and budget.chars is not None and spent.chars + chars > budget.chars:
            raise NoRoom(max(0, budget.chars - spent.chars))
        accounts.add(tx, self.id, Spend(chars=chars))
        tasks.touch(tx, self.id)
        return budget.left_after(replace(spent, chars=spent.chars + chars))

    def spent(self, tx: Transaction) -> Spend:
        return replace(accounts.spent(tx, self.id), seconds=time.time() - self.task.created)

    def ledger(self, tx: Transaction) -> Ledger:
        return entries.ledger(tx, self.id)

    def trace(self, tx: Transaction) -> list[Attempt]:
        return attempts.trace(tx, self.id)
