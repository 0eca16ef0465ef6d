"""One task's budget and its log: reserve before a call, and settle after it."""

from __future__ import annotations

import asyncio
import functools
import time
from collections.abc import Callable, Mapping, Sequence

from didread.engine import telemetry
from didread.engine.state import TaskState
from didread.store import (
    Database,
    Transaction,
    accounts,
    attempts,
    payments,
)
from didread.store.accounts import Answer, Hold
from didread.values.attempts import Attempt
from didread.values.budget import FREE, Budget, Spend
from didread.values.deadline import Deadline

_FIRST_POLL, _SLOWEST_POLL = 0.005, 0.25


class Spending:
    def __init__(self, state: TaskState, shared_caps: Sequence[tuple[str, Budget]]) -> None:
        """`shared_caps` are per UTC day."""
        self._state = state
        self._shared_caps = shared_caps
        self._holding: set[str] = set()

    @property
    def task_id(self) -> str:
        return self._state.id

    @property
    def is_lasting(self) -> bool:
        return self._state.is_lasting

    @property
    def is_capped(self) -> bool:
        """Whether the user capped this task's money, here or in the process that began it."""
        return self._state.row.budget.usd is not None

    @property
    def spent(self) -> Spend:
        self._state.open_blocking()
        return self._state.database.run_blocking(self._state.spent)

    @property
    def attempts(self) -> list[Attempt]:
        return self._state.database.run_blocking(attempts.trace, self._state.id)

    @property
    def seconds_left(self) -> float:
        cap = self._state.row.budget.seconds
        return float("inf") if cap is None else self._state.row.created + cap - time.time()

    async def chars_left(self) -> float:
        if (cap := self._state.row.budget.chars) is None:
            return float("inf")
        return cap - (await self._state.database.run(self._state.spent)).chars

    async def calls_left(self) -> float:
        if (cap := self._state.row.budget.calls) is None:
            return float("inf")
        return cap - (await self._state.database.run(self._state.spent)).calls

    def accounts_for(self, hold: Hold) -> dict[str, Budget]:
        """The caps, by account, that this call shares with other tasks and could exhaust."""
        now = time.time()
        return {
            accounts.daily(name, now): caps
            for name, caps in self._shared_caps
            if hold.is_limited_by(caps)
        }

    async def reserve(
        self,
        shared: Mapping[str, Budget],
        hold: Hold,
        deadline: Deadline,
        is_outdated: Callable[[], bool] = lambda: False,
    ) -> Answer:
        """Hold room in every account, waiting until the deadline for others' holds to clear."""

        def work(tx: Transaction, payers: Sequence[str]) -> Answer:
            if self._state.id in payers:
                self._state.use(tx)
            caps = {payer: shared.get(payer, self._state.budget) for payer in payers}
            answer = accounts.reserve(tx, caps, hold)
            if answer is Answer.GRANTED:
                self._holding.add(hold.id)  # before the commit, whose answer may be lost
            return answer

        for database, payers in self._payers(shared):
            if hold.price:
                await database.run(payments.lift_liens, payers)
            pause = _FIRST_POLL
            while (answer := await database.run(work, payers)) is not Answer.GRANTED:
                if answer is Answer.REFUSED or deadline.left <= pause or is_outdated():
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
            telemetry.count_attempt(
                attempt.provider, attempt.code, attempt.cost, self._state.row.tenant
            )

        def work(tx: Transaction, payers: Sequence[str]) -> None:
            if accounts.settle(tx, payers, hold, cost) and self._state.id in payers:
                for attempt in log:
                    attempts.append(tx, self._state.id, attempt)

        for database, payers in self._payers(shared):
            await database.run_or_retry_later(functools.partial(work, payers=payers))

    async def add_lien(self, shared: Mapping[str, Budget], lien: payments.Lien) -> None:
        for database, payers in self._payers(shared):
            await database.run_or_retry_later(
                functools.partial(payments.add_lien, lien=lien, payers=payers)
            )

    def _payers(self, shared: Mapping[str, Budget]) -> list[tuple[Database, list[str]]]:
        """The accounts that pay for a call, in the order of locking, by where they are kept."""
        if self._state.database is self._state.store or not shared:
            return [(self._state.database, [self._state.id, *shared])]
        return [(self._state.database, [self._state.id]), (self._state.store, [*shared])]

    def log(self, attempt: Attempt) -> None:
        """Note an attempt that cost nothing. It is written along with its call's ledger entry."""
        self._state.unlogged.append(attempt)
