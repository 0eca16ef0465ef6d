"""Replies in the shapes that the makers' source, docs and recorded traffic give."""

import asyncio
import json
import threading
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import pytest

from didread import Page
from didread.content import parsing
from didread.testing.search import SearchStandIn, json_reply
from tests.providers.texts import ARTICLE, URL, scraped

GOOD = {
    "exa": {"results": [{"url": URL, "text": ARTICLE}]},
    "firecrawl": scraped(),
    "jina": {"data": {"url": URL, "content": ARTICLE}},
    "tavily": {"results": [{"url": URL, "raw_content": ARTICLE}]},
}
NOTHING = {"results": [], "data": {}, "type": "search"}
SLOW = "https://timeout.test/ssl"  # words that must not be taken for a cause


def exa(status, tag):
    return "exa", json_reply({"requestId": "r1", "error": "No.", "tag": tag}, status)


def firecrawl(status, error, **code):
    return "firecrawl", json_reply({"success": False, "error": error, **code}, status)


def jina(status, name, message):
    return "jina", json_reply({"code": status, "name": f"{name}Error", "message": message}, status)


def tavily(error):
    return "tavily", {"results": [], "failed_results": [{"url": URL, "error": error}]}


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        (*exa(403, "ROBOTS_FILTER_FAILED"), "ROBOTS"),
        (*exa(403, "PROHIBITED_CONTENT"), "UPSTREAM_REJECTED"),
        (*exa(400, "NO_CONTENT_FOUND"), "EMPTY_PAGE"),
        (*firecrawl(403, "This website is not currently supported."), "UPSTREAM_REJECTED"),
        (*firecrawl(403, "No.", code="UNSUPPORTED_SITE"), "UPSTREAM_REJECTED"),
        (*firecrawl(403, "URL blocked by robots.txt", code="CRAWL_DENIAL"), "ROBOTS"),
        (*firecrawl(500, "No.", code="SCRAPE_PDF_ANTIBOT_ERROR"), "BOT_WALL"),
        (*firecrawl(500, "No.", code="SCRAPE_RETRY_LIMIT"), "PROVIDER_ERROR"),
        (
            *firecrawl(500, "ERR_CONNECTION_RESET. Or it timed out.", code="SCRAPE_SITE_ERROR"),
            "UNREACHABLE",
        ),
        (*jina(403, "ResourcePolicyDeny", "Access is disallowed by site robots.txt"), "ROBOTS"),
        (*jina(422, "AssertionFailure", f"Failed to goto {URL}: TimeoutError"), "TIMEOUT"),
        (*jina(422, "AssertionFailure", f"net::ERR_NAME_NOT_RESOLVED at {SLOW}"), "NO_SUCH_HOST"),
        (*jina(422, "AssertionFailure", f"net::ERR_CERT_DATE_INVALID at {URL}"), "TLS_ERROR"),
        (*jina(422, "AssertionFailure", f"No content available for URL {SLOW}"), "EMPTY_PAGE"),
        (*jina(400, "ParamValidation", "Domain 'a.test' could not be resolved"), "NO_SUCH_HOST"),
        (*jina(403, "OperationNotAllowed", "Consecutive error (TimeoutError)"), "TIMEOUT"),
        (*tavily("Request timed out"), "TIMEOUT"),
        (
            "tavily",
            json_reply({"detail": {"error": "URL is not supported"}}, 403),
            "UPSTREAM_REJECTED",
        ),
    ],
)
async def test_a_refusal_of_one_page_is_no_outage_and_no_bad_key(
    service, through, caplog, name, reply, code
):
    task = through(name, await service(*[reply] * 6, GOOD[name])).task()
    codes = [(await task.read(f"{URL}/{n}")).code for n in range(7)]
    assert codes == [code] * 6 + [None]
    assert "key" not in caplog.text


@pytest.mark.parametrize(
    ("name", "reply"), [exa(403, "FEATURE_DISABLED"), firecrawl(403, "Unauthorized")]
)
async def test_a_refusal_of_the_account_is_both(service, through, caplog, name, reply):
    server = await service(reply)
    task = through(name, server).task()
    for n in range(7):
        await task.read(f"{URL}/{n}")
    assert len(server.requests) == 5 and "check the key" in caplog.text


async def test_one_busy_second_at_brave_costs_a_second(service, through):
    limits = {"limit": "50, 0", "remaining": "0, 0", "reset": "1, 2339976"}
    busy = json_reply({}, 429, **{f"x_ratelimit_{name}": v for name, v in limits.items()})
    server = await service(*[busy] * 12, NOTHING)
    task = through("brave", server, kind="searchers").task()
    crowd = await asyncio.gather(*(task.search(f"q{n}") for n in range(6)))
    assert [result.retry_after for result in crowd] == [1] * 6
    await asyncio.sleep(1.05)
    assert (await task.search("q")).status == "ok"


@pytest.mark.parametrize("robots", [True, False])
async def test_jina_is_asked_to_keep_our_rules(service, through, robots):
    server = await service(GOOD["jina"])
    settings = {"robots": robots, "user_agent": "HarbourBot/1.0"}
    await through("jina", server, settings=settings).task().read(f"{URL}?q=a%26b")
    [sent] = server.requests
    assert sent.headers["x-base"] == "final"
    assert sent.headers.get("x-robots-txt", "").lower() == "harbourbot" * robots
    assert json.loads(sent.body) == {"url": f"{URL}?q=a%26b"}


