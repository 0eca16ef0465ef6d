"""Caps that hold exactly: reserve before I/O, settle after.

In every account, what is spent plus what is held never passes a cap.
"""

from __future__ import annotations

import time
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from didread.budget import FREE, Budget, Spend, from_millionths, to_millionths
from didread.store.database import Transaction


@dataclass(frozen=True, slots=True)
class Hold:
    """Room for one call, at its highest price."""

    id: str
    price: Decimal
    seconds: float  # after which a process that was killed no longer holds it


class Answer(Enum):
    GRANTED = auto()
    WAIT = auto()  # only others' holds are in the way, and they may come to nothing
    REFUSED = auto()


def spent(tx: Transaction, account: str) -> Spend:
    rows = tx.execute("SELECT calls, money, chars FROM accounts WHERE id = ?", account)
    calls, money, chars = rows[0] if rows else (0, 0, 0)
    return Spend(calls, from_millionths(money), chars)


def reserve(tx: Transaction, account: str, caps: Budget, hold: Hold) -> Answer:
    tx.lock(account)
    used, now = spent(tx, account), time.time()

    def fits(held_calls: int, held_money: Decimal) -> bool:
        if caps.calls is not None and used.calls + held_calls + 1 > caps.calls:
            return False
        return caps.usd is None or not hold.price or used.usd + held_money + hold.price <= caps.usd

    if not fits(0, FREE):
        return Answer.REFUSED
    tx.execute("DELETE FROM holds WHERE account = ? AND expires < ?", account, now)
    [(calls, money)] = tx.execute(
        "SELECT COUNT(*), COALESCE(SUM(money), 0) FROM holds WHERE account = ? AND id <> ?",
        account,
        hold.id,
    )
    if not fits(calls, from_millionths(money)):
        return Answer.WAIT
    tx.execute(
        "INSERT INTO holds VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        account,
        hold.id,
        to_millionths(hold.price),
        now + hold.seconds,
    )
    return Answer.GRANTED


def settle(tx: Transaction, account: str, hold: Hold, cost: Spend) -> None:
    """Turn a hold into what was really spent."""
    tx.lock(account)
    tx.execute("DELETE FROM holds WHERE account = ? AND id = ?", account, hold.id)
    add(tx, account, cost)


def add(tx: Transaction, account: str, cost: Spend) -> None:
    tx.execute(
        "INSERT INTO accounts VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        " calls = accounts.calls + excluded.calls, money = accounts.money + excluded.money,"
        " chars = accounts.chars + excluded.chars",
        account,
        cost.calls,
        to_millionths(cost.usd),
        cost.chars,
    )
