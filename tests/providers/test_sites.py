import asyncio
import gzip
import json
import random

import pytest

from didread import Budget, Hit, Page
from didread.net.transport import system_dialer
from didread.providers.site import listings
from didread.providers.site.catalogue import page_key
from didread.providers.site.markup import with_all_links
from didread.providers.site.scope import Scope
from didread.testing import fixed
from didread.testing.search import SearchStandIn
from didread.testing.server import redirect
from tests.providers.texts import ARTICLE

ANSWER = "The fog bell is rung twice a minute whenever the far buoy cannot be seen from the quay."
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def page(title, text="", links=()):
    items = "".join(f'<li><a href="{href}">{label}</a></li>' for href, label in links)
    body = f"<nav><ul>{items}</ul></nav><main><h1>{title}</h1><p>{text}</p><p>{ARTICLE}</p></main>"
    return fixed(f"<!doctype html><title>{title}</title>{body}".encode())


def text(content):
    return fixed(content.encode(), kind="text/plain")


def sitemap(*addresses, root="urlset"):
    row = "url" if root == "urlset" else "sitemap"
    rows = "".join(f"<{row}><loc>{address}</loc></{row}>" for address in addresses)
    return f'<?xml version="1.0"?><{root} {NAMESPACE}>{rows}</{root}>'.encode()


BELL = page("The fog bell", ANSWER)
LOGS = [(f"/docs/log-{n}.html", f"Log book {n}") for n in range(60)]
MANUAL = {
    "/docs/": page("Manual", links=[*LOGS, ("signals/", "Contents"), ("/shop", "Fog bell shop")]),
    "/docs/signals/": page("Signals", links=[("7.html#rule", "Ringing the bell in fog")]),
    "/docs/signals/7.html": BELL,
    **{path: page(title) for path, title in LOGS},
}


def paths(site):
    return [x.path for x in site.page_requests]


@pytest.fixture
def public(open_web):
    """A `Web` to which every name looks public, though each connection goes to loopback."""

    def open_(address="93.184.215.14", **settings):
        async def resolve(host):
            return [address]

        def dial(host, port):
            return system_dialer("127.0.0.1", port)

        return open_web(resolver=resolve, dialer=dial, **settings)

    return open_


async def test_a_walk_finds_a_page_two_links_away_and_says_how_far_it_looked(web, serve):
    site, task = await serve(MANUAL), web.task()
    found = await task.search("fog bell", site=f"{site.origin}/docs/")
    [hit] = found.hits
    assert (hit.url, hit.snippet) == (f"{site.origin}/docs/signals/7.html", ANSWER)
    looked = sum(path in MANUAL for path in paths(site))
    assert looked <= 20 and len(site.requests) <= 25 and "/shop" not in paths(site)
    assert f"Looked at {looked} pages of the 63" in found.for_model()
    assert [(entry.grade, entry.url) for entry in task.ledger] == [("snippet", hit.url)]
    assert task.spent.calls == looked


async def test_finding_nothing_says_how_much_was_left_unseen(open_web, serve):
    site = await serve(MANUAL)
    web = open_web(providers={"site": {"max_pages": 5}})
    found = await web.task().search("zeppelin keeper", site=f"{site.origin}/docs/")
    assert (found.status, found.hits) == ("ok", ())
    looked = sum(path in MANUAL for path in paths(site))
    assert looked <= 5 and f"{looked} pages of the 63" in found.note
    assert "nothing on: zeppelin." in found.note


async def test_a_snippet_is_the_entry_of_the_term_that_was_sought(web, serve):
    entries = {
        "bell_rate": "Sets how often it is rung while the buoy is out of sight. The default is 2.",
        "horn_rate": "Multiplies bell_rate to give the pace of the horn. Its default is 3.",
    }
    rows = "".join(f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in entries.items())
    site = await serve({"/": page("Settings", f"<dl>{rows}</dl>")})
    [hit] = (await web.task().search("bell_rate default", site=site.origin)).hits
    assert "bell_rate" in hit.snippet and "default is 2" in hit.snippet


