"""What only a server can do to us: go away, freeze, and have a password."""

import asyncio
import os
import threading
import traceback

import pytest

from didread import Budget, DidreadError
from didread.errors import StoreError
from didread.store import accounts
from didread.store.history import open_history
from didread.testing import fixed
from didread.testing.pages import SHORT
from tests.postgres import PASSWORD

pytestmark = pytest.mark.usefixtures("postgres")


def held_page():
    """A handler that answers when told to, and the events for its arrival and its release."""
    arrived, release = asyncio.Event(), asyncio.Event()

    async def handler(x):
        arrived.set()
        await release.wait()
        await x.send(SHORT)

    return handler, arrived, release


async def test_a_task_with_no_name_lives_there_too(open_web, serve):
    site = await serve({"*": fixed(SHORT)})
    tasks = [open_web().task() for _ in range(2)]
    for task in tasks:
        await task.read(f"{site.origin}/a")
    assert [(task.name, len(task.ledger)) for task in tasks] == [(None, 1)] * 2
    with open_history() as history:
        whole, *_ = history.summary()
    assert (whole.attempts, whole.calls, len(site.page_requests)) == (2, 1, 1)


async def test_while_it_is_down_nothing_is_fetched_or_shown(postgres, web, serve, caplog):
    site = await serve({"*": fixed(SHORT)})
    task = web.task("t")
    await task.read(f"{site.origin}/cached")
    with postgres.down():
        results = [await task.read(site.origin + path) for path in ("/cached", "/new")]
        results.append(await task.search("lighthouses"))
    assert {(r.code, r.status, r.text) for r in results} == {("STORE_DOWN", "retry_later", "")}
    assert len(site.page_requests) == len(task.ledger) == 1
    assert "PostgreSQL" in caplog.text and PASSWORD not in caplog.text
    assert (await task.read(f"{site.origin}/new")).status == "ok"


async def test_a_restart_between_calls_fails_none(postgres, web, serve):
    site = await serve({"*": fixed(SHORT)})
    for round_ in range(2):
        with postgres.down():
            pass
        reads = (web.task("t").read(f"{site.origin}/{round_}/{n}") for n in range(10))
        assert {page.status for page in await asyncio.gather(*reads)} == {"ok"}


async def test_a_call_that_outlives_the_store_is_still_charged(postgres, open_web, serve):
    handler, arrived, release = held_page()
    site = await serve({"/held": handler, "*": fixed(SHORT)})
    task = open_web().task("t", budget=Budget(calls=1))
    read = asyncio.create_task(task.read(f"{site.origin}/held"))
    await arrived.wait()
    postgres.sql("UPDATE didread.holds SET expires = 0")  # as after a long outage
    with postgres.down():
        release.set()
        assert (await read).code == "STORE_DOWN"
    assert (await open_web().task("t").read(f"{site.origin}/b")).code == "BUDGET"
    assert (task.spent.calls, len(site.page_requests)) == (1, 1)
    assert [entry.code for entry in task.ledger] == ["BUDGET"]


async def test_an_outage_does_not_mask_a_cancellation(postgres, web, serve):
    handler, arrived, _ = held_page()
    site = await serve({"/held": handler, "*": fixed(SHORT)})
    task = web.task("t", budget=Budget(calls=1))
    read = asyncio.create_task(task.read(f"{site.origin}/held"))
    await arrived.wait()
    with postgres.down():
        read.cancel()
        with pytest.raises(asyncio.CancelledError):
            await read
    assert (await task.read(f"{site.origin}/b")).status == "ok"


@pytest.mark.skipif(os.name != "posix", reason="it stops processes with a signal")
async def test_a_frozen_server_fails_calls_and_holds_no_thread(postgres, open_web, serve):
    site = await serve({"*": fixed(SHORT)})
    web = open_web(timeout=1)
    task = web.task("t")
    assert task.spent.calls == 0
    with postgres.frozen():
        results = await asyncio.gather(*(task.read(f"{site.origin}/{n}") for n in range(30)))
        await asyncio.to_thread(web.store.close)  # which waits for every thread
    assert ({r.code for r in results}, site.requests) == ({"STORE_DOWN"}, [])
    assert len(task.ledger) == 0


async def test_a_frozen_replica_loses_its_locks(postgres):
    from didread.store.backends.postgres import PostgresDatabase

    frozen, other = PostgresDatabase(postgres.url, 2), PostgresDatabase(postgres.url)
    await other.run(accounts.spent, "account")
    locked, thawed = threading.Event(), threading.Event()

    def lock(tx):
        tx.lock("account")
        accounts.spent(tx, "account")

    def freeze(tx):
        lock(tx)
        locked.set()
        thawed.wait(30)

    stuck = asyncio.create_task(frozen.run(freeze))
    assert await asyncio.to_thread(locked.wait, 30)
    await other.run(lock)
    thawed.set()
    with pytest.raises(StoreError):
        await stuck
    for store in (frozen, other):
        store.close()


@pytest.mark.parametrize("password", ["wrong-secret", "a@b-secret", "a/b-secret", "a%zz-secret"])
async def test_no_message_holds_the_password(postgres, open_web, password):
    with pytest.raises(DidreadError, match="password") as caught:
        _ = open_web(store=postgres.url.replace(PASSWORD, password)).task("t").spent
    assert "-secret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("scheme", ["postgres", " postgresql+psycopg"])
async def test_other_spellings_of_the_url_work(postgres, open_web, scheme):
    url = postgres.url.replace("postgresql", scheme) + "\n"
    assert open_web(store=url).task("t").spent.calls == 0


async def test_the_databases_own_tables_are_left_alone(postgres, web):
    postgres.sql("CREATE TABLE IF NOT EXISTS public.tasks (theirs TEXT)")
    assert web.task("t").spent.calls == 0
    assert postgres.sql("SELECT * FROM public.tasks") == []
    assert not web.settings.state_folder.exists()
