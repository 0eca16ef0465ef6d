import os
import sqlite3
import stat

import pytest

from didread import DidreadError
from didread.history import open_history
from didread.testing import BadWeb, case_named, fixed
from didread.testing.pages import LONG, SHORT


async def test_every_attempt_is_logged_and_only_one_counts(web):
    async with BadWeb() as site:
        task = web.task("t")
        await task.read(site.url(case_named("503-once")))
    facts = [(a.provider, a.code, a.upstream_status, a.retryable, a.counted) for a in task.attempts]
    assert facts == [("http", "HTTP_503", 503, True, True), ("http", "", 200, False, False)]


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


async def test_pruning_takes_only_old_tasks(web, serve):
    site = await serve({"/a": fixed(LONG)})
    for name in ("old", "new"):
        await web.task(name).read(f"{site.origin}/a")
    web.store.run_blocking(lambda tx: tx.execute("UPDATE tasks SET used = 0 WHERE name = 'old'"))
    with open_history() as history:
        assert history.prune(30) == 1
        assert len(history.task("new").ledger) == 1
    assert len(web.task("old").ledger) == web.task("old").spent.calls == 0


async def test_a_store_from_a_newer_release_is_refused(open_web):
    web = open_web()
    web.store.run_blocking(lambda tx: tx.execute("INSERT INTO schema_steps VALUES (999)"))
    with pytest.raises(DidreadError, match="newer"):
        _ = open_web().task("t").spent
    assert sqlite3.connect(web.store.path).execute("SELECT * FROM tasks").fetchall() == []
