"""The log: every attempt, retried ones too, with no secret in it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal

from didread.store.database import Transaction
from didread.text import urls
from didread.text.echoes import redacted
from didread.text.words import one_line
from didread.values.attempts import Attempt
from didread.values.budget import from_millionths, to_millionths
from didread.values.codes import Code, Status

_COLUMNS = (
    "at, provider, target, code, upstream_status, request_id, seconds, detail,"
    " retryable, counted, money, asked"
)
# A page that needed a browser, and got one, did not fail.
_WAS_RENDERED = (
    "CASE WHEN code = 'NEEDS_JS' THEN CASE WHEN EXISTS (SELECT 1 FROM attempts AS later"
    " WHERE later.task = attempts.task AND later.target = attempts.target"
    " AND later.number BETWEEN attempts.number + 1 AND attempts.number + 10000"
    " AND later.at < attempts.at + attempts.seconds + 60 AND later.code IN ('', {partial}))"
    " THEN 1 ELSE 0 END ELSE 0 END"
).format(partial=", ".join(f"'{code}'" for code in Code if code.status is Status.PARTIAL))


@dataclass(frozen=True, slots=True)
class Tally:
    """The attempts that have a host, a code and a provider in common."""

    host: str  # empty for a search
    code: str
    provider: str
    attempts: int
    calls: int
    cost: Decimal
    rendered: int  # of the attempts: those that a browser then made good


def append(tx: Transaction, task: str, attempt: Attempt) -> None:
    tx.execute(
        f"INSERT INTO attempts (task, host, {_COLUMNS}) VALUES ({', '.join('?' * 14)})",
        task,
        urls.host(attempt.target),
        attempt.at,
        attempt.provider,
        one_line(redacted(attempt.target), 2000),
        str(attempt.code),
        attempt.upstream_status,
        one_line(attempt.request_id),
        attempt.seconds,
        one_line(redacted(attempt.detail[:100_000]), 500),
        int(attempt.retryable),
        int(attempt.counted),
        to_millionths(attempt.cost),
        attempt.view and one_line(redacted(attempt.view)),
    )


def trace(tx: Transaction, task: str) -> list[Attempt]:
    rows = tx.execute(f"SELECT {_COLUMNS} FROM attempts WHERE task = ? ORDER BY at, number", task)
    return [
        replace(
            Attempt(*plain),
            retryable=bool(retryable),
            counted=bool(counted),
            cost=from_millionths(money),
            view=view,
        )
        for *plain, retryable, counted, money, view in rows
    ]


def tallies(tx: Transaction, since: float, tenant: str | None, name: str | None) -> list[Tally]:
    rows = tx.execute(
        "SELECT host, code, provider, COUNT(*), SUM(counted), SUM(money),"
        f" SUM({_WAS_RENDERED})"
        " FROM attempts JOIN tasks ON tasks.id = task"
        " WHERE at >= ? AND tenant = COALESCE(?, tenant) AND name = COALESCE(?, name)"
        " GROUP BY host, code, provider",
        since,
        tenant,
        name,
    )
    return [
        Tally(host, code, provider, attempts, calls, from_millionths(money), rendered)
        for host, code, provider, attempts, calls, money, rendered in rows
    ]