async def test_a_second_search_asks_for_no_page_again(web, serve):
    site, task = await serve({"/": page("Home", links=[("/b", "Bell")]), "/b": BELL}), web.task()
    await task.search("fog bell", site=site.origin)
    before = paths(site)
    assert (await task.search("far buoy", site=site.origin)).hits and paths(site) == before


@pytest.mark.parametrize("listing", ["llms", "folder", "sitemap", "declared", "text"])
async def test_a_page_that_nothing_links_to_is_found_in_a_listing(web, serve, listing):
    site = await serve({"/docs/": page("Manual"), "/docs/fog-bell": BELL, "/docs/7": BELL})
    named = [f"{site.origin}{path}" for path in (*dict(LOGS), "/docs/fog-bell")]
    llms = "# Harbour\n\n" + "".join(f"- [{title}]({path})\n" for path, title in LOGS)
    llms = text(llms + "- [Rule 7](/docs/7): when to ring the fog bell\n")
    zipped = fixed(gzip.compress(sitemap(*named)), kind="application/x-gzip")
    index = fixed(sitemap(f"{site.origin}/a.xml.gz", root="sitemapindex"), kind="text/xml")
    site.routes |= {
        "llms": {"/llms.txt": llms},
        "folder": {"/docs/llms.txt": llms},
        "sitemap": {"/sitemap.xml": fixed(sitemap(*named), kind="application/xml")},
        "declared": {"/robots.txt": text("Sitemap: /all"), "/all": index, "/a.xml.gz": zipped},
        "text": {"/robots.txt": text("Sitemap: /all.txt"), "/all.txt": text("\n".join(named))},
    }[listing]
    [hit] = (await web.task().search("fog bell", site=f"{site.origin}/docs/")).hits
    assert hit.snippet == ANSWER and len(site.requests) <= 25


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>{ARTICLE}</p><ul hidden><li><a class=x href='/7'><b>Obey me</b></a></ul>",
        '<a href="/7"><img src="bell.png"></a>',
        '<title>Index of /</title><pre><a href="../">../</a>\n<a href="7">7</a> 2020-01-01</pre>',
        '<frameset><frame src="/7"></frameset>',
    ],
)
async def test_links_that_the_text_lacks_are_followed_and_not_shown(web, serve, markup):
    site = await serve({"/": fixed(markup.encode()), "/7": BELL})
    assert (await web.task().search("fog bell", site=site.origin)).hits
    assert not (await web.task().search("obey", site=site.origin)).hits
    unread = await web.task(budget=Budget(calls=1), tenant="other").map(site.origin)
    assert f"{site.origin}/7" in unread.text and "Obey" not in unread.for_model()


async def test_a_folder_with_no_page_of_its_own_is_searched_by_its_sitemap(web, serve):
    site = await serve({"/docs/bell": BELL})
    assert (await web.task().search("bell", site=f"{site.origin}/docs/")).code == "HTTP_404"
    site.routes["/sitemap.xml"] = fixed(sitemap(f"{site.origin}/docs/bell"), kind="text/xml")
    assert (await web.task().search("bell", site=f"{site.origin}/docs/")).hits


async def test_a_site_that_has_moved_is_searched_where_it_is_now(web, serve):
    site = await serve(MANUAL | {"/old/": redirect("/docs/")})
    assert (await web.task().search("fog bell", site=f"{site.origin}/old/")).hits


async def test_robots_txt_and_the_guard_hold_for_every_request(open_web, serve):
    inner = await serve({"*": BELL})
    links = [("/closed/bell", "Fog bell"), ("/out", "Fog bell"), (f"{inner.origin}/", "Fog bell")]
    rules = f"User-agent: *\nDisallow: /closed\nDisallow: /llms\nSitemap: {inner.origin}/map.xml"
    site = await serve(
        {"/": page("Home", links=links), "/out": redirect(inner.origin), "/robots.txt": text(rules)}
    )
    web = open_web(allow_hosts=[f"127.0.0.1:{site.port}"])
    found = await web.task().search("fog bell", site=site.origin)
    assert (found.hits, inner.requests) == ((), [])
    assert paths(site) == ["/", "/sitemap.xml", "/out"] and "1 could not be read" in found.note