async def test_a_captcha_in_a_short_pages_markup_is_only_a_doubt(service, through):
    text = "Write to the keeper with this form. We answer within two days, weather permitting."
    reply = {"data": {"title": "Contact", "content": text, "warning": "maybe requiring CAPTCHA"}}
    page = await through("jina", await service(reply)).task().read(URL)
    assert page.text == text and page.doubt


THEN = (datetime.now(UTC) - timedelta(hours=3)).isoformat()
CACHED = {"statuses": [{"id": URL, "status": "success", "source": "cached"}]}


@pytest.mark.parametrize(
    ("name", "reply", "said", "afresh"),
    [
        ("firecrawl", scraped(cacheState="hit", cachedAt=THEN), "cached 3 h ago", '"maxAge": 0'),
        ("exa", GOOD["exa"] | CACHED, "stored copy", '"maxAgeHours": 0'),
        (
            "jina",
            {"data": {"content": ARTICLE, "warning": "This is a cached snapshot"}},
            "stored copy",
            "x-no-cache",
        ),
    ],
)
async def test_a_stored_copy_says_so_and_refresh_gets_past_it(
    service, through, name, reply, said, afresh
):
    server = await service(reply, GOOD[name])
    task = through(name, server).task()
    assert said in (await task.read(URL)).for_model()
    assert said not in (await task.read(URL, refresh=True)).for_model()
    assert [afresh in f"{x.headers} {x.body}" for x in server.requests] == [False, True]


async def test_the_portals_copy_shows_its_age(portal, paying):
    portal.pages[URL] = {"url": URL, "markdown": ARTICLE, "meta": {"fetched_at": THEN}}
    assert "cached 3 h ago" in (await paying(portal).task().read(URL)).for_model()


def domains_sent(x):
    body = json.loads(x.body or "{}")
    [query] = parse_qs(x.target.partition("?")[2]).get("q", [""])
    operators = [word[5:] for word in query.split() if word.startswith("site:")]
    return body.get("include_domains") or body.get("includeDomains") or operators


@pytest.mark.parametrize("name", ["brave", "exa", "firecrawl", "searxng", "tavily"])
async def test_every_searcher_is_told_the_public_domains(service, through, name):
    server = await service(NOTHING)
    rules = {"allowed_domains": ["harbour.test", "gov", "wiki.internal"]}
    await through(name, server, kind="searchers", settings=rules).task().search("lamp")
    assert domains_sent(server.requests[0]) == ["harbour.test", "gov"]


async def test_domains_never_make_a_query_too_long_for_brave(service, through):
    server = await service(NOTHING)
    rules = {"allowed_domains": [f"harbour{n}.test" for n in range(40)]}
    await through("brave", server, kind="searchers", settings=rules).task().search("lamp")
    assert not domains_sent(server.requests[0])


async def test_tavily_is_not_paid_for_an_operator_alone(service, through):
    server = await service(NOTHING)
    result = await through("tavily", server, kind="searchers").task().search("site:harbour.test")
    assert "Add words" in result.for_model() and not server.requests


async def test_a_searxng_infobox_is_a_hit(service, through):
    box = {"infobox": "The light", "id": None, "content": "Lit.", "urls": [{"url": URL}]}
    server = await service({"results": [], "infoboxes": [box, {"infobox": "No address"}]})
    [hit] = (await through("searxng", server, kind="searchers").task().search("q")).hits
    assert (hit.url, hit.title, hit.snippet) == (URL, "The light", "Lit.")


async def test_each_process_tells_its_operator_of_the_default_searchers_cap(
    start, open_web, caplog
):
    server = await start(SearchStandIn())
    server.capped_for = 41000
    for _ in range(2):
        caplog.clear()
        task = open_web(**server.settings).task("named")
        result = await task.search("q")
        assert "--searcher" in caplog.text and "--searcher" not in result.for_model()
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("firecrawl", scraped(statusCode=404)),
        ("jina", {"data": {"content": "", "warning": "Target URL returned error 404: Not Found"}}),
        ("exa", {"statuses": [{"status": "error", "error": {"tag": "CRAWL_HTTP_404"}}]}),
        ("pocket", None),
    ],
)
async def test_the_log_holds_the_sites_status_and_the_services(
    service, through, portal, paying, name, reply
):
    task = (through(name, await service(reply)) if reply else paying(portal)).task()
    await task.read(URL)
    [attempt] = task.attempts
    assert attempt.upstream_status == 404 and "HTTP 200" in attempt.detail


@pytest.mark.parametrize("name", ["firecrawl", "pocket", "function", "object"])
async def test_a_long_text_is_not_judged_on_the_event_loop(
    service, through, portal, paying, open_web, monkeypatch, name
):
    text, threads, judge = "\n\n".join([ARTICLE] * 40), [], parsing.judge_text

    def watched(*arguments, **keywords):
        threads.append(threading.current_thread())
        return judge(*arguments, **keywords)

    class Own:
        async def read(self, request, receipt):
            return Page(text=text)

    monkeypatch.setattr(parsing, "judge_text", watched)
    portal.pages[URL] = text
    if name == "firecrawl":
        web = through(name, await service(scraped(text)))
    elif name == "pocket":
        web = paying(portal)
    else:
        web = open_web(readers=[Own() if name == "object" else lambda _: text])
    assert not (await web.task().read(URL)).is_error
    assert threads and threading.current_thread() not in threads
