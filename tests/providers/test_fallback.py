import asyncio
import json
import time

import pytest

from didread import Budget
from didread.net.transport import system_dialer
from didread.testing import fixed
from didread.testing.search import json_reply
from tests.providers.texts import API_KEY, ARTICLE, URL, scraped

PAGE = fixed(f"<title>The light</title><main><p>{ARTICLE}</p></main>".encode())
CHALLENGE = fixed(b"<title>Just a moment...</title>", 403, cf_mitigated="challenge")
SHELL = fixed(b'<title>App</title><div id="root"></div><script src="/app.js"></script>')
DOWN = json_reply({"error": "down"}, 503)


def silence(x):
    return asyncio.sleep(60)


@pytest.fixture
def chained(open_web):
    """A `Web` to which every name looks public, though each connection goes to loopback."""

    async def resolve(host):
        return ["93.184.215.14"]

    def open_(readers, server, **settings):
        return open_web(
            readers=readers,
            providers={"firecrawl": {"url": server.origin, "api_key": API_KEY}},
            resolver=resolve,
            dialer=lambda host, port: system_dialer("127.0.0.1", port),
            **settings,
        )

    return open_


def public(site, path="/page"):
    return f"http://harbour.test:{site.port}{path}"


@pytest.mark.parametrize("first", [CHALLENGE, SHELL, fixed(b"", 403), silence])
async def test_the_next_reader_is_tried_when_it_could_help(serve, service, chained, first):
    site, remote = await serve({"/page": first}), await service(scraped())
    page = await chained(["http", "firecrawl"], remote, timeout=4).task().read(public(site))
    assert (page.status, page.text, len(remote.requests)) == ("ok", ARTICLE, 1)


@pytest.mark.parametrize(
    ("routes", "code"),
    [
        ({"/page": PAGE}, None),
        ({}, "HTTP_404"),
        ({"/page": fixed(b"", 401)}, "HTTP_401"),
        ({"/robots.txt": fixed(b"User-agent: *\nDisallow: /", kind="text/plain")}, "ROBOTS"),
    ],
)
async def test_and_not_otherwise(serve, service, chained, routes, code):
    site, remote = await serve(routes), await service(scraped())
    assert (await chained(["http", "firecrawl"], remote).task().read(public(site))).code == code
    assert not remote.requests


@pytest.mark.parametrize(
    ("readers", "page", "code"),
    [(["http", "firecrawl"], CHALLENGE, "BOT_WALL"), (["firecrawl", "http"], PAGE, None)],
)
async def test_a_private_page_stays_with_our_own_reader(
    serve, service, chained, readers, page, code
):
    site, remote = await serve({"/page": page}), await service(scraped())
    assert (await chained(readers, remote).task().read(f"{site.origin}/page")).code == code
    assert not remote.requests


@pytest.mark.parametrize("first", [DOWN, silence])
async def test_our_own_reader_can_come_second(serve, service, chained, first):
    site, remote = await serve({"/page": PAGE}), await service(first)
    page = await chained(["firecrawl", "http"], remote, timeout=4).task().read(public(site))
    assert page.status == "ok"


async def test_a_broken_fallback_does_not_hide_what_the_site_did(serve, service, chained):
    site, remote = await serve({"/page": CHALLENGE}), await service(DOWN)
    assert (
        await chained(["http", "firecrawl"], remote).task().read(public(site))
    ).code == "BOT_WALL"


async def test_one_budget_covers_the_chain(serve, service, chained):
    site, remote = await serve({"/page": CHALLENGE}), await service(scraped())
    task = chained(["http", "firecrawl"], remote).task(budget=Budget(calls=1))
    assert ((await task.read(public(site))).code, remote.requests) == ("BUDGET", [])


@pytest.mark.parametrize("name", [None, "shared"])
async def test_a_provider_that_keeps_failing_is_rested(service, through, monkeypatch, name):
    remote = await service(*[json_reply({}, 401)] * 5, scraped())
    web = through("firecrawl", remote)
    for n in range(9):
        reader = through("firecrawl", remote) if name else web  # as if in another process
        assert (await reader.task(name).read(f"{URL}/{n}")).code == "PROVIDER_ERROR"
    assert len(remote.requests) == 5
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 31)
    assert (await web.task(name).read(URL)).status == "ok"


async def test_missing_pages_are_not_the_providers_fault(service, through):
    remote = await service(scraped(statusCode=404))
    task = through("firecrawl", remote).task()
    for n in range(8):
        await task.read(f"{URL}/{n}")
    assert len(remote.requests) == 8


async def test_a_long_retry_after_holds_for_every_call(service, through):
    remote = await service(json_reply({}, 429, retry_after=120))
    task = through("firecrawl", remote).task()
    results = [await task.read(f"{URL}/{n}") for n in range(2)]
    assert [(r.code, r.retry_after > 60) for r in results] == [("PROVIDER_DOWN", True)] * 2
    assert len(remote.requests) == 1


async def test_a_host_that_was_found_on_a_private_range_stays_here(serve, service, open_web):
    async def resolve(host):
        return ["127.0.0.1"]

    site, remote = await serve({"/page": fixed(b"", 403)}), await service(scraped())
    web = open_web(
        readers=["http", "firecrawl"],
        providers={"firecrawl": {"url": remote.origin}},
        allow_ranges=["127.0.0.0/8"],
        resolver=resolve,
    )
    assert ((await web.task().read(public(site))).code, remote.requests) == ("HTTP_403", [])


async def test_hits_that_are_of_no_use_fall_back_to_the_next_searcher(service, open_web):
    broken, sound = (
        await service({"results": [{"url": ""}]}),
        await service({"results": [{"url": URL}]}),
    )
    providers = {"searxng": {"url": broken.origin}, "tavily": {"url": sound.origin}}
    web = open_web(searchers=["searxng", "tavily"], providers=providers)
    assert [hit.url for hit in (await web.task().search("light")).hits] == [URL]


async def test_firecrawl_may_not_choose_a_dearer_proxy_than_was_reserved(service, through):
    remote = await service(scraped())
    await through("firecrawl", remote).task().read(URL)
    assert json.loads(remote.requests[0].body)["proxy"] == "basic"
