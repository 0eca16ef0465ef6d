import asyncio
import contextlib
import os
import sqlite3
import stat
import sys
import time

import pytest

from didread import Budget
from didread.store.backends.sqlite import SqliteDatabase
from didread.testing import fixed
from didread.testing.pages import LONG, SHORT


async def test_state_is_private_and_holds_no_secret(open_web, serve):
    site = await serve({"/a": fixed(SHORT)})
    web = open_web(headers={"127.0.0.1": {"X-Key": "header-secret"}})
    url = f"http://me:password-secret@127.0.0.1:{site.port}/a?access_token=query-secret"
    task = web.task("t", prompt=f"Read {url}")
    page = await task.read(url)
    await task.read(url.replace("/a?", "/gone?"))
    assert (await task.check(f"See {page.url}. I could not read the other page.")).ok
    folder = web.settings.state_folder
    for path in (folder, *folder.iterdir()):
        assert os.name == "nt" or not stat.S_IMODE(path.stat().st_mode) & 0o077
        assert path.is_dir() or b"-secret" not in path.read_bytes()


async def test_an_unnamed_task_writes_nothing(web, serve):
    site = await serve({"/a": fixed(SHORT)})
    await web.task().read(f"{site.origin}/a")
    assert not web.settings.state_folder.exists()


async def test_nothing_is_fetched_when_the_store_cannot_be_written(open_web, serve, tmp_path):
    (tmp_path / "file").touch()
    site = await serve({"/a": fixed(SHORT)})
    result = await open_web(home=tmp_path / "file" / "x").task("t").read(f"{site.origin}/a")
    assert (result.code, site.requests) == ("STORE_DOWN", [])


async def test_a_file_that_another_process_holds_fails_a_call_and_not_the_next(open_web, serve):
    site = await serve({"*": fixed(SHORT)})
    web = open_web(timeout=1)
    task = web.task("t", budget=Budget(calls=1))
    assert task.spent.calls == 0
    with contextlib.closing(sqlite3.connect(web.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert (await task.read(f"{site.origin}/a")).code == "STORE_DOWN"
    assert not site.requests
    assert (await open_web().task("t").read(f"{site.origin}/a")).status == "ok"


async def test_a_long_queue_that_moves_is_no_outage(tmp_path):
    with contextlib.closing(SqliteDatabase(tmp_path / "store.db", timeout=2)) as store:
        done = await asyncio.gather(*(store.run(lambda tx: time.sleep(0.05)) for _ in range(50)))
    assert len(done) == 50


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
async def test_a_full_disk_gives_a_clear_error_and_a_store_that_still_opens(web, serve):
    site = await serve({"*": fixed(LONG)})
    script = f"""
import didread, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))
with didread.BlockingWeb(allow_hosts=["127.0.0.1"], render=False) as web:
    for n in range(20):
        print(web.task("t").read(f"{site.origin}/{{n}}").code)"""
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", script, stdout=-1, stderr=-1)
    out, errors = await child.communicate()
    codes = out.decode().split()
    assert set(codes) == {"TRUNCATED", "STORE_DOWN"}
    assert b"disk is full" in errors and b"Traceback" not in errors
    task = web.task("t")
    assert len(task.ledger) == codes.count("TRUNCATED")
    assert web.store.run_blocking(lambda tx: tx.execute("PRAGMA integrity_check")) == [("ok",)]
    assert (await task.read(f"{site.origin}/more")).status == "partial"
