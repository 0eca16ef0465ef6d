import asyncio

import pytest

from didread.net.robots import parse_rules, product_token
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


@pytest.mark.parametrize(
    "agent",
    [
        "HarbourBot",
        "HarbourBot/1.0 python/3.11",
        "Mozilla/5.0 (compatible; HarbourBot/1.0; +https://harbour.test/bot)",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; HarbourBot) Chrome/1.0",
        "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 Chrome/120.0 Safari/537.36 HarbourBot/2",
    ],
)
def test_the_token_is_the_bots_own_name(agent):
    assert product_token(agent) == "HarbourBot"


@pytest.mark.parametrize(
    ("group", "is_ours"),
    [
        *(("User-agent: DidRead/1.0 # us", True), ("useragent didread", True)),
        *(("User-agent: a\nUser agent: *", True), ("User-agent: did", False)),
        ("User-agent: us", False),
    ],
)
def test_a_group_is_ours_by_our_whole_token(group, is_ours):
    rules = parse_rules(f"{group}\nDisallow: /a", "didread")
    assert rules.can_fetch("https://h.test/a", "us") is not is_ours


async def test_many_agents_with_many_rules_are_read_in_time(web, serve):
    agents = "".join(f"User-agent: a{n}\n" for n in range(12_000))
    rules = "".join(f"Disallow: /*{n}x\n" for n in range(12_000))
    file = f"{agents}User-agent: *\n{rules}".encode()
    site = await serve({"/robots.txt": fixed(file), "*": fixed(SHORT)})
    assert (await web.task().read(f"{site.origin}/11999x")).code == "ROBOTS"
    assert (await web.task().read(f"{site.origin}/open")).status == "ok"
