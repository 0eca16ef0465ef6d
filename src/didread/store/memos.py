"""Values that expire, under one bound on their total size."""

from __future__ import annotations

import random
import time

from didread.store.database import Transaction

_SWEEPS_PER_FILL = 50


def get(tx: Transaction, *keys: str) -> list[tuple[str, str]]:
    """The key and value of each that is there."""
    among = ", ".join("?" * len(keys))
    return tx.execute(
        f"SELECT key, value FROM memos WHERE key IN ({among}) AND expires > ?", *keys, time.time()
    )


def put(tx: Transaction, key: str, value: str, expires: float, room: int) -> None:
    tx.execute(
        "INSERT INTO memos VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
        " SET size = excluded.size, expires = excluded.expires, value = excluded.value",
        key,
        len(value),
        expires,
        value,
    )
    # A sweep reads every row's size. Chance spreads sweeps over processes that share no counter.
    if random.random() * room < len(value) * _SWEEPS_PER_FILL:
        sweep(tx, room)


def sweep(tx: Transaction, room: int) -> None:
    """Drop what has expired, then what is nearest to expiring, until the rest fits."""
    tx.lock("memos")
    tx.execute(
        "DELETE FROM memos WHERE expires <= ? OR expires <= (SELECT MAX(expires) FROM"
        " (SELECT expires, SUM(size) OVER (ORDER BY expires DESC) AS total FROM memos) AS running"
        " WHERE total > ?)",
        time.time(),
        room,
    )
