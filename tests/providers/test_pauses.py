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
