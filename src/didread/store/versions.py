"""The version of each page that a task is reading. It lasts as long as the task does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from didread.store.database import Transaction


class Held(NamedTuple):
    copy: str  # the id of the page's content, which all the tasks that read it share
    made: float
    began: float
    how: str


def find(tx: Transaction, task: str, address: str) -> Held | None:
    rows = tx.execute(
        "SELECT held.copy_id, held.made, held.began, held.how"
        " FROM versions AS asked JOIN versions AS held"
        " ON held.task = asked.task AND held.address = asked.final"
        " WHERE asked.task = ? AND asked.address = ? AND held.copy_id <> ''",
        task,
        address,
    )
    return Held(rows[0][0], float(rows[0][1]), float(rows[0][2]), rows[0][3]) if rows else None


def page(tx: Transaction, copy: str) -> str:
    rows = tx.execute("SELECT page FROM copies WHERE id = ?", copy)
    return str(rows[0][0]) if rows else ""


def put(tx: Transaction, task: str, final: str, held: Held, page: Callable[[], str]) -> None:
    if not tx.execute("SELECT 1 FROM copies WHERE id = ?", held.copy):
        tx.execute("INSERT INTO copies VALUES (?, ?) ON CONFLICT DO NOTHING", held.copy, page())
    _write(tx, task, final, final, held)


def lead(tx: Transaction, task: str, addresses: Iterable[str], final: str) -> None:
    """Note that these addresses redirect to another."""
    for address in addresses:
        _write(tx, task, address, final, Held("", 0, 0, ""))


def drop(tx: Transaction, task: str, address: str) -> None:
    tx.execute("DELETE FROM versions WHERE task = ? AND address = ?", task, address)


def discard(tx: Transaction, copy: str) -> None:
    tx.execute("DELETE FROM copies WHERE id = ?", copy)


def sweep(tx: Transaction) -> None:
    """Delete the copies that no task is reading."""
    tx.execute("DELETE FROM copies WHERE NOT EXISTS (SELECT 1 FROM versions WHERE copy_id = id)")


def _write(tx: Transaction, task: str, address: str, final: str, held: Held) -> None:
    tx.execute(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (task, address) DO UPDATE"
        " SET final = excluded.final, copy_id = excluded.copy_id, made = excluded.made,"
        " began = excluded.began, how = excluded.how",
        task,
        address,
        final,
        *held,
    )
