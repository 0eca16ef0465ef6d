import asyncio
import contextlib
import subprocess
import sys

import psutil
import pytest

from didread.config.settings import Settings
from didread.net.browser import chromium
from didread.testing.pages import FACT
from tests.net.browser.pages import hang, shell

APP = shell("show(story)")


def family(pid=None):
    """The live processes of Playwright and the browser beneath a process."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "run-driver" in process.cmdline():
                found += [process, *process.children(recursive=True)]
    return alive(found)


def alive(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


async def test_it_starts_on_need_stays_warm_and_closes_when_idle(own_lab):
    site = await own_lab.serve({"*": APP})
    task = own_lab.open_web(browser_idle=2).task()
    await task.read(site.origin, render=False)
    assert not family()
    await task.read(f"{site.origin}/1")
    started = family()
    await task.read(f"{site.origin}/2")
    assert family()[:2] == started[:2]
    await own_lab.until(lambda: not alive(started))


async def test_open_pages_are_bounded_and_closing_leaves_nothing(own_lab):
    rendering, most = set(), []

    async def data(x):
        rendering.add(x.target)
        await asyncio.sleep(1)
        most.append(len(rendering))
        rendering.remove(x.target)
        await x.send(b"ready")

    page = shell("fetch('/data?' + location.pathname).then(() => show(story))")
    site = await own_lab.serve(
        {"*": page, "/data": data, "/waits": shell("fetch('/hang')"), "/hang": hang}
    )
    web = own_lab.open_web(browser_pages=2)
    task = web.task()
    results = await asyncio.gather(*(task.read(f"{site.origin}/{n}") for n in range(5)))
    assert [result.status for result in results] == ["ok"] * 5
    assert max(most) <= 2
    started = family()
    unfinished = asyncio.create_task(task.read(f"{site.origin}/waits"))
    await own_lab.until(lambda: site.requests[-1].path == "/hang")
    await web.aclose()
    assert (await unfinished).is_error
    assert not family()
    await own_lab.until(lambda: not alive(started))


@pytest.mark.parametrize("victim", [0, 1], ids=["driver", "browser"])
async def test_a_render_survives_a_crash(own_lab, victim):
    killed = []

    async def data(x):
        if killed:
            return await x.send(b"ready")
        killed.extend(family())
        killed[victim].kill()
        return await hang(x)

    site = await own_lab.serve({"*": shell("fetch('/d').then(() => show(story))"), "/d": data})
    task = own_lab.open_web(timeout=40).task()
    result = await task.read(site.origin)
    assert (FACT in result.text, task.spent.calls) == (True, 2)
    await own_lab.until(lambda: not alive(killed))


async def test_no_browser_outlives_a_killed_owner(own_lab):
    site = await own_lab.serve({"*": shell("fetch('/hang')"), "/hang": hang})
    command = ["-m", "didread", "read", site.origin, "--allow-host=127.0.0.1", "--timeout=60"]
    with subprocess.Popen([sys.executable, *command]) as owner:
        try:
            await own_lab.until(lambda: "/hang" in [x.path for x in site.requests])
            started = family(owner.pid)
        finally:
            owner.kill()
    assert len(started) > 2
    await own_lab.until(lambda: not alive(started))


async def test_with_no_browser_the_operator_is_told_once(open_web, serve, caplog, tmp_path):
    site = await serve({"*": APP})
    task = open_web(render=True, browser=tmp_path / "chromium").task()
    results = [await task.read(f"{site.origin}/1"), await task.read(site.origin, render=True)]
    assert ([result.code for result in results], task.spent.calls) == (["NEEDS_JS"] * 2, 2)
    assert "chromium" not in results[0].for_model()
    (record,) = caplog.records
    assert str(tmp_path / "chromium") in record.message


async def test_a_browser_that_does_not_start_leaves_the_http_read(own_lab, caplog):
    site = await own_lab.serve({"*": APP})
    task = own_lab.open_web(browser=sys.executable).task()
    assert ((await task.read(site.origin)).code, task.spent.calls) == ("NEEDS_JS", 1)
    assert "did not start" in caplog.text
    assert not family()


def test_a_browser_is_found_on_the_path_or_by_the_setting(tmp_path, monkeypatch):
    suffix = ".exe" if sys.platform == "win32" else ""
    edge, other = tmp_path / f"microsoft-edge{suffix}", tmp_path / f"other{suffix}"
    edge.touch(0o755), other.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert chromium.find(Settings.load()) == edge
    assert chromium.find(Settings.load(browser=other)) == other
    assert chromium.find(Settings.load(browser=tmp_path / "missing")) is None


def test_playwright_is_not_loaded_until_a_page_needs_it():
    script = "import sys, didread; didread.Web(); sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
