"""The store's logic, on each database. Every `Web` stands for a replica."""

import asyncio
import threading
import time
from collections import Counter
from decimal import Decimal

import pytest

from didread import Budget, DidreadError
from didread.errors import StoreError
from didread.store import accounts, memos, tenants
from didread.store.accounts import Answer, Hold
from didread.store.backends import schema
from didread.store.history import open_history
from didread.testing import BadWeb, case_named, fixed
from didread.testing.pages import LONG, SHORT
from didread.values.budget import Spend

pytestmark = pytest.mark.usefixtures("either_store")

ONE_CALL = {"account": Budget(calls=1)}


def sql(web, statement, *values):
    return web.store.run_blocking(lambda tx: tx.execute(statement, *values))


async def test_every_attempt_is_logged_and_only_one_counts(web):
    async with BadWeb() as site:
        task = web.task("t")
        for _ in range(2):
            await task.read(site.url(case_named("503-once")))
    assert [
        (a.provider, a.code, a.upstream_status, a.retryable, a.counted) for a in task.attempts
    ] == [
        ("http", "HTTP_503", 503, True, True),
        ("http", "", 200, False, False),
        ("cache", "", None, False, False),
    ]


async def test_replicas_share_a_tasks_cap_and_a_tenants(open_web, serve):
    site = await serve({"*": fixed(SHORT)})
    replicas = [open_web(timeout=30) for _ in range(3)]
    caps = {"budget": Budget(calls=4), "tenant": "a", "tenant_budget": Budget(calls=14)}
    tasks = [replicas[n % 3].task(f"t{n % 5}", **caps) for n in range(45)]
    results = await asyncio.gather(*(t.read(f"{site.origin}/{n}") for n, t in enumerate(tasks)))
    assert Counter(result.status for result in results) == {"ok": 14, "stop": 31}
    spent = [task.spent.calls for task in tasks[:5]]
    assert max(spent) <= 4 and sum(spent) == len(site.page_requests) == 14
    assert sum(len(task.ledger) for task in tasks[:5]) == 45


async def test_a_cap_that_one_replica_lowers_binds_the_others(open_web, serve):
    site = await serve({"*": fixed(SHORT)})
    running = open_web().task("t")
    await running.read(f"{site.origin}/1")
    assert open_web().task("t", budget=Budget(calls=1)).budget.calls == 1
    assert (await running.read(f"{site.origin}/2")).code == "BUDGET"


async def test_windows_from_two_replicas_add_up_to_the_page(open_web, serve):
    site = await serve({"/a": fixed(LONG)})
    first = await open_web().task("t").read(f"{site.origin}/a")
    other = open_web().task("t")
    assert next(iter(other.ledger)).unseen
    rest = await other.read(first.url, offset=first.next_offset, max_chars=10**7)
    assert (rest.status, len(site.page_requests)) == ("ok", 1)


async def test_a_refresh_reaches_every_replica(open_web, serve):
    site = await serve({"/a": fixed(SHORT)})
    one, other = open_web().task("t"), open_web().task("t")
    for task in (one, other):
        await task.read(f"{site.origin}/a")
    site.routes["/a"] = fixed(SHORT.replace(b"1874", b"1999"))
    await one.read(f"{site.origin}/a", refresh=True)
    assert "1999" in (await other.read(f"{site.origin}/a")).text
    assert len(site.page_requests) == 2


async def test_a_cool_down_reaches_every_replica(open_web, serve):
    site = await serve({"*": fixed(b"", 429, retry_after=600)})
    await open_web().task("t").read(f"{site.origin}/a")
    assert (await open_web().task("u").read(f"{site.origin}/b")).code == "HTTP_429"
    assert len(site.page_requests) == 1


async def test_tenants_share_no_ledger_and_no_page(web, serve):
    site = await serve({"/a": fixed(SHORT)})
    page = await web.task("t", tenant="a").read(f"{site.origin}/a")
    other = web.task("t", tenant="b")
    assert len(other.ledger) == other.spent.calls == 0
    assert (await other.read(page.url)).age is None


@pytest.mark.parametrize(
    "text", ["'); DROP TABLE tasks; --", "100% ? %s \\' $1 RETURNING", "灯台🗼"]
)
async def test_any_text_comes_back_as_it_went_in(web, text):
    name = (text * 200)[:200].strip()
    await web.task(name, prompt=text, tenant=text).read(text)
    task = web.task(name, tenant=text)
    assert (task.prompt, len(task.ledger), len(task.attempts)) == (text, 1, 1)


async def test_what_no_database_can_hold_is_replaced_in_place(web):
    await web.store.run(memos.put, "key", "a\x00b\ud800c", time.time() + 60, 10**6)
    assert await web.store.run(memos.changed, {"key": 0}) == [("key", "a\ufffdb\ufffdc")]


