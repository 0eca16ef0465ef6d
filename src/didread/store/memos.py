"""Values that expire, under one bound on their total size."""

from __future__ import annotations

import random
import time
from collections.abc import Mapping

from didread.store.database import Transaction

_SWEEPS_PER_FILL = 50


def changed(tx: Transaction, known: Mapping[str, float]) -> list[tuple[str, str]]:
    """The key and value of each that is there, unless it has the expiry that the caller knows."""
    differs = " OR ".join(["key = ? AND expires <> ?"] * len(known))
    return tx.execute(
        f"SELECT key, value FROM memos WHERE ({differs}) AND expires > ?",
        *(value for pair in known.items() for value in pair),
        time.time(),
    )


def put(tx: Transaction, key: str, value: str, expires: float, room: int) -> None:
    # A sweep reads every row's size. Chance spreads sweeps over processes that share no counter.
    if random.random() * room < len(value) * _SWEEPS_PER_FILL:
        sweep(tx, room - len(value))  # first, so that no row is held while waiting for its lock
    tx.execute(
        "INSERT INTO memos VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
        " SET size = excluded.size, expires = excluded.expires, value = excluded.value",
        key,
        len(value),
        expires,
        value,
    )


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
