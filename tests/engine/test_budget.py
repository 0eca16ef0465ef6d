import asyncio
import json
import sys
from collections import Counter

import pytest

from didread import Budget, DidreadError
from didread.testing import fixed
from didread.testing.pages import LONG, SHORT

pytestmark = pytest.mark.usefixtures("either_store")


@pytest.mark.parametrize("name", [None, "named"])
async def test_fifty_parallel_reads_under_a_cap_of_eight(name, web, serve):
    site = await serve({"*": fixed(SHORT)})
    task = web.task(name, budget=Budget(calls=8))
    results = await asyncio.gather(*(task.read(f"{site.origin}/{n}") for n in range(50)))
    assert Counter(result.status for result in results) == {"ok": 8, "stop": 42}
    assert len(site.page_requests) == task.spent.calls == 8
    assert sum(entry.code == "BUDGET" for entry in task.ledger) == 42
    verdict = await task.check("The light was lit in 1874.")
    assert not verdict.ok and "hidden_failure" in verdict.feedback


async def test_four_processes_share_one_cap(serve, cli):
    site = await serve({"*": fixed(SHORT)})
    shared = ["--task", "t", "--max-calls", 8, "--allow-host", "127.0.0.1", "--json", "--no-render"]
    runs = await asyncio.gather(
        *(
            asyncio.to_thread(cli, "read", *(f"{site.origin}/{p}/{n}" for n in range(12)), *shared)
            for p in range(4)
        )
    )
    lines = [json.loads(line) for run in runs for line in run.stdout.splitlines()]
    assert Counter(line["status"] for line in lines) == {"ok": 8, "stop": 40}
    assert len(site.page_requests) == 8


async def test_a_call_blocked_only_by_a_reservation_waits_for_it(web, serve):
    reserved = asyncio.Event()

    async def no_reply(x):
        reserved.set()
        x.reset()

    async def read_later():
        await reserved.wait()
        return await task.read(f"{site.origin}/a")

    site = await serve({"/dead": no_reply, "*": fixed(SHORT)})
    task = web.task(budget=Budget(calls=1))
    dead, alive = await asyncio.gather(task.read(f"{site.origin}/dead"), read_later())
    assert (dead.code, alive.status, task.spent.calls) == ("UNREACHABLE", "ok", 1)


async def test_a_cancelled_read_frees_its_reservation(web, serve):
    site = await serve({"/silent": lambda x: asyncio.Event().wait(), "*": fixed(SHORT)})
    task = web.task("t", budget=Budget(calls=1))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(task.read(f"{site.origin}/silent"), 0.3)
    assert (await task.read(f"{site.origin}/a")).status == "ok"


async def test_characters_shown_are_capped_exactly(web, serve):
    site = await serve({"*": fixed(LONG)})
    task = web.task(budget=Budget(chars=10_000))
    results = await asyncio.gather(*(task.read(f"{site.origin}/{n}") for n in range(5)))
    assert 9000 < sum(len(result.text) for result in results) == task.spent.chars <= 10_000
    assert "BUDGET" in [result.code for result in results]


async def test_seconds_end_a_hanging_read_and_all_later_ones(web, serve):
    site = await serve({"/silent": lambda x: asyncio.Event().wait(), "*": fixed(SHORT)})
    task = web.task(budget=Budget(seconds=0.5))
    assert (await task.read(f"{site.origin}/silent")).code == "BUDGET"
    await asyncio.sleep(0.2)
    assert (await task.read(f"{site.origin}/a")).code == "BUDGET"


async def test_a_free_read_fits_a_budget_of_no_money(web, serve):
    site = await serve({"*": fixed(SHORT)})
    assert (await web.task(budget=Budget(usd=0)).read(f"{site.origin}/a")).status == "ok"


async def test_a_named_task_keeps_its_caps_until_new_ones_are_given(open_web):
    assert open_web().task("t", budget=Budget(calls=3, usd="0.10")).budget.calls == 3
    assert open_web(max_calls=9).task("t").budget == Budget(calls=3, usd="0.10")
    assert open_web().task("t", budget=Budget(calls=5)).budget == Budget(calls=5, usd="0.10")


@pytest.mark.parametrize("caps", [{"calls": -1}, {"usd": "ten"}, {"usd": "NaN"}, {"chars": "5"}])
def test_a_senseless_budget_raises(caps):
    with pytest.raises(DidreadError):
        Budget(**caps)


async def test_a_killed_process_loses_nothing_that_it_showed(serve, web):
    site = await serve({"*": fixed(SHORT)})
    script = f"""
import didread, time
task = didread.BlockingWeb(allow_hosts=["127.0.0.1"], render=False).task("t")
print(task.read("{site.origin}/a").status, flush=True)
time.sleep(60)"""
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", script, stdout=-1)
    assert (await child.stdout.readline()).strip() == b"ok"
    child.kill()
    await child.wait()
    assert [entry.grade for entry in web.task("t").ledger] == ["full"]
