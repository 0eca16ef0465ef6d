"""Named tasks as the store holds them, for looking back. It makes no request and no new task."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass

from didread.budget import Budget, Spend
from didread.errors import UsageError
from didread.ledger import Ledger
from didread.settings import Settings
from didread.store import Database, Transaction, accounts, attempts, entries, open_store, tasks
from didread.store.attempts import Attempt
from didread.store.tasks import TaskRecord


@dataclass(frozen=True)
class StoredTask:
    prompt: str
    budget: Budget
    spent: Spend
    ledger: Ledger
    attempts: list[Attempt]


class History:
    def __init__(self, store: Database) -> None:
        self._store = store

    def task(self, name: str, tenant: str = "") -> StoredTask:
        def load(tx: Transaction) -> StoredTask:
            if not (task := tasks.find(tx, tasks.task_id(tenant, name))):
                raise UsageError(f"There is no task named {name!r}: `didread log` lists them.")
            return StoredTask(
                task.prompt,
                task.budget,
                accounts.spent(tx, task.id),
                entries.ledger(tx, task.id),
                attempts.trace(tx, task.id),
            )

        return self._store.run_blocking(load)

    def recent(self, limit: int) -> list[tuple[TaskRecord, Spend]]:
        return self._store.run_blocking(tasks.recent, limit)

    def prune(self, days: float) -> int:
        """Delete the tasks that have not been used for this long, and say how many went."""
        return self._store.run_blocking(tasks.prune, time.time() - days * 86400)


@contextlib.contextmanager
def open_history(config: str | None = None) -> Iterator[History]:
    with contextlib.closing(open_store(Settings.load(config))) as store:
        yield History(store)
