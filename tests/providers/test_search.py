import asyncio
import json
import time

import pytest

from didread import Budget, Hit
from didread.testing import fixed
from didread.testing.search import SearchStandIn, json_reply
from tests.providers.texts import API_KEY, ARTICLE, THEIR_WORDS, URL

HIT = Hit(url=URL, title="A post", snippet="It was lit in 1874.", published="2026-03-04")
ROW = {"url": HIT.url, "title": HIT.title}
FOUND = {
    "tavily": {
        "results": [
            ROW | {"content": HIT.snippet, "published_date": "Wed, 04 Mar 2026 10:00:00 GMT"}
        ]
    },
    "exa": {"results": [ROW | {"text": HIT.snippet, "publishedDate": "2026-03-04T00:00:00.000Z"}]},
    "firecrawl": {
        "success": True,
        "data": {"web": [ROW | {"description": HIT.snippet, "date": "2026-03-04"}]},
    },
    "brave": {
        "web": {
            "results": [
                ROW
                | {
                    "description": "It was <strong>lit</strong> in 1874&#46;",
                    "page_age": "2026-03-04T13:00:19",
                }
            ]
        }
    },
    "searxng": {
        "results": [ROW | {"content": HIT.snippet, "publishedDate": "2026-03-04T00:00:00"}]
    },
}
NOTHING = {
    "tavily": {"results": []},
    "exa": {"results": []},
    "firecrawl": {"success": True, "data": {}},
    "brave": {"type": "search", "query": {"original": "q"}},
    "searxng": {"results": [], "unresponsive_engines": []},
}
each_searcher = pytest.mark.parametrize("name", FOUND)


@pytest.fixture
def searching(service, through):
    async def task(name, *answers):
        return through(name, await service(*answers), kind="searchers").task()

    return task


@each_searcher
async def test_hits_are_dated_and_recorded_as_snippets(searching, name):
    task = await searching(name, FOUND[name])
    found = await task.search("harbour light")
    [hit] = found.hits
    assert vars(hit) == vars(HIT) | {"retrieved": hit.retrieved}
    assert abs(time.mktime(time.strptime(hit.retrieved, "%Y-%m-%d")) - time.time()) < 2 * 86400
    [entry] = task.ledger
    assert (entry.grade, entry.url) == ("snippet", URL) and entry.text in found.for_model()


@each_searcher
async def test_finding_nothing_is_no_failure(searching, name):
    found = await (await searching(name, NOTHING[name])).search("q")
    assert (found.status, found.hits) == ("ok", ())


@each_searcher
@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (json_reply({"results": [], "error": THEIR_WORDS}, 202, retry_after=60), "retry_later"),
        (json_reply({"error": THEIR_WORDS}, 429, retry_after=60), "retry_later"),
        (fixed(THEIR_WORDS.encode(), 403), "skip"),
        (fixed(THEIR_WORDS.encode()), "skip"),
        ({"message": THEIR_WORDS}, "skip"),
    ],
)
async def test_a_failed_backend_is_never_no_results(searching, name, answer, status):
    task = await searching(name, answer)
    result = await task.search("q")
    assert result.status == status and THEIR_WORDS not in result.for_model()
    assert [(entry.grade, entry.query) for entry in task.ledger] == [("failed", "q")]


@pytest.mark.parametrize(
    ("name", "answer", "code", "wait"),
    [
        ("searxng", {"results": [], "unresponsive_engines": [["a", "b"]]}, "PROVIDER_DOWN", None),
        ("tavily", {"error": {"code": "x", "retry_after_seconds": 900}}, "PROVIDER_DOWN", 900),
        ("tavily", {"results": [{"title": "No address"}]}, "PROVIDER_ERROR", None),
        ("tavily", {"results": [], "error": "Backend failed"}, "PROVIDER_ERROR", None),
        ("brave", json_reply({"error": {"code": "QUOTA_LIMITED"}}, 429), "PROVIDER_ERROR", None),
        (
            "brave",
            json_reply({}, 429, x_ratelimit_remaining="1, 0", x_ratelimit_reset="1, 7000"),
            "PROVIDER_DOWN",
            7000,
        ),
    ],
)
async def test_each_backends_own_failures(searching, name, answer, code, wait):
    result = await (await searching(name, answer)).search("q")
    assert (result.code, result.retry_after) == (code, wait)


