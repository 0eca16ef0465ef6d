import asyncio

from didread.workers.turns import Owner, Turns


async def test_nobody_waits_behind_all_of_anothers_jobs():
    turns, begun, release = Turns(usual=2, spare=1), [], asyncio.Event()

    async def job(tenant, task):
        async with turns.of(Owner(tenant, task)):
            begun.append(task)
            await release.wait()

    owners = [*[("a", "greedy")] * 5, ("a", "second"), ("a", "third"), ("b", "stranger")]
    jobs = [asyncio.create_task(job(*owner)) for owner in owners]
    await asyncio.sleep(0.01)
    assert begun == ["greedy", "greedy", "second", "stranger"]
    for cancelled in (jobs[2], jobs[0], jobs[1]):  # one that waits, and two that run
        cancelled.cancel()
    await asyncio.sleep(0.01)
    assert len(begun) == 5
    release.set()
    await asyncio.wait(jobs, timeout=5)
    assert sorted(begun) == [*["greedy"] * 4, "second", "stranger", "third"]
