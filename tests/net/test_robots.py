import asyncio

import pytest

from didread.testing import fixed, redirect
from didread.testing.pages import SHORT

RULES = b"User-agent: *\nDisallow: /\n\nUser-agent: didread\nDisallow: /in\nAllow: /in/open$\n"


async def test_the_longest_rule_of_our_group_decides_on_every_hop(web, serve):
    routes = {"/robots.txt": redirect("/rules"), "/rules": fixed(b"\xef\xbb\xbf" + RULES)}
    site = await serve(routes | {"/hop": redirect("/in/x"), "*": fixed(SHORT)})
    task = web.task()
    paths = ("/a", "/in/open", "/in/x", "/hop")
    results = await asyncio.gather(*(task.read(site.origin + path) for path in paths))
    assert [result.code for result in results] == [None, None, "ROBOTS", "ROBOTS"]
    assert [x.path for x in site.requests].count("/robots.txt") == 1
    assert "/in/x" not in [x.path for x in site.requests]


@pytest.mark.parametrize(("status", "outcome"), [(403, "ok"), (429, "ok"), (503, "retry_later")])
async def test_missing_rules_allow_and_unreachable_ones_forbid(status, outcome, web, serve):
    site = await serve({"/robots.txt": fixed(RULES, status), "*": fixed(SHORT)})
    task = web.task()
    assert (await task.read(f"{site.origin}/in/x")).status == outcome
    assert len(site.page_requests) == task.spent.calls == (outcome == "ok")


async def test_a_pause_that_comes_with_robots_txt_is_kept(web, serve):
    site = await serve({"/robots.txt": fixed(b"", 429, retry_after="120"), "*": fixed(SHORT)})
    result = await web.task().read(f"{site.origin}/a")
    assert (result.code, result.retry_after, site.page_requests) == ("HTTP_429", 120, [])
