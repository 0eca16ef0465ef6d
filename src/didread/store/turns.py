"""Where in a task's ledger the current turn of its conversation begins."""

from __future__ import annotations

from dataclasses import replace

from didread.store import entries
from didread.store.database import Transaction
from didread.values.ledger import Ledger


def ledger(tx: Transaction, task: str) -> tuple[Ledger, int | None]:
    """The ledger, and the current turn's number in it if there were earlier turns."""
    rows = entries.with_unseen(tx, task)
    if not (earlier := earlier_entries(tx, task, len(rows))):
        return Ledger(filter(None, rows)), None
    return Ledger(replace(e, turn=1 if n < earlier else 2) for n, e in enumerate(rows) if e), 2


def earlier_entries(tx: Transaction, task: str, total: int) -> int:
    """How many of the ledger's `total` entries are from before the current turn."""
    rows = tx.execute("SELECT began, answered FROM turns WHERE task = ?", task)
    began, answered = rows[0] if rows else (0, 0)
    return int(answered if total > answered else began)


def mark(tx: Transaction, task: str, *, at_once: bool) -> None:
    """Begin a new turn: at once, or with the next entry, so that an answer can be checked again."""
    tx.lock(task)
    [(total,)] = tx.execute("SELECT COUNT(*) FROM entries WHERE task = ?", task)
    tx.execute(
        "INSERT INTO turns VALUES (?, ?, ?)"
        " ON CONFLICT (task) DO UPDATE SET began = excluded.began, answered = excluded.answered",
        task,
        total if at_once else earlier_entries(tx, task, total),
        total,
    )
