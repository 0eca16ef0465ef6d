"""200 renders with random hangs and two killed browsers: what is left behind?

    python -m benchmarks.browser_soak

It exits with 1 if a result is wrong, a process is left, or memory keeps growing.
"""

import asyncio
import contextlib
import gc
import random
import sys
import time
from collections import Counter

import psutil

import didread
from didread.testing import Server
from didread.testing.pages import FACT, prose

RENDERS = 200
BATCH = 20
KILLED_AT = (50, 130)
MOST_GROWTH_MB = 10
SHOW = f"root.innerHTML = `<p>{FACT}.</p>{prose(20)}`;"
# Kind of page: its share in a hundred, its script, and the code that is right for it.
KINDS = {
    "works": (88, SHOW, None),
    "spins": (4, f"{SHOW} for (;;);", "DEADLINE"),
    "grows": (2, f"{SHOW} setInterval(() => root.append('More. '), 200)", "DEADLINE"),
    "waits": (4, "fetch('/hang')", "TIMEOUT"),
    "spins with no text": (2, "for (;;);", "TIMEOUT"),
}


async def site(x):
    if x.path == "/hang":
        await asyncio.Event().wait()
    if not (kind := KINDS.get(x.path[1:].replace("%20", " "))):
        return await x.send(b"", 404)
    return await x.send(f"<title>Log</title><div id=root></div><script>{kind[1]}</script>".encode())


def running(processes):
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                yield process


def megabytes(processes):
    """Memory that is each process's own, since Chromium's share much."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().uss
    return total / 1e6


async def main():
    me, seen, outcomes, sizes = psutil.Process(), set(), Counter(), []
    kinds = random.Random(1).choices([*KINDS], [kind[0] for kind in KINDS.values()], k=RENDERS)
    room = asyncio.Semaphore(3)

    async def render(task, number):
        async with room:
            seen.update(me.children(recursive=True))
            if number in KILLED_AT:
                (driver,) = (child for child in me.children() if "run-driver" in child.cmdline())
                driver.children()[0].kill()
            result = await task.read(f"{server.origin}/{kinds[number]}?{number}")
            outcomes[kinds[number], result.code] += 1

    began = time.monotonic()
    web = didread.Web(allow_hosts=["127.0.0.1"], timeout=8, cache_chars=1)
    async with Server(site, hold=10) as server, web:
        print("| Renders | Our memory, MB | The browser's, MB | Processes |\n|---|---|---|---|")
        for first in range(0, RENDERS, BATCH):
            task = web.task()
            await asyncio.gather(*(render(task, n) for n in range(first, first + BATCH)))
            server.requests.clear()
            await asyncio.sleep(1)
            gc.collect()
            family = list(running(me.children(recursive=True)))
            sizes.append(ours := me.memory_info().rss / 1e6)
            theirs = megabytes(family)
            print(f"| {first + BATCH} | {ours:.0f} | {theirs:.0f} | {len(family)} |", flush=True)
    await asyncio.sleep(2)
    left = list(running(seen))
    wrong = sum(count for (kind, code), count in outcomes.items() if code != KINDS[kind][2])
    for (kind, code), count in outcomes.most_common():
        print(f"{count:4} {kind}: {code or 'ok'}")
    growth = sizes[-1] - sizes[1]
    print(f"{wrong} wrong results; {len(left)} of {len(seen)} processes left;", end=" ")
    print(f"we grew by {growth:.1f} MB; {time.monotonic() - began:.0f} s")
    return bool(wrong or left or growth > MOST_GROWTH_MB)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