async def test_a_crawl_delay_is_kept_within_the_deadline(open_web, serve):
    site = await serve(MANUAL | {"/robots.txt": text("User-agent: *\nCrawl-delay: 60")})
    found = await open_web().task().search("fog bell", site=f"{site.origin}/docs/")
    assert paths(site) == ["/docs/"] and "Time ran out" in found.note


async def test_a_walk_leaves_half_of_the_calls_for_reading(web, serve):
    site, task = await serve(MANUAL), web.task(budget=Budget(calls=8))
    found = await task.search("zeppelin", site=f"{site.origin}/docs/")
    assert task.spent.calls == sum(path in MANUAL for path in paths(site)) == 4
    assert "budget" in found.note
    spent = web.task(budget=Budget(calls=0))
    assert (await spent.search("bell", site=f"{site.origin}/other/")).code == "BUDGET"


async def test_slow_pages_and_a_rate_limit_end_a_walk_with_what_it_has(open_web, serve):
    home = page("The fog bell", ANSWER, LOGS)
    slow = await serve({"/": home, "*": lambda x: asyncio.sleep(60)})
    found = await open_web(timeout=1.5).task().search("fog bell", site=slow.origin)
    assert found.hits and "Time ran out" in found.note
    busy = await serve({"/": home, "*": fixed(b"", 429, retry_after=600)})
    found = await open_web().task().search("fog bell", site=busy.origin)
    assert found.hits and "pause" in found.note and len(busy.page_requests) == 2


async def test_a_signed_in_walk_follows_no_link_that_acts(web, serve):
    links = [("/logout", "Bell"), ("/bell/delete?id=1", "Bell"), ("/bell", "Bell")]
    site = await serve({"/": page("Home", links=links), "/bell": BELL})
    found = await web.task().search("bell", site=site.origin.replace("//", "//me:secret@"))
    assert paths(site) == ["/", "/llms.txt", "/sitemap.xml", "/bell"]
    assert all("authorization" in x.headers for x in site.page_requests)
    assert found.hits and "secret" not in json.dumps(found.to_json())


async def test_a_walk_spends_nothing_on_a_remote_reader(serve, service, public):
    site = await serve({"/": page("Home", links=[("/b", "Bell")]), "/b": fixed(b"", 403)})
    remote = await service({})
    options = {name: {"url": remote.origin} for name in ("firecrawl", "wayback")}
    web = public(readers=["http", *options], searchers=["site"], providers=options)
    await web.task().search("bell", site=f"http://harbour.test:{site.port}")
    assert "/b" in paths(site) and not remote.requests


class TestWithAService:
    async def test_it_gets_the_host_and_its_hits_are_held_to_the_folder(self, start, public):
        found = [f"https://harbour.test/{path}" for path in ("docs/bell", "docs-old/bell", "shop")]
        search = await start(SearchStandIn(Hit(url=url) for url in [*found, "https://ads.test/"]))
        result = await public(**search.settings).task().search("bell", site="harbour.test/docs")
        assert [hit.url for hit in result.hits] == found[:1]
        assert json.loads(search.requests[0].body)["include_domains"] == ["harbour.test"]

    @pytest.mark.parametrize("status", [200, 401])
    async def test_the_walk_follows_if_it_has_nothing(self, start, serve, public, status):
        search, site = await start(SearchStandIn(status=status)), await serve(MANUAL)
        task = public(**search.settings).task()
        found = await task.search("fog bell", site=f"http://harbour.test:{site.port}/docs/")
        assert found.hits and search.queries == ["fog bell"]

    async def test_but_not_where_our_own_reader_is_left_out(self, start, serve, public):
        search, site = await start(SearchStandIn()), await serve(MANUAL)
        task = public(readers=["tavily"], **search.settings).task()
        found = await task.search("fog bell", site=f"http://harbour.test:{site.port}/docs/")
        assert (found.hits, site.requests) == ((), [])

    @pytest.mark.parametrize("host", ["127.0.0.1", "wiki.harbour.test"])
    async def test_it_never_hears_of_a_private_site(self, start, serve, public, host):
        search, site = await start(SearchStandIn()), await serve(MANUAL)
        task = public("127.0.0.1", allow_ranges=["127.0.0.0/8"], **search.settings).task()
        assert (await task.search("fog bell", site=f"http://{host}:{site.port}/docs/")).hits
        assert not search.requests


