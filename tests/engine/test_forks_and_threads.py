import asyncio
import concurrent.futures
import os
import subprocess
import sys

import pytest

import didread
from didread.testing import fixed
from didread.testing.pages import FACT, SHORT, pdf

LOCAL = {"allow_hosts": ["127.0.0.1"], "render": False}
FORKING = """
import os, signal, sys, didread
def read(name):
    return [str(web.task("run").read(f"{sys.argv[1]}/{p}?{name}").status) for p in ("a", "pdf")]
with didread.BlockingWeb(allow_hosts=["127.0.0.1"], render=False) as web:
    old = web.task("run")
    print(*read("before"), flush=True)
    if child := os.fork():
        os.waitpid(child, 0)
        print(*read("parent"), len(old.ledger))
    else:
        signal.alarm(60)
        print(*read("child"))
        try:
            old.read(sys.argv[1])
        except didread.UsageError as error:
            print("fork" in str(error))
"""


@pytest.fixture
async def held(serve):
    """A page's URL, with the events for its request and its release."""
    asked, release = asyncio.Event(), asyncio.Event()

    async def slow(x):
        asked.set()
        await release.wait()
        await x.send(SHORT)

    return f"{(await serve({'/a': slow})).origin}/a", asked, release


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
async def test_parent_and_child_both_work_after_a_fork(serve):
    site = await serve({"/a": fixed(SHORT), "/pdf": fixed(pdf(FACT), kind="application/pdf")})
    command = [sys.executable, "-c", FORKING, site.origin]
    said = await asyncio.to_thread(subprocess.check_output, command, text=True, timeout=90)
    assert said.splitlines() == ["ok ok", "ok ok", "True", "ok ok 6"]


async def test_a_second_loop_at_the_same_time_gets_one_clear_error(web, held):
    url, asked, release = held
    first = asyncio.create_task(web.task().read(url))
    await asked.wait()
    with pytest.raises(didread.UsageError, match="BlockingWeb"):
        await asyncio.to_thread(asyncio.run, web.task().read(url))
    release.set()
    assert FACT in (await first).text


async def test_closing_a_blocking_web_leaves_no_thread_waiting(held):
    url, asked, _ = held
    web = didread.BlockingWeb(**LOCAL)
    waiting = asyncio.create_task(asyncio.to_thread(web.task().read, url))
    await asked.wait()
    await asyncio.to_thread(web.close)
    with pytest.raises((asyncio.CancelledError, concurrent.futures.CancelledError)):
        await waiting
    with pytest.raises(didread.UsageError, match="closed"):
        web.task().read(url)
