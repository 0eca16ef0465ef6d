"""What a server's replicas must agree on about each tenant: its pace and its current task."""

from __future__ import annotations

import secrets
import time

from didread.store.database import Transaction


def admit(tx: Transaction, tenant: str, per_minute: int) -> float:
    """Count a request and return 0, or return the seconds until the tenant may make one.

    The allowance is a bucket of `per_minute` requests that refills evenly.
    """
    now, step = time.time(), 60 / per_minute
    latest = now + 60 - step + 1e-3  # the margin is for rounding
    if tx.execute(
        "INSERT INTO rates VALUES (?, ?) ON CONFLICT (tenant) DO UPDATE SET refilled ="
        " CASE WHEN rates.refilled > ? THEN rates.refilled + ? ELSE excluded.refilled END"
        " WHERE rates.refilled <= ? RETURNING refilled",
        *(tenant, now + step, now, step, latest),
    ):
        return 0
    [(refilled,)] = tx.execute("SELECT refilled FROM rates WHERE tenant = ?", tenant)
    return float(refilled - latest)


def current_task(tx: Transaction, tenant: str, idle_seconds: float) -> str:
    """The name of the task that the tenant last used, or a new one if that has been idle."""
    now = time.time()
    [(name,)] = tx.execute(
        "INSERT INTO current_tasks VALUES (?, ?, ?) ON CONFLICT (tenant) DO UPDATE SET name ="
        " CASE WHEN current_tasks.expires > ? THEN current_tasks.name ELSE excluded.name END,"
        " expires = excluded.expires RETURNING name",
        *(tenant, f"mcp-{secrets.token_hex(6)}", now + idle_seconds, now),
    )
    return str(name)


def last_task(tx: Transaction, tenant: str) -> str | None:
    rows = tx.execute("SELECT name FROM current_tasks WHERE tenant = ?", tenant)
    return rows[0][0] if rows else None
