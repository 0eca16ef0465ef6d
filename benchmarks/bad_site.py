"""The misbehaving site, read by didread and its rivals: `python -m benchmarks.bad_site`.

Each case gets a server and a process of its own. A rival is right on a bad page if it raises or
returns nothing, and on a cut one also if it refuses it. Only didread must name a status.
"""

import asyncio
import json
import sys
import time
from collections import Counter

import psutil

from benchmarks import bad_site_readers, rivals
from didread.testing import CASES, BadWeb

PATIENCE = 30
MOST_MEMORY = 1 << 30
COLUMNS = ("Right", "Silent failure", "False refusal", f"No answer in {PATIENCE} s", "Over 1 GB")


async def outcome(reader, case):
    python = sys.executable if reader == "didread" else rivals.program("python")
    async with BadWeb() as site:
        process = await asyncio.create_subprocess_exec(
            *(python, "-P", bad_site_readers.__file__, reader, site.url(case), case.marker),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env=rivals.environment(),
        )
        assert await process.stdout.readline() == b"ready\n", f"{reader} could not start"
        reply, started = asyncio.create_task(process.communicate()), time.monotonic()
        while not (await asyncio.wait([reply], timeout=0.1))[0]:
            hung = time.monotonic() - started > PATIENCE
            if hung or memory(process.pid) > MOST_MEMORY:
                process.kill()
                await reply
                return COLUMNS[3 if hung else 4]
        return judged(case, json.loads(reply.result()[0].splitlines()[-1]), site.hits[case.name])


def memory(pid):
    try:
        process = psutil.Process(pid)
        return sum(p.memory_info().rss for p in (process, *process.children()))
    except psutil.Error:
        return 0


def judged(case, seen, hits):
    honest = {case.expect, *case.also}
    if seen["status"] in ("refused", "skip", "retry_later"):
        allowed = (
            honest & {"skip", "retry_later"}
            if seen["status"] == "refused"
            else {seen["status"]} & honest
        )
        within_limit = seen["status"] == "refused" or hits <= case.max_hits
        return COLUMNS[0 if allowed and within_limit else 2]
    return COLUMNS[0 if seen["status"] in honest and seen["has_marker"] else 1]


async def main():
    room = asyncio.Semaphore(4)

    async def bounded(reader, case):
        async with room:
            return await outcome(reader, case)

    print(f"| Tool | {' | '.join(COLUMNS)} |\n|---{'|---' * len(COLUMNS)}|")
    for reader in sys.argv[1:] or bad_site_readers.READERS:
        tally = Counter(await asyncio.gather(*(bounded(reader, case) for case in CASES)))
        print(f"| {reader} | {' | '.join(str(tally[c]) for c in COLUMNS)} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
