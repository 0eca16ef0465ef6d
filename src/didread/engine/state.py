"""What the spending and the recording of one task share: its row, and where that is kept."""

from __future__ import annotations

import time
from dataclasses import replace

from didread.store import (
    Database,
    MemoryDatabase,
    Transaction,
    accounts,
    tasks,
)
from didread.store.tasks import TaskRecord
from didread.values.attempts import Attempt
from didread.values.budget import Budget, Spend

_NO_CAPS = Budget()


class TaskState:
    def __init__(
        self,
        store: Database,
        wanted: TaskRecord,
        *,
        is_named: bool,
        defaults: Budget,
        last_resort: Budget,
    ) -> None:
        """A task with no name writes to no local file.

        `last_resort` is never stored, so that a stored cap is always one that the user chose.
        """
        self.store = store
        self.is_lasting = is_named or store.is_remote
        self.database = store if self.is_lasting else MemoryDatabase()
        self.name = wanted.name if is_named else None
        self.row = wanted
        self.id = wanted.id
        self.unlogged: list[Attempt] = []  # free attempts, written with their call's ledger entry
        self._defaults = defaults
        self._last_resort = last_resort
        self._joined = False

    async def open(self) -> None:
        if not self._joined:
            self.adopt(await self.database.run(tasks.join, self.row, self._defaults))

    def open_blocking(self) -> None:
        if not self._joined:
            self.adopt(self.database.run_blocking(tasks.join, self.row, self._defaults))

    def adopt(self, task: TaskRecord) -> None:
        self.row, self._joined = task, True

    @property
    def budget(self) -> Budget:
        chosen = self.row.budget
        return chosen if self._last_resort == _NO_CAPS else chosen.over(self._last_resort)

    def use(self, tx: Transaction) -> None:
        """Lock the task, and take up any cap that another process has set."""
        self.row = tasks.use(tx, self.row)

    def spent(self, tx: Transaction) -> Spend:
        return replace(accounts.spent(tx, self.id), seconds=time.time() - self.row.created)
