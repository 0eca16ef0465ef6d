"""Wallets' payments, in millionths of a dollar.

What a wallet has spent, plus all that its live signatures could still take, never passes its cap.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from decimal import Decimal
from enum import StrEnum

from didread.store import accounts
from didread.store.database import Row, Transaction
from didread.values.budget import Spend, to_millionths

_COLUMNS = "id, wallet, at, rail, service, money, fate, expires, reference"


class Fate(StrEnum):
    HELD = "held"  # not taken, but it could be until it expires
    UNKNOWN = "unknown"  # it may have been taken, so it counts for good
    SETTLED = "settled"


@dataclass(slots=True)
class Payment:
    id: str
    wallet: str
    at: float
    rail: str
    service: str
    money: int  # gas included
    fate: Fate
    expires: float
    reference: str = ""  # the signature's nonce, and then the transaction's hash


@dataclass(frozen=True, slots=True)
class Lien:
    """Money that counts against a task's and a day's caps for as long as it could be taken."""

    id: str
    usd: Decimal
    expires: float


def _payment(row: Row) -> Payment:
    payment = Payment(*row)
    payment.fate = Fate(payment.fate)
    return payment


def totals(tx: Transaction, wallet: str) -> tuple[int, int]:
    """What is spent since the last reset, and what is held."""
    by_fate: dict[str, int] = dict(
        tx.execute(
            "SELECT fate, SUM(money) FROM payments WHERE wallet = ? AND forgiven = 0"
            " AND (fate <> 'held' OR expires > ?) GROUP BY fate",
            wallet,
            time.time(),
        )
    )
    held = int(by_fate.pop(Fate.HELD, 0))
    return int(sum(by_fate.values())), held


def admit(tx: Transaction, payment: Payment, cap: int | None) -> bool:
    """Write a payment down, in place of any earlier figure for it, if the cap has room."""
    tx.lock(f"wallet {payment.wallet}")
    forget(tx, payment)
    if cap is not None and sum(totals(tx, payment.wallet)) + payment.money > cap:
        return False
    values = [str(v) if isinstance(v, Fate) else v for v in astuple(payment)]
    tx.execute(f"INSERT INTO payments ({_COLUMNS}) VALUES ({', '.join('?' * 9)})", *values)
    return True


def forget(tx: Transaction, payment: Payment) -> None:
    """Only for a payment that never left this process."""
    tx.execute("DELETE FROM payments WHERE id = ?", payment.id)


def update(tx: Transaction, payment: Payment, spare: str | None = None) -> None:
    tx.execute(
        "UPDATE payments SET money = ?, fate = ?, expires = ?, reference = ?, spare = ?"
        " WHERE id = ?",
        payment.money,
        str(payment.fate),
        payment.expires,
        payment.reference,
        spare,
        payment.id,
    )


def take_spare(
    tx: Transaction, wallet: str, service: str, only: str | None = None
) -> tuple[Payment, str] | None:
    """Claim a live credential that bought nothing: the oldest, or `only` the one with this id."""
    tx.lock(f"wallet {wallet}")
    for *row, spare in tx.execute(
        f"SELECT {_COLUMNS}, spare FROM payments WHERE wallet = ? AND service = ?"
        " AND spare IS NOT NULL AND expires > ? ORDER BY at",
        wallet,
        service,
        time.time(),
    ):
        if only in (None, row[0]):
            update(tx, payment := _payment(tuple(row)))
            return payment, spare
    return None


def wallets(tx: Transaction) -> list[str]:
    return [name for (name,) in tx.execute("SELECT DISTINCT wallet FROM payments ORDER BY wallet")]


def recent(tx: Transaction, wallet: str, limit: int) -> list[Payment]:
    query = f"SELECT {_COLUMNS} FROM payments WHERE wallet = ? ORDER BY at DESC LIMIT ?"
    return [_payment(row) for row in tx.execute(query, wallet, limit)]


def reset(tx: Transaction, wallet: str) -> None:
    """Start the total again. The records stay, and so does the hold on a live signature."""
    tx.lock(f"wallet {wallet}")
    tx.execute(
        "UPDATE payments SET forgiven = 1 WHERE wallet = ? AND (fate <> 'held' OR expires <= ?)",
        wallet,
        time.time(),
    )


def add_lien(tx: Transaction, lien: Lien, payers: Sequence[str]) -> None:
    for account in payers:
        tx.lock(account)
        row = (account, lien.id, to_millionths(lien.usd), lien.expires)
        insert = "INSERT INTO liens VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id"
        if tx.execute(insert, *row):
            accounts.add(tx, account, Spend(usd=lien.usd))


def lift_liens(tx: Transaction, payers: Sequence[str]) -> None:
    for account in payers:
        tx.lock(account)
        expired = "DELETE FROM liens WHERE account = ? AND expires <= ? RETURNING money"
        if money := sum(money for (money,) in tx.execute(expired, account, time.time())):
            # Less than that is there only if the account was pruned and begun again.
            refund = "UPDATE accounts SET money = money - ? WHERE id = ? AND money >= ?"
            tx.execute(refund, money, account, money)