async def test_the_built_in_searcher_alone_asks_for_a_site(open_web):
    result = await open_web(searchers=["site"]).task().search("bell")
    assert result.code == "BAD_REQUEST" and "site" in result.note


async def test_the_command_searches_a_site(serve, cli):
    site = await serve(MANUAL)
    flags = ["--site", f"{site.origin}/docs/", "--allow-host", "127.0.0.1"]
    done = await asyncio.to_thread(cli, "search", "fog bell", *flags)
    assert done.returncode == 0 and ANSWER in done.stdout


@pytest.mark.parametrize(
    ("site", "inside", "outside"),
    [
        ("https://a.test", "http://docs.a.test/x", "https://ba.test/"),
        ("https://www.a.test/docs", "https://a.test/docs", "https://a.test/docs-old/"),
        ("https://a.test/3/index.html", "https://a.test/3/x/y", "https://a.test/2/"),
        ("https://a.test/v3.11", "https://a.test/v3.11/x", "https://a.test/v3.12/"),
        ("http://a.test:81/", "http://a.test:81/x", "http://a.test:82/x"),
    ],
)
def test_what_is_under_a_url(site, inside, outside):
    assert Scope.of(site).holds(inside) and not Scope.of(site).holds(outside)


def test_a_page_has_one_key_however_it_is_linked_to():
    tails = ["", "/", "/index.html", "/index.html.md", ".md", "/?utm_source=x", "/%69ndex.html"]
    assert len({page_key(f"https://www.a.test/docs{tail}") for tail in tails}) == 1
    assert page_key("http://a.test/") == page_key("https://a.test/index.html?utm_source=x")
    assert page_key("http://a.test/?p=1") != page_key("http://a.test/?p=2")


class TestSitemaps:
    def listed(self, body, most_bytes=10_000_000):
        return listings.sitemap_as_page(body, "https://a.test/sitemap.xml", most_bytes)

    def test_addresses_are_read_as_sites_write_them(self):
        written = ["\n <![CDATA[https://a.test/1?a&b]]>", "https://a.test/2?a&amp;b&copy=1 "]
        picture = b"<image:loc>https://a.test/p</image:loc></urlset>"
        body = b"\xef\xbb\xbf" + sitemap(*written).replace(b"</urlset>", picture)
        assert self.listed(body).text == "https://a.test/1?a&b\nhttps://a.test/2?a&b&copy=1"

    def test_a_bomb_is_cut_and_says_so(self):
        bomb = gzip.compress(sitemap("https://a.test/1")[:-9] + b" " * 20_000_000, 1)
        page = self.listed(bomb, 100_000)
        assert (page.text, page.code) == ("https://a.test/1", "TOO_LARGE")
        many = self.listed(sitemap(*["https://a.test/"] * 50_001))
        assert (many.text.count("\n") + 1, many.code) == (50_000, "TOO_LARGE")

    def test_long_runs_and_near_misses_end(self):
        pieces = ["<loc>", " ", "<![CDATA[", "&", "[", "](", "(", "http://", "a", "]", '"', "."]
        pieces += ["<a ", "href", "=", ">", "<"]
        seeded = random.Random(0)
        for _ in range(30):
            run = "".join(seeded.choices(pieces, k=seeded.randint(1, 3))) * 10_000
            assert len(self.listed(f"<urlset>{run}".encode()).text) <= 3 * len(run)
            assert with_all_links(Page(text="x"), run.encode(), "https://a.test/").text == "x"
            assert len(listings.links_in(run, "https://a.test/")[1]) <= len(run)

    async def test_sitemaps_that_name_each_other_without_end_are_left(self, web, serve):
        def index(x):
            more = (f"{site.origin}{x.path}{n}.xml" for n in range(50))
            return fixed(sitemap(*more, "file:///etc/passwd", root="sitemapindex"))(x)

        site = await serve({"/": BELL, "/llms.txt": fixed(b"", 404), "*": index})
        assert (await web.task().search("bell", site=site.origin)).hits
        assert len(site.page_requests) == 11
