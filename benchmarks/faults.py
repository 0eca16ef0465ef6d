"""Cancels, kills and hostile pages against a real server: `python -m benchmarks.faults [ROUNDS]`.

Every call reads a page of its own, so the ledger can be held against what the clients received.
Exit status 1 if an undelivered page is on record, a delivered one is not, or /healthz failed.
"""

import asyncio
import contextlib
import itertools
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter

import httpx2

import didread
from didread.testing import Server, fixed
from didread.testing.pages import ARTICLE
from tests.replicas import replica, tool_call

TASK = "faults"
SIZE = 4_000_000
HOSTILE = [
    ("\\_" * (SIZE // 2), {"find": f"Signature: {'_' * 40}!"}),
    ("a " * (SIZE // 2), {"find": "a " * 200 + "b"}),
    ("a\n\n" * (SIZE // 3), {"query": "a b c"}),
    ("# a\n" * (SIZE // 4), {"outline": True}),
    ("# T\n" + "[a](http://b.test/c) " * (SIZE // 21), {"links": True}),
    ('{"a":' * (SIZE // 5), {"find": "a"}),
    ("*a* " * (SIZE // 4), {"query": "a"}),
]
OLD = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "old", "version": "1"},
}


class Trial:
    def __init__(self, http):
        self.http, self.chance, self.numbers = http, random.Random(1), itertools.count()
        self.asked, self.released = {}, {}
        self.delivered, self.in_flight_at_a_kill = set(), set()
        self.done, self.probes = Counter(), []
        self.origin = self.server = None

    async def serve(self, exchange):
        kind, _, number = exchange.path.strip("/").partition("/")
        if kind == "hostile":
            text = HOSTILE[int(number) % len(HOSTILE)][0]
            return await fixed(text.encode(), kind="text/plain")(exchange)
        if kind == "held":
            self.asked[exchange.path].set()
            await self.released[exchange.path].wait()
        return await fixed(ARTICLE, 404 if kind == "robots.txt" else 200)(exchange)

    def page(self, kind):
        path = f"/{kind}/{next(self.numbers)}"
        self.asked[path], self.released[path] = asyncio.Event(), asyncio.Event()
        return path

    async def read(self, paths, old_client=None, **view):
        request = tool_call(
            "web_read", {"url": [self.origin + p for p in paths], **view}, task=TASK
        )
        if old_client:
            request["json"]["params"]["_meta"], request["headers"] = (
                {"didread/task": TASK},
                old_client,
            )
        reply = (await self.http.post(self.server.url, **request)).json()
        results = reply.get("result", {}).get("_meta", {}).get("didread/results", [])
        self.delivered |= {r["url"] for r in results if r["status"] in ("ok", "partial")}

    async def old_client(self):
        headers = {"Accept": "application/json, text/event-stream"}
        hello = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": OLD}
        reply = await self.http.post(self.server.url, json=hello, headers=headers)
        return headers | {k: v for k, v in reply.headers.items() if k == "mcp-session-id"}

    async def hang_up(self, *, is_old):
        paths = [self.page("quick"), self.page("held")]
        call = asyncio.create_task(self.read(paths, await self.old_client() if is_old else None))
        await self.asked[paths[1]].wait()
        call.cancel()
        await asyncio.sleep(0.5)
        self.released[paths[1]].set()
        self.done["hang-ups"] += 1

    async def cancel(self):
        """At any moment. The reply is still read, since it may have been sent already."""
        client = await self.old_client()
        notice = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}

        async def give_up():
            await asyncio.sleep(self.chance.uniform(0, 0.4))
            await self.http.post(self.server.url, json=notice, headers=client)

        await asyncio.gather(self.read([self.page("quick") for _ in range(3)], client), give_up())
        self.done["cancels"] += 1

    async def hostile(self):
        number = self.done["hostile pages"]
        await self.read([f"/hostile/{number}"], **HOSTILE[number % len(HOSTILE)][1])
        self.done["hostile pages"] += 1

    async def stop_a_command(self, sign):
        """Its second page is in, but waits to be printed after the first."""
        paths = [self.page("held"), self.page("quick")]
        command = [
            "-m",
            "didread",
            "read",
            "--task",
            TASK,
            "--allow-host",
            "127.0.0.1",
            "--no-render",
        ]
        urls, quiet = [self.origin + path for path in paths], asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, *urls, stdout=quiet, stderr=quiet
        )
        await self.asked[paths[0]].wait()
        await asyncio.sleep(1.5)
        process.send_signal(sign)
        await process.wait()
        self.done[f"commands stopped by {sign.name}"] += 1

    async def kill(self):
        paths = [self.page("quick") for _ in range(8)]
        calls = [asyncio.create_task(self.read([path])) for path in paths]
        await asyncio.sleep(self.chance.uniform(0, 0.2))
        self.server.process.kill()
        await asyncio.gather(*calls, return_exceptions=True)
        self.in_flight_at_a_kill |= {self.origin + path for path in paths} - self.delivered
        self.done["servers killed"] += 1

    async def probe(self):
        while True:
            started = time.perf_counter()
            self.probes.append(float("inf"))
            with contextlib.suppress(httpx2.HTTPError):
                if (await self.http.get(self.server.url.replace("/mcp", "/healthz"))).is_success:
                    self.probes[-1] = time.perf_counter() - started
            await asyncio.sleep(0.05)

    async def round(self, sign):
        async with replica("--timeout", 60) as self.server:
            probing = asyncio.create_task(self.probe())
            for _ in range(4):
                hang_ups = (self.hang_up(is_old=is_old) for is_old in (True, False))
                await asyncio.gather(*hang_ups, *(self.cancel() for _ in range(4)))
            await asyncio.gather(self.hostile(), self.stop_a_command(sign))
            await asyncio.gather(self.hostile(), self.cancel())
            probing.cancel()
            self.probes.pop()
            await self.kill()


async def main(rounds):
    async with (
        httpx2.AsyncClient(timeout=120) as http,
        Server((trial := Trial(http)).serve) as site,
    ):
        trial.origin = site.origin
        for sign in itertools.islice(
            itertools.cycle([signal.SIGINT, signal.SIGTERM, signal.SIGKILL]), rounds
        ):
            await trial.round(sign)
    async with didread.Web() as web:
        recorded = {entry.url for entry in web.task(TASK).ledger if entry.grade != "failed"}
    extra, missing = recorded - trial.delivered, trial.delivered - recorded
    wrong = extra - trial.in_flight_at_a_kill
    print(", ".join(f"{number} {what}" for what, number in trial.done.items()))
    print(f"Delivered: {len(trial.delivered)} pages, of which {len(missing)} are not on record.")
    print(
        f"On record but not delivered: {len(wrong)}, and {len(extra - wrong)} in flight at a kill."
    )
    print(f"/healthz: {len(trial.probes)} probes, the slowest {max(trial.probes):.2f} s.")
    return bool(wrong or missing or max(trial.probes) == float("inf"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DIDREAD_HOME"]:
        raise SystemExit(asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 7)))
