import asyncio
import base64
import json
from decimal import Decimal

import pytest

from didread import Budget
from didread.testing import fixed
from didread.testing.pages import pdf
from didread.testing.search import json_reply
from tests.providers.texts import API_KEY, ARTICLE, THEIR_WORDS, URL, WALL, scraped

FINAL = f"{URL}-house"
REPLIES = {
    "exa": lambda text: {"results": [{"id": URL, "url": FINAL, "text": text}]},
    "agentfetch": lambda text: {"results": [{"id": URL, "url": FINAL, "text": text}]},
    "tavily": lambda text: {"results": [{"url": FINAL, "raw_content": text}]},
    "firecrawl": lambda text: scraped(text, url=FINAL, statusCode=200),
    "jina": lambda text: {"code": 200, "data": {"url": FINAL, "content": text}},
}
each_reader = pytest.mark.parametrize("name", REPLIES)


def tagged(tag, status=None):
    error = {"tag": tag, "httpStatusCode": status, "message": THEIR_WORDS}
    other = {"id": "https://other.test/", "status": "success"}
    return {"results": [], "statuses": [other, {"id": URL, "status": "error", "error": error}]}


def not_scraped(code, status):
    return json_reply({"success": False, "code": code, "error": THEIR_WORDS}, status)


def warned(warning, text=ARTICLE):
    return {"data": {"url": URL, "content": text, "warning": f"{warning} {THEIR_WORDS}"}}


@pytest.mark.parametrize(
    ("name", "request_line", "header"),
    [
        ("exa", "POST /contents", "x-api-key"),
        ("agentfetch", "POST /contents", "authorization"),
        ("tavily", "POST /extract", "authorization"),
        ("firecrawl", "POST /v2/scrape", "authorization"),
        ("jina", f"GET /{URL}", "authorization"),
    ],
)
async def test_a_page_is_read_and_cited_by_its_final_url(
    service, through, name, request_line, header
):
    server = await service(REPLIES[name](ARTICLE))
    headers = {"headers": {"harbour.test": {"Cookie": "session=mine"}}}
    task = through(name, server, settings=headers).task()
    page = await task.read(URL)
    assert (page.status, page.url, page.text) == ("ok", FINAL, ARTICLE)
    [sent] = server.requests
    assert f"{sent.method} {sent.target}" == request_line
    assert sent.headers[header].endswith(API_KEY)
    assert "mine" not in f"{sent.headers} {sent.body}"
    assert task.spent.calls == 1 and 0 < task.spent.usd <= Decimal("0.005")
    assert task.budget.usd == 1


@each_reader
@pytest.mark.parametrize(("text", "code"), [(WALL, "BOT_WALL"), (" ", "EMPTY_PAGE")])
async def test_their_text_passes_our_wall_check(service, through, name, text, code):
    assert (await through(name, await service(REPLIES[name](text))).task().read(URL)).code == code


@pytest.mark.parametrize(
    ("name", "reply", "code", "charged"),
    [
        ("exa", tagged("CRAWL_NOT_FOUND", 404), "HTTP_404", True),
        ("exa", tagged("CRAWL_HTTP_429"), "HTTP_429", True),
        ("exa", tagged("SOURCE_NOT_AVAILABLE", 403), "DENIED", True),
        ("exa", tagged("NEVER_HEARD_OF"), "PROVIDER_ERROR", True),
        ("agentfetch", tagged("CRAWL_NOT_FOUND"), "HTTP_404", False),
        ("agentfetch", tagged("CRAWL_LIVECRAWL_TIMEOUT"), "TIMEOUT", False),
        ("agentfetch", tagged("CRAWL_NOT_RENDERED"), "NEEDS_JS", False),
        ("tavily", {"failed_results": [{"error": THEIR_WORDS}]}, "PROVIDER_ERROR", False),
        ("tavily", lambda x: x.write(b"HTTP/1.1 432 Plan limit\r\n\r\n"), "PROVIDER_ERROR", False),
        ("firecrawl", scraped(statusCode=404, error=THEIR_WORDS), "HTTP_404", True),
        ("firecrawl", not_scraped("SCRAPE_TIMEOUT", 408), "TIMEOUT", False),
        ("firecrawl", not_scraped("SCRAPE_SSL_ERROR", 500), "TLS_ERROR", False),
        ("firecrawl", not_scraped("SCRAPE_DNS_RESOLUTION_ERROR", 200), "NO_SUCH_HOST", False),
        ("firecrawl", not_scraped("NEW", 200), "PROVIDER_ERROR", False),
        ("firecrawl", not_scraped(None, 402), "PROVIDER_ERROR", False),
        ("jina", warned("Target URL returned error 404: Not Found"), "HTTP_404", True),
        ("jina", warned("This page maybe requiring CAPTCHA", "Press and hold"), "BOT_WALL", True),
        ("jina", warned("This page maybe requiring CAPTCHA"), None, True),
        ("jina", warned("This page maybe not yet fully loaded"), "DEADLINE", True),
        ("jina", json_reply({"code": 451, "message": THEIR_WORDS}, 451), "PROVIDER_ERROR", False),
    ],
)
async def test_each_way_of_failing_has_our_code(service, through, name, reply, code, charged):
    server = await service(reply)
    task = through(name, server).task()
    result = await task.read(URL)
    assert (result.code, bool(task.spent.usd), len(server.requests)) == (code, charged, 1)
    assert THEIR_WORDS not in json.dumps(result.to_json())


