"""Named tasks as the store holds them, for looking back. It makes no request and no new task."""

from __future__ import annotations

import contextlib
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from didread.config.settings import Settings
from didread.errors import UsageError
from didread.store import (
    Database,
    Transaction,
    accounts,
    attempts,
    entries,
    memos,
    open_store,
    tasks,
    turns,
    versions,
)
from didread.store.attempts import Tally
from didread.store.tasks import TaskRecord
from didread.values.attempts import Attempt
from didread.values.budget import FREE, Budget, Spend
from didread.values.codes import Code, Status
from didread.values.ledger import Ledger

_TIMEOUT = 60.0  # a summary may read millions of attempts
_PARTIAL = {code for code in Code if code.status is Status.PARTIAL}


@dataclass(frozen=True)
class StoredTask:
    prompt: str
    budget: Budget
    spent: Spend
    ledger: Ledger
    turn: int | None
    attempts: list[Attempt]


@dataclass(frozen=True)
class Total:
    by: str  # "all", "host", "code" or "provider"
    value: str  # empty for the host of a search, and for the code of a success
    attempts: int
    failed: int
    calls: int
    usd: Decimal


class History:
    def __init__(self, store: Database) -> None:
        self._store = store

    def task(self, name: str, tenant: str = "") -> StoredTask:
        def load(tx: Transaction) -> StoredTask:
            if not (task := tasks.find(tx, tasks.task_id(tenant, name))):
                raise UsageError(
                    f"There is no task named {name!r}: `didread log` lists them,"
                    " and one that has a tenant needs --tenant."
                )
            return StoredTask(
                task.prompt,
                task.budget,
                accounts.spent(tx, task.id),
                *turns.ledger(tx, task.id),
                attempts.trace(tx, task.id),
            )

        return self._store.run_blocking(load)

    def recent(self, limit: int, tenant: str | None = None) -> list[tuple[TaskRecord, Spend]]:
        """The tasks used last: one tenant's, or everyone's."""
        return self._store.run_blocking(tasks.recent, limit, tenant)

    def summary(
        self, days: float | None = None, *, tenant: str | None = None, name: str | None = None
    ) -> list[Total]:
        """The whole, then each host, code and provider, those with most failures first."""
        since = 0 if days is None else _days_ago(days)
        tallies = self._store.run_blocking(attempts.tallies, since, tenant, name)
        totals = [_total("all", "", tallies)]
        for by in ("host", "code", "provider"):
            groups = defaultdict(list)
            for tally in tallies:
                groups[getattr(tally, by)].append(tally)
            rows = (_total(by, value, group) for value, group in groups.items())
            totals += sorted(rows, key=lambda t: (-t.failed, -t.usd, -t.attempts, t.value))
        return totals

    def prune(self, days: float) -> int:
        """Delete the tasks that have not been used for this long, and say how many went."""
        run, before = self._store.run_blocking, _days_ago(days)
        run(accounts.prune, before)
        run(memos.sweep, sys.maxsize)
        # A transaction each, so that calls under way never wait for long.
        gone = sum(run(tasks.delete_if_unused, task, before) for task in run(tasks.unused, before))
        run(versions.sweep)
        run(entries.sweep)
        return gone


def _days_ago(days: float) -> float:
    if not 0 <= days <= 36500:  # which keeps out NaN: PostgreSQL ranks it above every time
        raise UsageError("A number of days must be from 0 to 36500.")
    return time.time() - days * 86400


def _total(by: str, value: str, tallies: list[Tally]) -> Total:
    return Total(
        by,
        value,
        attempts=sum(tally.attempts for tally in tallies),
        failed=sum(t.attempts - t.rendered for t in tallies if _is_failure(t.code)),
        calls=sum(tally.calls for tally in tallies),
        usd=sum((tally.cost for tally in tallies), FREE),
    )


def _is_failure(code: str) -> bool:
    return bool(code) and code not in _PARTIAL


@contextlib.contextmanager
def open_history(config: str | None = None) -> Iterator[History]:
    with contextlib.closing(open_store(Settings.load(config), _TIMEOUT)) as store:
        yield History(store)
