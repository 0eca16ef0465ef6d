"""Who is being left alone, and until when. No cache can push these out."""

from __future__ import annotations

import time
from typing import NamedTuple

from didread.store.database import Transaction

MEMORY = 600.0  # seconds after a pause's end for which its strikes still count


class Pause(NamedTuple):
    code: str = ""  # what to answer meanwhile
    until: float = 0.0
    strikes: int = 0  # failures in a row


def get(tx: Transaction, subject: str) -> Pause:
    rows = tx.execute(
        "SELECT code, until, strikes FROM pauses WHERE subject = ? AND until > ?",
        subject,
        time.time() - MEMORY,
    )
    return Pause(*rows[0]) if rows else Pause()


def under_way(tx: Transaction, prefix: str) -> list[Pause]:
    """The pauses whose subject begins so, the longest first. `prefix` holds no wildcard."""
    rows = tx.execute(
        "SELECT code, until, strikes FROM pauses WHERE subject LIKE ? AND until > ?"
        " ORDER BY until DESC",
        f"{prefix}%",
        time.time(),
    )
    return [Pause(*row) for row in rows]


def longest(tx: Transaction, one: str, other: str) -> Pause:
    rows = tx.execute(
        "SELECT code, until, strikes FROM pauses WHERE subject IN (?, ?) ORDER BY until DESC",
        one,
        other,
    )
    return Pause(*rows[0]) if rows else Pause()


def put(tx: Transaction, subject: str, pause: Pause) -> None:
    tx.lock("pauses")
    tx.execute("DELETE FROM pauses WHERE subject = ? OR until <= ?", subject, time.time() - MEMORY)
    tx.execute("INSERT INTO pauses VALUES (?, ?, ?, ?)", subject, str(pause.code), *pause[1:])