@each_reader
@pytest.mark.parametrize("body", [b"", b"<html>", b"[]", b'{"results": 3, "data": 3}', b"[" * 9999])
async def test_an_unexpected_shape_is_a_typed_failure(service, through, name, body):
    result = await through(name, await service(fixed(body))).task().read(URL)
    assert result.code == "PROVIDER_ERROR"


async def test_firecrawl_is_paid_one_credit_for_a_pdf_that_we_parse(service, through):
    server = await service(scraped(base64.b64encode(pdf("First lit in 1874.")).decode()))
    page = await through("firecrawl", server, settings={"timeout": 60}).task().read(URL)
    assert "First lit in 1874." in page.text
    assert json.loads(server.requests[0].body)["parsers"] == []


async def test_exas_search_cannot_cost_more_than_was_reserved(service, through):
    server = await service({"results": [], "costDollars": {"total": 0.015}})
    task = through("exa", server, kind="searchers").task(budget=Budget(usd="0.04"))
    await asyncio.gather(*(task.search("q", max_results=10) for _ in range(9)))
    assert task.spent.usd == Decimal("0.03")


async def test_a_busy_service_is_tried_once_more(service, through):
    task = through("firecrawl", await service(fixed(b"<html>", 502), scraped())).task()
    assert (await task.read(URL)).status == "ok"
    assert (task.spent.calls, task.spent.usd) == (1, Decimal("0.005"))


async def test_a_key_that_is_quoted_back_reaches_no_log(service, through, caplog):
    task = through("exa", await service(json_reply({"error": f"Bad key {API_KEY}"}, 401))).task()
    result = await task.read(URL)
    assert "check the key" in caplog.text and "Bad key [secret]" in task.attempts[0].detail
    assert API_KEY not in f"{caplog.text} {task.attempts} {result}"


@pytest.mark.parametrize(
    ("name", "told"), [("exa", "EXA_API_KEY"), ("agentfetch", "DIDREAD_AGENTFETCH_URL")]
)
async def test_only_the_operator_hears_what_is_not_set_up(open_web, caplog, name, told):
    result = await open_web(readers=[name]).task().read(URL)
    assert result.code == "PROVIDER_ERROR"
    assert told in caplog.text and told not in result.for_model()


async def test_a_set_price_holds_the_cap_exactly(service, through):
    server = await service(scraped(creditsUsed=1))
    task = through("firecrawl", server, price="0.01").task(budget=Budget(usd="0.035"))
    await asyncio.gather(*(task.read(f"{URL}/{n}") for n in range(9)))
    assert (len(server.requests), task.spent.usd) == (3, Decimal("0.03"))


async def test_the_day_cap_is_shared_by_tasks(service, through):
    web = through("firecrawl", await service(scraped()), settings={"max_usd_per_day": "0.01"})
    codes = [(await web.task().read(f"{URL}/{n}")).code for n in range(3)]
    assert codes == [None, None, "BUDGET"]


async def test_a_request_whose_fate_is_unknown_counts_and_is_not_repeated(service, through):
    async def reset(x):
        x.reset()

    server = await service(reset)
    task = through("firecrawl", server).task()
    assert (await task.read(URL)).code == "PROVIDER_DOWN"
    assert (len(server.requests), task.spent.calls, task.spent.usd) == (1, 1, Decimal("0.005"))


async def test_a_cancelled_request_counts(service, through):
    server = await service(lambda x: (reading.cancel(), asyncio.sleep(60))[1])
    task = through("firecrawl", server).task()
    reading = asyncio.create_task(task.read(URL))
    await asyncio.wait([reading])
    assert (task.spent.calls, task.spent.usd) == (1, Decimal("0.005"))


async def test_a_service_that_cannot_be_reached_costs_nothing(service, through):
    async def refuse(host, port):
        raise ConnectionRefusedError

    task = through("firecrawl", await service({}), settings={"dialer": refuse}).task()
    assert (await task.read(URL)).code == "PROVIDER_DOWN"
    assert (task.spent.calls, task.spent.usd) == (0, 0)


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:9/allowed",
        "http://wiki.internal/plan",
        "http://intranet/plan",
        "https://wiki.corp.test/allowed",
        "https://me:secret@harbour.test/",
        f"{URL}?access_token=abc",
    ],
)
async def test_what_is_private_is_never_sent(service, through, url):
    server = await service(scraped())
    web = through("firecrawl", server, settings={"allow_hosts": ["127.0.0.1", "wiki.corp.test"]})
    assert (await web.task().read(url)).code in ("PRIVATE_ADDRESS", "BAD_REQUEST")
    assert not server.requests


async def test_their_redirect_obeys_the_domain_rules(service, through):
    server = await service(scraped(url="https://blocked.test/story"))
    web = through("firecrawl", server, settings={"blocked_domains": ["blocked.test"]})
    assert (await web.task().read(URL)).code == "BLOCKED_DOMAIN"
