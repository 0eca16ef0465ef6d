import json
import time

import pytest
from mcp.types import CallToolResult, TextContent

from didread import Budget, Hit, Ledger
from didread.providers.pocket import from_call_service
from didread.testing import fixed
from didread.testing.portal import Mishap
from didread.testing.search import json_reply
from tests.providers.texts import ARTICLE, THEIR_WORDS, URL, WALL

THIN = "The harbour light was first lit in 1874, and is open to visitors on Sundays."
SHELL = "You need to enable JavaScript to run this app."


def failed(code, retryable, markdown=None, **error):
    said = {"code": code, "retryable": retryable, "message": THEIR_WORDS}
    return {"url": URL, "markdown": markdown, "error": said | error}


def refused(code, status, retryable, **headers):
    error = {"code": code, "retryable": retryable, "message": THEIR_WORDS}
    return json_reply({"error": error}, status, **headers)


@pytest.mark.parametrize(
    ("extracted", "rendered", "code", "text"),
    [
        (ARTICLE, None, None, ARTICLE),
        ({"text": ARTICLE, "meta": {"truncated": True}}, None, "TOO_LARGE", ARTICLE),
        ({"markdown": THIN, "meta": {"content_type": "text/plain"}}, None, None, THIN),
        ({"markdown": ARTICLE, "meta": {"status_code": 404}}, None, "HTTP_404", ""),
        (WALL, None, "BOT_WALL", ""),
        (failed("TARGET_TIMEOUT", True), None, "TIMEOUT", ""),
        (failed("TARGET_HTTP_ERROR", False, upstream_status=404), None, "HTTP_404", ""),
        (failed("TARGET_HTTP_ERROR", False, upstream_status=503), None, "PROVIDER_ERROR", ""),
        (failed("TARGET_ROBOTS_DISALLOWED", False), None, "ROBOTS", ""),
        (failed("NEVER_HEARD_OF", True), None, "PROVIDER_DOWN", ""),
        (failed("NEVER_HEARD_OF", False), None, "PROVIDER_ERROR", ""),
        ({"surprise": THEIR_WORDS}, None, "PROVIDER_ERROR", ""),
        (THIN, ARTICLE, None, ARTICLE),
        (SHELL, ARTICLE, None, ARTICLE),
        ("", THIN, None, THIN),
        (THIN, "", "EMPTY_PAGE", ""),
        (SHELL, SHELL, "EMPTY_PAGE", ""),
        ("Loading...", "Loading...", "EMPTY_PAGE", ""),
        (SHELL, failed("TARGET_DEADLINE", True, ARTICLE), "DEADLINE", ARTICLE),
        (SHELL, failed("TARGET_DEADLINE", True), "TIMEOUT", ""),
    ],
)
async def test_extract_comes_first_and_one_render_follows_thin_text(
    paying, portal, extracted, rendered, code, text
):
    portal.pages[URL], portal.rendered[URL] = extracted, rendered
    task = paying(portal).task()
    result = await task.read(URL)
    assert (result.code, result.text, bool(result.doubt)) == (code, text, text == THIN)
    bought = ["extract"] if rendered is None else ["extract", "render"]
    assert [operation for operation, _ in portal.delivered] == bought
    assert (task.spent.calls, task.spent.usd * 10**6) == (len(bought), portal.taken)
    assert THEIR_WORDS not in json.dumps(result.to_json())


@pytest.mark.parametrize(("extracted", "code"), [(THIN, None), ("", "BUDGET")])
async def test_render_is_a_call_of_its_own(paying, portal, extracted, code):
    portal.pages[URL] = extracted
    result = await paying(portal).task(budget=Budget(calls=1)).read(URL)
    assert (result.code, len(portal.payments)) == (code, 1)


async def test_a_render_that_had_to_be_retried_is_judged_the_same(paying, portal):
    portal.pages[URL], portal.rendered[URL] = "", ARTICLE
    portal.mishaps = iter([Mishap.UNAVAILABLE, None, Mishap.UNAVAILABLE])
    assert (await paying(portal).task().read(URL)).text == ARTICLE
    assert portal.taken == 10_000


