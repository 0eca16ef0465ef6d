"""Tasks: made on first use, shared by name, pruned when old."""

from __future__ import annotations

import functools
import json
import time
from dataclasses import dataclass, replace

from didread.store import accounts
from didread.store.database import Row, Transaction
from didread.text import urls
from didread.text.words import printable
from didread.values.budget import Budget, Spend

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


@functools.lru_cache(maxsize=256)
def task_id(tenant: str, name: str) -> str:
    return json.dumps([tenant, name], ensure_ascii=False)


def _record(row: Row) -> TaskRecord:
    tenant, name, prompt, budget, created, used = row
    return TaskRecord(tenant, name, prompt, _budget(budget), created, used)


@functools.lru_cache(maxsize=256)
def _budget(stored: str) -> Budget:
    return Budget(**json.loads(stored))


def find(tx: Transaction, task: str) -> TaskRecord | None:
    rows = tx.execute(f"SELECT {_COLUMNS} FROM tasks WHERE id = ?", task)
    return _record(rows[0]) if rows else None


def join(tx: Transaction, wanted: TaskRecord, defaults: Budget) -> TaskRecord:
    """Create the task, or take it up: a prompt or a cap that is given replaces the stored one."""

    def updated(stored: TaskRecord) -> TaskRecord:
        return replace(
            stored,
            prompt=urls.redact(printable(wanted.prompt)) or stored.prompt,
            budget=wanted.budget.over(stored.budget).over(defaults),
        )

    # A server joins once a request, and mostly has nothing to change.
    if (stored := find(tx, wanted.id)) and updated(stored) == stored:
        return stored
    tx.lock(wanted.id)
    task = updated(find(tx, wanted.id) or replace(wanted, prompt="", budget=Budget()))
    _write(tx, task)
    return task


def use(tx: Transaction, task: TaskRecord) -> TaskRecord:
    """Lock the task and mark it as used. It comes back with the caps that it has now."""
    tx.lock(task.id)
    rows = tx.execute(
        "UPDATE tasks SET used = ? WHERE id = ? RETURNING budget", time.time(), task.id
    )
    if not rows:  # it was pruned under a process that still had it
        _write(tx, task)
        return task
    budget = _budget(rows[0][0])
    return task if budget == task.budget else replace(task, budget=budget)


def _write(tx: Transaction, task: TaskRecord) -> None:
    tx.execute(
        f"INSERT INTO tasks (id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id)"
        " DO UPDATE SET prompt = excluded.prompt, budget = excluded.budget, used = excluded.used",
        task.id,
        task.tenant,
        task.name,
        task.prompt,
        json.dumps(vars(task.budget), default=str),
        task.created,
        time.time(),
    )


def recent(tx: Transaction, limit: int, tenant: str | None) -> list[tuple[TaskRecord, Spend]]:
    rows = tx.execute(
        f"SELECT {_COLUMNS} FROM tasks WHERE tenant = COALESCE(?, tenant)"
        " ORDER BY used DESC LIMIT ?",
        tenant,
        limit,
    )
    return [(task, accounts.spent(tx, task.id)) for task in map(_record, rows)]


def unused(tx: Transaction, since: float) -> list[str]:
    return [task for (task,) in tx.execute("SELECT id FROM tasks WHERE used < ?", since)]


def delete_if_unused(tx: Transaction, task: str, since: float) -> bool:
    """Delete a task with all that it holds."""
    tx.lock(task)
    if not tx.execute("DELETE FROM tasks WHERE id = ? AND used < ? RETURNING id", task, since):
        return False
    for table in ("entries", "withdrawals", "versions", "sources", "gaps", "turns", "attempts"):
        tx.execute(f"DELETE FROM {table} WHERE task = ?", task)
    accounts.delete(tx, task)
    return True
