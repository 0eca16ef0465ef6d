"""Caps that hold exactly: reserve before I/O, settle after.

In every account, what is spent plus what is held never passes a cap. A hold that is never
settled, because its process was killed, is let go if the call was free. If it had a price, the
money may be gone, so it counts as spent.

A trial is a call whose real price is not known yet. An account has room for one, and for more
only if it could bear a dollar for each.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from didread.store.database import Transaction
from didread.values.budget import FREE, Budget, Spend, from_millionths, to_millionths

_GRACE = 3.0
_TRIAL = "trial-"  # begins the id of such a hold
_STAKE_OF_A_TRIAL = Decimal(1)


@dataclass(frozen=True, slots=True)
class Hold:
    """Room for one call, at its highest price."""

    id: str
    price: Decimal
    seconds: float  # after which its process is taken to be dead

    @classmethod
    def new(cls, price: Decimal, seconds: float, *, is_trial: bool = False) -> Hold:
        return cls(_TRIAL * is_trial + secrets.token_hex(8), price, seconds)

    def is_limited_by(self, caps: Budget) -> bool:
        return caps.calls is not None or (caps.usd is not None and self.price > 0)

    def fits(self, caps: Budget, calls: int, usd: Decimal) -> bool:
        """Whether the caps have room for it on top of these amounts."""
        if caps.calls is not None and calls + 1 > caps.calls:
            return False
        return caps.usd is None or not self.price or usd + self.price <= caps.usd


class Answer(Enum):
    GRANTED = auto()
    WAIT = auto()  # only others' holds are in the way, and they may come to nothing
    REFUSED = auto()


def daily(name: str, moment: float) -> str:
    """The id of a shared account for the UTC day of this moment."""
    return f"day {time.strftime('%Y-%m-%d', time.gmtime(moment))} {name}"


def spent(tx: Transaction, account: str) -> Spend:
    return _spent_and_held(tx, account)[0]


def _spent_and_held(tx: Transaction, account: str) -> tuple[Spend, Spend]:
    rows = tx.execute(
        "SELECT kind, SUM(calls), SUM(money), SUM(chars) FROM"
        " (SELECT 'spent' AS kind, calls, money, chars FROM accounts WHERE id = ? UNION ALL"
        " SELECT CASE WHEN money > 0 AND expires < ? THEN 'spent' ELSE 'held' END, 1, money, 0"
        " FROM holds WHERE account = ?) AS amounts GROUP BY kind",
        account,
        time.time(),
        account,
    )
    sums = {kind: Spend(calls, from_millionths(money), chars) for kind, calls, money, chars in rows}
    return sums.get("spent", Spend()), sums.get("held", Spend())


def reserve(tx: Transaction, caps: Mapping[str, Budget], hold: Hold) -> Answer:
    """Hold room in all of these accounts, or in none. One that it cannot exhaust needs none."""
    caps = {account: budget for account, budget in caps.items() if hold.is_limited_by(budget)}
    answer = Answer.GRANTED
    for account, budget in caps.items():
        tx.lock(account)
        used, held = _spent_and_held(tx, account)
        if not hold.fits(budget, used.calls, used.usd):
            return Answer.REFUSED
        if not hold.fits(budget, used.calls + held.calls, used.usd + held.usd):
            _release_abandoned(tx, account)
            answer = Answer.WAIT
        elif not hold.fits(budget, 0, used.usd + held.usd + _staked_on_trials(tx, account, hold)):
            answer = Answer.WAIT
    if answer is Answer.GRANTED:
        for account in caps:
            tx.execute(
                "INSERT INTO holds (account, id, money, expires) VALUES (?, ?, ?, ?)",
                account,
                hold.id,
                to_millionths(hold.price),
                time.time() + hold.seconds,
            )
    return answer


def _staked_on_trials(tx: Transaction, account: str, hold: Hold) -> Decimal:
    """What this trial and those under way might cost together. The first never waits."""
    if not hold.id.startswith(_TRIAL):
        return FREE
    [(others,)] = tx.execute(
        "SELECT COUNT(*) FROM holds WHERE account = ? AND id LIKE ? AND expires >= ?",
        account,
        f"{_TRIAL}%",
        time.time(),
    )
    return _STAKE_OF_A_TRIAL * int(others + 1) if others else FREE


def _release_abandoned(tx: Transaction, account: str) -> None:
    # A hold also expires while the store is down, so its owner first gets time to settle it.
    now, expired = time.time(), "account = ? AND money = 0 AND expires < ?"
    tx.execute(f"DELETE FROM holds WHERE {expired} AND overdue = 1", account, now)
    tx.execute(
        f"UPDATE holds SET overdue = 1, expires = ? WHERE {expired}", now + _GRACE, account, now
    )


def settle(tx: Transaction, payers: Sequence[str], hold: Hold, cost: Spend) -> bool:
    """Turn a hold into what was really spent, and say whether that was still to do."""
    if not tx.execute(
        "INSERT INTO settlements VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id",
        hold.id,
        time.time(),
    ):
        return False
    for account in payers:
        tx.lock(account)
        tx.execute("DELETE FROM holds WHERE account = ? AND id = ?", account, hold.id)
        add(tx, account, cost)
    return True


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


def delete(tx: Transaction, account: str) -> None:
    tx.execute("DELETE FROM holds WHERE account = ?", account)
    tx.execute("DELETE FROM liens WHERE account = ?", account)
    tx.execute("DELETE FROM accounts WHERE id = ?", account)


def prune(tx: Transaction, before: float) -> None:
    """Delete past days' shared accounts. The last day stays, so that no cap starts afresh."""
    before = min(before, time.time() - 86400)
    tx.execute("DELETE FROM settlements WHERE at < ?", before)
    for (account,) in tx.execute(
        "SELECT id FROM accounts WHERE id LIKE 'day %'"
        " UNION SELECT account FROM holds WHERE account LIKE 'day %'"
    ):
        if account < daily("", before):
            delete(tx, account)
