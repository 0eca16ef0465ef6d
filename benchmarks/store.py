"""What the store costs: a check as it fills, a read, and a call's bookkeeping under contention.

    python -m benchmarks.store

It needs the postgres extra and PostgreSQL's programs.
"""

import asyncio
import contextlib
import secrets
import statistics
import tempfile
import time
from decimal import Decimal

from didread import Budget, Web
from didread.store import accounts
from didread.store.accounts import Hold
from didread.testing import Server
from didread.testing.pages import ARTICLE
from didread.values.budget import Spend
from tests.postgres import Postgres

SIZES = (1_000, 1_000_000)
OWN_ENTRIES = 20
ROUNDS = 300


def add_others_entries(tx, count):
    tx.execute(
        "INSERT INTO entries (task, entry, text)"
        " WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
        " SELECT 'task ' || i / 20, ?, ? FROM n",
        count,
        '{"grade": "full", "url": "https://other.test/"}',
        "Another task's text. " * 10,
    )


async def milliseconds(call):
    started = time.perf_counter()
    await call
    return (time.perf_counter() - started) * 1000


async def check_times(webs, site):
    """One task's entries lie scattered among the rest, and the stores take turns."""
    for web, size in zip(webs, SIZES, strict=True):
        for number in range(OWN_ENTRIES):
            await web.task("checked").read(f"{site.origin}/{number}")
            web.store.run_blocking(add_others_entries, size // OWN_ENTRIES - 1)
    answer = f"It was lit in 1874 ([source]({site.origin}/7))."
    rounds = [
        [await milliseconds(web.task("checked").check(answer)) for web in webs]
        for _ in range(ROUNDS)
    ]
    return map(statistics.median, zip(*rounds, strict=True))


async def read_times(task, site):
    """Of a first read, and of the same page from the cache."""
    urls = [f"{site.origin}/timed/{number}" for number in range(ROUNDS)]
    rounds = [[await milliseconds(task.read(url)) for _ in range(2)] for url in urls]
    return map(statistics.median, zip(*rounds, strict=True))


async def calls_a_second(web, accounts_in_use):
    """Reserving and settling alone, from 32 callers at once."""

    async def caller(account):
        for _ in range(30):
            hold = Hold(secrets.token_hex(8), Decimal(0), 60)
            await web.store.run(accounts.reserve, {account: Budget(calls=10**9)}, hold)
            await web.store.run(accounts.settle, [account], hold, Spend(1))

    callers = (caller(f"account {n % accounts_in_use}") for n in range(32))
    return 32 * 30 / await milliseconds(asyncio.gather(*callers)) * 1000


async def measure(name, places):
    async with contextlib.AsyncExitStack() as stack:
        site = await stack.enter_async_context(Server(lambda x: x.send(ARTICLE)))
        usual = {"allow_hosts": ["127.0.0.1"], "render": False, "robots": False}
        webs = [await stack.enter_async_context(Web(**usual, **place)) for place in places]
        times = [*await check_times(webs, site), *await read_times(webs[0].task("timed"), site)]
        rates = [await calls_a_second(webs[0], accounts_in_use) for accounts_in_use in (32, 1)]
        print(f"{name:<12}", *(f"{t:>11.2f} ms" for t in times), *(f"{r:>12.0f}/s" for r in rates))


def main():
    columns = ("check, 1,000", "check, 1M", "first read", "cached read", "32 accounts", "1 account")
    print(f"{'':<12}", *(f"{column:>14}" for column in columns))
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure("SQLite", [{"home": f"{folder}/{size}"} for size in SIZES]))
    with Postgres(fsync=True) as postgres:
        for size in SIZES:
            postgres.sql(f"CREATE DATABASE entries_{size}")
        server = postgres.url.rpartition("/")[0]
        asyncio.run(measure("PostgreSQL", [{"store": f"{server}/entries_{s}"} for s in SIZES]))


if __name__ == "__main__":
    main()
