"""Three replicas under load, while one is killed and PostgreSQL crashes and restarts.

    python -m benchmarks.fleet [--calls 20000] [--tasks 200]

It needs the postgres extra and PostgreSQL's programs. It exits with 1 if a promise is broken.
"""

import argparse
import asyncio
import contextlib
import itertools
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import httpx2

from didread.config.settings import Settings
from didread.store import open_store
from didread.store.history import History
from didread.testing import Server
from didread.testing.pages import SHORT
from tests.postgres import Postgres
from tests.replicas import replica, tool_call

TENANTS = ("a", "b", "c", "tight")  # the last runs into its own cap before its tasks meet theirs
KILL_AT, CRASH_AT = 0.3, 0.6  # shares of the calls
OUTAGE = 3
LAST_BURST = 4  # parallel reads, with which a task races for the last of its budget
MOST_GROWTH = 1.10


def token(tenant):
    return f"token-of-{tenant}-0123456789"


class Load:
    """The agents, the site that they read, and what each of them saw. A key is (tenant, task)."""

    def __init__(self, calls, tasks):
        self.calls = calls
        self.keys = [(TENANTS[n % 4], f"task-{n // 4}") for n in range(tasks)]
        self.task_cap = math.ceil(calls / tasks * 1.05)
        roomy = sum(tenant != "tight" for tenant, _ in self.keys)
        self.tenant_cap = calls - roomy * self.task_cap
        self.site = Server(self.answer)
        self.replicas = []
        self.fetched = defaultdict(set)  # the URLs that the site served
        self.told = defaultdict(dict)  # the code that the agent got for each URL
        self.unanswered = set()
        self.latencies = []
        self.served = 0
        self.wrong_verdicts = 0

    async def answer(self, x):
        self.site.requests.clear()
        if x.path == "/robots.txt":
            return await x.send(b"", 404)
        _, tenant, task, _ = x.path.split("/")
        self.fetched[tenant, task].add(self.site.origin + x.path)
        self.served += 1
        return await x.send(SHORT)

    async def call(self, http, key, tool, **arguments):
        """A tool's facts, or None if its replica died. A call that was shed is sent again."""
        request = tool_call(tool, arguments, token=token(key[0]), task=key[1])
        while True:
            try:
                response = await http.post(random.choice(self.replicas).url, **request)
            except httpx2.TransportError:
                return None
            if "Retry-After" not in response.headers:
                return response.json()["result"]["_meta"]
            await asyncio.sleep(int(response.headers["Retry-After"]))

    async def read(self, http, key, number):
        url, started = f"{self.site.origin}/{key[0]}/{key[1]}/{number}", time.perf_counter()
        if not (facts := await self.call(http, key, "web_read", url=url)):
            self.unanswered.add(url)
            return
        code = self.told[key][url] = facts["didread/results"][0]["code"]
        if code is None:
            self.latencies.append(time.perf_counter() - started)
        elif code != "BUDGET":
            await asyncio.sleep(1)

    async def agent(self, key):
        numbers = itertools.count()
        async with httpx2.AsyncClient(timeout=120, verify=False, trust_env=False) as http:
            while "BUDGET" not in self.told[key].values():
                near_the_cap = len(self.fetched[key]) > self.task_cap - LAST_BURST
                width = LAST_BURST if near_the_cap else 1
                await asyncio.gather(*(self.read(http, key, next(numbers)) for _ in range(width)))

    async def check_answers(self, http, key):
        """Its own page must pass, and one that another tenant's task of that name read must not."""
        neighbour = (TENANTS[TENANTS.index(key[0]) - 1], key[1])
        for reader in (key, neighbour):
            url = next(url for url, code in self.told[reader].items() if code is None)
            answer = f"The light was lit in 1874 ([source]({url}))."
            facts = await self.call(http, key, "check_answer", answer=answer)
            self.wrong_verdicts += facts["didread/verdict"]["ok"] != (reader == key)

    async def reaches(self, share):
        while self.served < share * self.calls:
            await asyncio.sleep(0.05)


def megabytes(server):
    command = ["ps", "-o", "rss=", "-p", str(server.process.pid)]
    return int(subprocess.check_output(command)) / 1024


async def cause_faults(load, postgres):
    await load.reaches(KILL_AT)
    load.replicas.pop().process.kill()
    await load.reaches(CRASH_AT)
    await asyncio.to_thread(postgres.crash)
    await asyncio.sleep(OUTAGE)
    await asyncio.to_thread(postgres.start)


async def watch_memory(load):
    samples = []
    for share in (0.25, 0.5, 0.75, 0.98):
        await load.reaches(share)
        samples.append(max(map(megabytes, load.replicas[:2])))
    return samples


