import secrets
import time

import pytest

from didread.testing import fixed
from didread.testing.pages import page, prose


@pytest.mark.parametrize("name", [None, "named"])
async def test_a_sites_pause_outlasts_a_full_cache(either_store, open_web, serve, name):
    busy = await serve({"*": fixed(b"Slow down.", 429, retry_after="600")})
    other = await serve({"*": fixed(page("Log", prose(100)))})
    task = open_web(cache_chars=20_000).task(name)
    assert (await task.read(f"{busy.origin}/first")).code == "HTTP_429"
    for number in range(8):
        assert not (await task.read(f"{other.origin}/{number}")).is_error
    assert (await task.read(f"{busy.origin}/second")).code == "HTTP_429"
    assert len(busy.page_requests) == 1


@pytest.mark.parametrize("name", [None, "named"])
async def test_one_busy_page_does_not_close_its_site(either_store, open_web, serve, name):
    down = fixed(b"", 503, retry_after="86400")
    site = await serve({"/fine": fixed(page("Log", prose(9))), "*": down})
    web = open_web()

    async def read(path):
        return await web.task(name, tenant=secrets.token_hex(4)).read(site.origin + path)

    assert (await read("/a")).code == (await read("/b")).code == "HTTP_503"
    again = await read("/a")
    assert (again.code, len(site.page_requests)) == ("HTTP_503", 2)
    assert 3500 < again.retry_after <= 3600
    assert (await read("/fine")).status == "ok"
    await read("/c")  # the third that agrees
    closed = await read("/fine")
    assert (closed.code, len(site.page_requests)) == ("HTTP_503", 4)
    assert closed.retry_after <= 3600


async def test_a_rate_limit_closes_a_site_for_an_hour_at_most(web, serve, monkeypatch):
    site = await serve({"/a": fixed(b"", 429, retry_after="86400")})
    await web.task().read(f"{site.origin}/a")
    assert (await web.task().read(f"{site.origin}/b")).code == "HTTP_429"
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3601)
    assert (await web.task().read(f"{site.origin}/b")).code == "HTTP_404"
