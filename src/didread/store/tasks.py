"""Tasks: made on first use, shared by name, pruned when old."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, replace

from didread import urls
from didread.budget import Budget, Spend
from didread.store import accounts
from didread.store.database import Row, Transaction
from didread.words import printable

_COLUMNS = "tenant, name, prompt, budget, created, used"


@dataclass(frozen=True, slots=True)
class TaskRecord:
    tenant: str
    name: str
    prompt: str
    budget: Budget
    created: float
    used: float

    @property
    def id(self) -> str:
        return task_id(self.tenant, self.name)


def task_id(tenant: str, name: str) -> str:
    return json.dumps([tenant, name])


def _record(row: Row) -> TaskRecord:
    tenant, name, prompt, budget, created, used = row
    return TaskRecord(tenant, name, prompt, Budget(**json.loads(budget)), created, used)


def find(tx: Transaction, task: str) -> TaskRecord | None:
    rows = tx.execute(f"SELECT {_COLUMNS} FROM tasks WHERE id = ?", task)
    return _record(rows[0]) if rows else None


def join(tx: Transaction, wanted: TaskRecord, defaults: Budget) -> TaskRecord:
    """Create the task, or take it up: a prompt or a cap that is given replaces the stored one."""
    tx.lock(wanted.id)
    stored = find(tx, wanted.id) or replace(wanted, budget=Budget())
    task = replace(
        stored,
        prompt=urls.redact(printable(wanted.prompt or stored.prompt)),
        budget=wanted.budget.over(stored.budget).over(defaults),
        used=time.time(),
    )
    tx.execute(
        f"INSERT INTO tasks (id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id)"
        " DO UPDATE SET prompt = excluded.prompt, budget = excluded.budget, used = excluded.used",
        task.id,
        task.tenant,
        task.name,
        task.prompt,
        json.dumps(vars(task.budget), default=str),
        task.created,
        task.used,
    )
    return task


def touch(tx: Transaction, task: str) -> None:
    tx.execute("UPDATE tasks SET used = ? WHERE id = ?", time.time(), task)


def recent(tx: Transaction, limit: int) -> list[tuple[TaskRecord, Spend]]:
    rows = tx.execute(f"SELECT {_COLUMNS} FROM tasks ORDER BY used DESC LIMIT ?", limit)
    return [(task, accounts.spent(tx, task.id)) for task in map(_record, rows)]


def prune(tx: Transaction, unused_since: float) -> int:
    """Delete old tasks with all that they hold, and say how many went."""
    old = "(SELECT id FROM tasks WHERE used < ?)"
    owners = {"accounts": "id", "holds": "account"}
    for table in ("entries", "sources", "gaps", "attempts", *owners):
        tx.execute(f"DELETE FROM {table} WHERE {owners.get(table, 'task')} IN {old}", unused_since)
    tx.execute("DELETE FROM memos WHERE expires < ?", time.time())
    return len(tx.execute("DELETE FROM tasks WHERE used < ? RETURNING id", unused_since))
