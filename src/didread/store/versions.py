"""The version of each page that a task is reading. It lasts as long as the task does."""

from __future__ import annotations

from collections.abc import Container, Iterable

from didread.store.database import Transaction

_OF_AN_ADDRESS = (
    "FROM versions AS asked JOIN versions AS held ON held.task = asked.task"
    " AND held.address = asked.final"
    " WHERE asked.task = ? AND asked.address = ? AND held.stamp <> ''"
)


def find(tx: Transaction, task: str, address: str, known: Container[str]) -> tuple[str, str] | None:
    """Its stamp, and its page unless the stamp is a known one."""
    if not (rows := tx.execute(f"SELECT held.stamp {_OF_AN_ADDRESS}", task, address)):
        return None
    if rows[0][0] in known:
        return rows[0][0], ""
    rows = tx.execute(f"SELECT held.stamp, held.page {_OF_AN_ADDRESS}", task, address)
    return rows[0] if rows else None


def put(tx: Transaction, task: str, final: str, stamp: str, page: str) -> None:
    _write(tx, task, final, final, stamp, page)


def lead(tx: Transaction, task: str, addresses: Iterable[str], final: str) -> None:
    """Note that these addresses redirect to another."""
    for address in addresses:
        _write(tx, task, address, final, "", "")


def drop(tx: Transaction, task: str, address: str) -> None:
    tx.execute("DELETE FROM versions WHERE task = ? AND address = ?", task, address)


def _write(tx: Transaction, *row: str) -> None:
    tx.execute(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?) ON CONFLICT (task, address)"
        " DO UPDATE SET final = excluded.final, stamp = excluded.stamp, page = excluded.page",
        *row,
    )