async def run(load, postgres, folder):
    tenants = folder / "tenants.toml"
    tenants.write_text(
        "".join(f'[{t}]\ntoken = "{token(t)}"\nrequests_per_minute = 1_000_000\n' for t in TENANTS)
        + f"max_calls_per_day = {load.tenant_cap}\n"
    )
    (folder / "config.toml").write_text("cache_chars = 1_000_000")  # so that it fills early
    flags = ["--tenants", tenants, "--max-calls", load.task_cap, "--config", folder / "config.toml"]
    environment = os.environ | {"DIDREAD_STORE": postgres.url}
    async with load.site, contextlib.AsyncExitStack() as stack:
        for _ in range(3):
            load.replicas.append(await stack.enter_async_context(replica(*flags, env=environment)))
        logs = [asyncio.create_task(server.process.stderr.read()) for server in load.replicas]
        started = time.perf_counter()
        work = asyncio.gather(
            watch_memory(load), cause_faults(load, postgres), *map(load.agent, load.keys)
        )
        memory, *_ = await asyncio.wait_for(work, 60 + load.calls / 10)
        seconds = time.perf_counter() - started
        async with httpx2.AsyncClient(timeout=120, trust_env=False) as http:
            for key in load.keys:
                await load.check_answers(http, key)
    tracebacks = sum(log.count(b"Traceback") for log in await asyncio.gather(*logs))
    return seconds, memory, tracebacks


def broken_promises(load, history):
    stored = {key: history.task(key[1], key[0]) for key in load.keys}
    # A killed replica's reservations are let go, so its last requests are charged to nobody.
    fetched = {key: len(load.fetched[key] - load.unanswered) for key in load.keys}
    used = {key: max(fetched[key], stored[key].spent.calls) for key in load.keys}
    entries = {key: {e.url: e.code or None for e in stored[key].ledger} for key in load.keys}
    told = [(key, url, code) for key in load.keys for url, code in load.told[key].items()]
    return {
        "tasks over their cap": sum(calls > load.task_cap for calls in used.values()),
        "calls over the tenant's cap": max(
            0, sum(used[key] for key in load.keys if key[0] == "tight") - load.tenant_cap
        ),
        "answered calls that went uncharged": sum(
            max(0, fetched[key] - stored[key].spent.calls) for key in load.keys
        ),
        "acknowledged entries lost": sum(
            entries[key].get(url, "lost") != code for key, url, code in told if code != "STORE_DOWN"
        ),
        "entries in another's ledger": sum(
            f"/{key[0]}/{key[1]}/" not in url for key in load.keys for url in entries[key]
        ),
        "wrong verdicts across tenants": load.wrong_verdicts,
    }, sum(entries[key].get(url, "") is None for key, url, code in told if code == "STORE_DOWN")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--tasks", type=int, default=200, help="a multiple of 4")
    load = Load(**vars(parser.parse_args()))
    with Postgres(fsync=True) as postgres, tempfile.TemporaryDirectory() as folder:
        seconds, memory, tracebacks = asyncio.run(run(load, postgres, Path(folder)))
        with contextlib.closing(open_store(Settings(store=postgres.url))) as store:
            broken, unshown = broken_promises(load, History(store))
        [(size,)] = postgres.sql("SELECT pg_database_size(current_database())")
        [(deadlocks,)] = postgres.sql("SELECT SUM(deadlocks) FROM pg_stat_database")
    broken |= {"tracebacks": tracebacks, "deadlocks since the restart": int(deadlocks)}
    broken["memory that kept growing"] = int(memory[-1] > memory[1] * MOST_GROWTH)
    outcomes = Counter(code or "ok" for told in load.told.values() for code in told.values())
    percentiles = statistics.quantiles(load.latencies, n=100)
    times = os.times()
    replica_cpu = times.children_user + times.children_system
    figures = {
        "pages served": f"{load.served:,} in {seconds:.0f} s, {load.served / seconds:.0f} a second",
        "outcomes": ", ".join(f"{n:,} {code}" for code, n in outcomes.most_common()),
        "calls cut off by the kill": len(load.unanswered),
        "recorded, then reported as STORE_DOWN": unshown,
        "latency, median and 99%": f"{percentiles[49]:.2f} s, {percentiles[98]:.2f} s",
        "replicas' CPU a page": f"{replica_cpu / load.served * 1000:.1f} ms",
        "a replica's memory, each quarter": ", ".join(f"{mb:.0f} MB" for mb in memory),
        "database size": f"{size / 2**20:.0f} MB",
    }
    for name, value in (figures | broken).items():
        print(f"{name:<40}{value}")
    return any(broken.values())


if __name__ == "__main__":
    sys.exit(main())