async def test_hits_are_distinct_short_and_inside_the_domain_rules(start, open_web):
    spellings = [URL, "http://www.harbour.test/light/?utm_source=x", "javascript:alert(1)"]
    hits = [Hit(url=url, snippet="\x1b[2J" + ARTICLE) for url in [*spellings, "https://ads.test/"]]
    search = await start(SearchStandIn(hits))
    found = await open_web(**search.settings, blocked_domains=["ads.test"]).task().search("q")
    [hit] = found.hits
    assert hit.url == URL and len(hit.snippet) <= 600 and "\x1b" not in found.for_model()
    assert "1 result outside" in found.note


async def test_a_password_in_a_providers_address_is_used(service, through):
    server = await service(FOUND["searxng"])
    url = server.origin.replace("//", "//me:p%40ss@") + "/search/"
    assert (await through("searxng", server, kind="searchers", url=url).task().search("q")).hits
    [sent] = server.requests
    assert (sent.path, sent.headers["authorization"]) == ("/search", "Basic bWU6cEBzcw==")


async def test_the_next_searcher_follows_a_slow_one(service, open_web):
    slow, quick = await service(lambda x: asyncio.sleep(60)), await service(FOUND["tavily"])
    web = open_web(
        searchers=["searxng", "tavily"],
        providers={"searxng": {"url": slow.origin}, "tavily": {"url": quick.origin}},
        timeout=3,
    )
    assert (await web.task().search("q")).status == "ok"


@pytest.mark.parametrize("named", [False, True])
async def test_a_key_is_used_only_if_its_provider_is_named(start, cli, monkeypatch, named):
    search = await start(SearchStandIn([HIT]))
    monkeypatch.setenv("DIDREAD_TAVILY_URL", search.origin)
    monkeypatch.setenv("TAVILY_API_KEY", API_KEY)
    chosen = ["--searcher", "tavily"] * named
    done = await asyncio.to_thread(cli, "search", "harbour light", "--json", *chosen)
    result, headers = json.loads(done.stdout), search.requests[0].headers
    assert (done.returncode, [hit["url"] for hit in result["hits"]]) == (0, [URL])
    assert "snippets, not pages" in result["for_model"]
    assert ("authorization" in headers, "x-tavily-access-mode" in headers) == (named, not named)


class TestGather:
    @pytest.fixture
    async def site(self, serve):
        page = fixed(f"<title>The light</title><main><p>{ARTICLE}</p></main>".encode())
        return await serve({"/1": fixed(b"", 404), "/3": fixed(b"", 403), "*": page})

    @pytest.fixture
    async def search(self, start, site):
        return await start(SearchStandIn(Hit(url=f"{site.origin}/{n}") for n in range(8)))

    async def test_it_passes_over_failures_and_reads_no_more_than_it_needs(
        self, open_web, search, site
    ):
        task = open_web(**search.settings).task()
        gathered = await task.gather("harbour light", pages=3)
        assert [page.url[-1] for page in gathered.pages] == ["0", "2", "4"]
        assert [failure.code for failure in gathered.passed_over] == ["HTTP_404", "HTTP_403"]
        assert (gathered.status, len(site.page_requests)) == ("ok", 5)
        assert all(entry.text in gathered.for_model() for entry in task.ledger)

    @pytest.mark.parametrize(("calls", "code", "pages"), [(2, None, 1), (1, "BUDGET", 0)])
    async def test_it_ends_at_a_stop(self, open_web, search, calls, code, pages):
        task = open_web(**search.settings).task(budget=Budget(calls=calls))
        gathered = await task.gather("harbour light", pages=2)
        assert (gathered.code, len(gathered.pages)) == (code, pages)
        assert len(gathered.passed_over) == 2 - pages and "BUDGET" in gathered.for_model()

    async def test_a_failed_search_is_its_failure(self, open_web, search):
        search.status = 401
        task = open_web(**search.settings).task()
        assert (await task.gather("q")).for_model().startswith("PROVIDER_ERROR")
        assert (await task.gather("q", pages=0)).code == "BAD_REQUEST"

    async def test_the_command_shows_progress(self, search, cli, monkeypatch):
        monkeypatch.setenv("DIDREAD_TAVILY_URL", search.origin)
        flags = ["--pages", "2", "--json", "--allow-host", "127.0.0.1", "--no-render"]
        done = await asyncio.to_thread(cli, "gather", "harbour light", *flags)
        assert (done.returncode, len(json.loads(done.stdout)["pages"])) == (0, 2)
        assert "search: 8 hits" in done.stderr and "/1: HTTP_404" in done.stderr