async def test_the_cache_stays_inside_its_room(web):
    for n in range(30):
        await web.store.run(memos.put, str(n), "x" * 100, time.time() + 60 + n, 1000)
    assert sql(web, "SELECT SUM(size), MIN(key) FROM memos") == [(1000, "20")]


async def test_a_killed_replicas_hold_is_let_go_after_a_grace(web, monkeypatch):
    async def reserve(name, seconds=60):
        return await web.store.run(accounts.reserve, ONE_CALL, Hold(name, Decimal(0), seconds))

    assert await reserve("killed", -1) is Answer.GRANTED
    monkeypatch.setattr(accounts, "_GRACE", 60)
    assert [await reserve("next") for _ in range(3)] == [Answer.WAIT] * 3
    sql(web, "UPDATE holds SET expires = 0")
    assert [await reserve("next") for _ in range(2)] == [Answer.WAIT, Answer.GRANTED]


async def test_a_killed_replicas_money_counts_as_spent_until_it_is_settled(web):
    run, caps = web.store.run, {"account": Budget(usd="0.01")}
    killed = Hold("killed", Decimal("0.01"), -1)
    await run(accounts.reserve, caps, killed)
    assert await run(accounts.reserve, caps, Hold("next", killed.price, 60)) is Answer.REFUSED
    assert await run(accounts.spent, "account") == Spend(1, killed.price)
    for _ in range(2):
        await run(accounts.settle, ["account"], killed, Spend(1, Decimal("0.004")))
    assert await run(accounts.spent, "account") == Spend(1, Decimal("0.004"))


async def test_a_transaction_whose_caller_has_left_does_not_commit(web):
    started, cancelled = threading.Event(), threading.Event()

    def work(tx):
        accounts.add(tx, "account", Spend(1))
        started.set()
        cancelled.wait()

    call = asyncio.create_task(web.store.run(work))
    await asyncio.to_thread(started.wait)
    call.cancel()
    await asyncio.wait([call])
    cancelled.set()
    web.store.close()
    assert (await web.store.run(accounts.spent, "account")).calls == 0


async def test_a_rate_is_shared_by_replicas(open_web):
    stores = [open_web().store for _ in range(3)]
    waits = await asyncio.gather(*(stores[n % 3].run(tenants.admit, "a", 3) for n in range(12)))
    assert waits.count(0) == 3 and all(0 <= wait <= 21 for wait in waits)
    assert await stores[0].run(tenants.admit, "b", 3) == 0


async def test_pruning_takes_only_what_is_old(web, serve):
    site = await serve({"*": fixed(LONG)})
    caps = {"tenant": "a", "tenant_budget": Budget(calls=2)}
    old, new = web.task("old", **caps), web.task("new", **caps)
    for task in (old, new):
        await task.read(f"{site.origin}/{task.name}")
    sql(web, "UPDATE tasks SET used = 0 WHERE name = 'old'")
    await web.store.run(accounts.add, accounts.daily("everyone", 0), Spend(1))
    with open_history() as history:
        assert history.prune(30) == 1
        assert (len(old.ledger), old.spent.calls, len(new.ledger)) == (0, 0, 1)
        assert history.prune(0) == 1
        assert len(sql(web, "SELECT id FROM accounts")) == 1, "today's account alone stays"
        assert (await old.read(f"{site.origin}/more")).code == "BUDGET"
        assert len(history.task("old", "a").ledger) == 1


async def test_replicas_that_start_together_migrate_once(open_web):
    replicas = [open_web() for _ in range(6)]
    await asyncio.gather(*(web.store.run(accounts.spent, "account") for web in replicas))
    assert sql(replicas[0], "SELECT COUNT(*) FROM schema_steps") == [(len(schema.steps()),)]


async def test_a_store_takes_new_steps_whole_or_not_at_all(open_web, monkeypatch):
    first, steps = open_web(), schema.steps()
    assert first.task("t", prompt="kept").prompt == "kept"
    step = "ALTER TABLE tasks ADD COLUMN note TEXT;\n"
    monkeypatch.setattr(schema, "steps", lambda: [*steps, step + "NOT SQL;\n"])
    with pytest.raises(StoreError):
        sql(open_web(), "SELECT 1")
    monkeypatch.setattr(schema, "steps", lambda: [*steps, step])
    assert sql(open_web(), "SELECT prompt, note FROM tasks") == [("kept", None)]


async def test_a_store_from_a_newer_release_is_refused_untouched(open_web):
    web = open_web()
    sql(web, "INSERT INTO schema_steps VALUES (999)")
    with pytest.raises(DidreadError, match="newer"):
        _ = open_web().task("t").spent
    assert sql(web, "SELECT * FROM tasks") == []