async def test_requests_stay_inside_the_services_ranges(paying, portal):
    portal.pages[URL] = portal.rendered[URL] = ARTICLE
    portal.hits = [Hit(url=f"{URL}/{n}") for n in range(9)]
    task = paying(portal, timeout=600).task()
    await task.read(URL, max_chars=10**6)
    await task.read(URL, wait_until="networkidle")
    assert len((await task.search("light", max_results=50)).hits) == 5
    page = {"url": URL, "formats": ["markdown"], "max_chars": 100_000}
    assert portal.delivered == [
        ("extract", page | {"timeout_ms": 4000}),
        ("render", page | {"wait_until": "networkidle"}),
        ("search", {"query": "light", "max_results": 5}),
    ]


@pytest.mark.parametrize(
    ("answer", "code", "requests"),
    [
        (refused("UPSTREAM_ERROR", 502, True), "PROVIDER_DOWN", 2),
        (refused("UPSTREAM_REJECTED", 400, True), "UPSTREAM_REJECTED", 1),
        (refused("REQUEST_UNSUPPORTED", 500, False), "UPSTREAM_REJECTED", 1),
        (refused("RATE_LIMITED", 429, True, retry_after=300), "PROVIDER_DOWN", 1),
        (fixed(b"<h1>Bad gateway</h1>", 502), "PROVIDER_DOWN", 2),
        (fixed(b"<h1>Not found</h1>", 404), "PROVIDER_ERROR", 1),
        (fixed(b"<h1>Pay</h1>", 402), "PAYMENT_REFUSED", 1),
    ],
)
async def test_a_portal_error_is_no_call(paying, service, answer, code, requests):
    portal = await service(answer)
    task = paying(portal).task()
    result = await task.read(URL)
    assert (result.code, len(portal.requests)) == (code, requests)
    assert (task.spent.calls, task.spent.usd) == (0, 0)
    assert THEIR_WORDS not in result.for_model()


@pytest.mark.parametrize(("headers", "least"), [({}, 0.4), ({"retry_after": 1}, 1)])
async def test_the_retry_waits(paying, service, headers, least):
    times = []

    def answer(x):
        times.append(time.monotonic())
        return refused("SERVICE_UNAVAILABLE", 503, True, **headers)(x)

    await paying(await service(answer)).task().read(URL)
    assert times[1] - times[0] >= least


def served(data):
    return {"payment": {"settled": True}, "response": {"portal": {}, "data": data}}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda said: {"structuredContent": said},
        lambda said: CallToolResult(content=[TextContent(type="text", text=json.dumps(said))]),
        json.dumps,
    ],
)
@pytest.mark.parametrize(
    ("body", "said", "code", "grade"),
    [
        ({"url": URL}, served({"url": URL, "markdown": ARTICLE}), None, "full"),
        ({"url": URL}, served(failed("TARGET_TIMEOUT", True)), "TIMEOUT", "failed"),
        ({"url": URL}, failed("BUDGET_EXHAUSTED", False), "BUDGET", "failed"),
        ({"url": URL}, failed("PORTAL_TIMEOUT", True), "PROVIDER_DOWN", "failed"),
        ({"url": URL}, {}, "PROVIDER_ERROR", "failed"),
        ({"query": "q"}, served({"results": [{"url": URL, "content": THIN}]}), None, "snippet"),
        ({"query": "q"}, served(failed("UPSTREAM_TIMEOUT", True)), "PROVIDER_DOWN", "failed"),
    ],
)
def test_a_result_of_the_portals_mcp_server_becomes_ours(wrap, body, said, code, grade):
    ledger = Ledger()
    result = from_call_service(wrap(said), {"serviceId": "agentsearch", "body": body}, ledger)
    [entry] = ledger
    assert (result.code, entry.grade) == (code, grade)
    assert entry.url == URL or entry.query == "q"
    assert entry.text in result.for_model() and THEIR_WORDS not in result.for_model()
