import json
import threading
import time
import urllib.request
from decimal import Decimal
from types import SimpleNamespace

import aiohttp
import httpx2
import pytest
import requests

from didread import Budget, Code, Failure, Hit, Hits, Page
from didread.errors import UsageError
from didread.providers.custom.functions import as_reader
from didread.testing import fixed
from didread.testing.contract import check_reader, check_searcher
from didread.testing.search import json_reply
from tests.providers.texts import ARTICLE, THEIR_WORDS, URL, WALL

HTML = f"<!doctype html><title>The light</title><main><p>{ARTICLE}</p></main>"
ROW = {"url": URL, "title": "A post", "snippet": "It was lit in 1874."}


def raising(response):
    response.raise_for_status()
    return response.text


async def with_httpx(url):
    async with httpx2.AsyncClient() as client:
        return await client.get(url)


async def with_aiohttp(url):
    async with aiohttp.request("GET", url, raise_for_status=True) as response:
        await response.read()
        return response


async def reset(x):
    x.reset()


@pytest.mark.parametrize(
    "fetch",
    [
        requests.get,
        lambda url: raising(requests.get(url)),
        lambda url: raising(httpx2.get(url)),
        with_httpx,
        lambda url: with_aiohttp(url),
        urllib.request.urlopen,
    ],
)
async def test_any_clients_responses_and_errors_are_judged(serve, open_web, fetch):
    wall = fixed(f"<title>Just a moment...</title><p>{WALL}".encode())
    site = await serve({"/good": fixed(HTML.encode()), "/wall": wall, "/reset": reset})
    task = open_web(readers=[fetch], timeout=30).task()
    results = [await task.read(f"{site.origin}/{p}") for p in ("good", "wall", "gone", "reset")]
    assert [r.code for r in results] == [None, "BOT_WALL", "HTTP_404", "UNREACHABLE"]
    assert results[0].title == "The light" and "<p>" not in results[0].text
    assert [entry.grade for entry in task.ledger] == ["full", "failed", "failed", "failed"]


@pytest.mark.parametrize(
    ("returned", "code"),
    [
        (ARTICLE, None),
        (HTML.encode(), None),
        ({"markdown": ARTICLE, "metadata": {"title": "The light"}}, None),
        ([SimpleNamespace(page_content=ARTICLE, metadata={})], None),
        (SimpleNamespace(markdown=ARTICLE, metadata=SimpleNamespace(status_code=404)), "HTTP_404"),
        (WALL, "BOT_WALL"),
        (None, "EMPTY_PAGE"),
        ({"error": THEIR_WORDS}, "PROVIDER_ERROR"),
        (f"Error: {THEIR_WORDS}", "PROVIDER_ERROR"),
        (f"Failed to fetch {URL} - status code 403", "HTTP_403"),
        ("Error handling in Go is done with values, which callers compare and wrap.", None),
        (RuntimeError(THEIR_WORDS), "PROVIDER_ERROR"),
        (TimeoutError(THEIR_WORDS), "TIMEOUT"),
        (SystemExit(THEIR_WORDS), "PROVIDER_ERROR"),
    ],
)
async def test_whatever_a_function_gives_becomes_a_result(open_web, returned, code):
    def fetch(url):
        if isinstance(returned, BaseException):
            raise returned
        return returned

    result = await open_web(readers=[fetch]).task().read(URL)
    assert result.code == code and THEIR_WORDS not in result.for_model()


async def test_a_stuck_function_ends_at_the_deadline_and_counts(open_web):
    release = threading.Event()
    stuck = as_reader(lambda url: release.wait(60), price="0.01")
    task = open_web(readers=[stuck], timeout=0.5).task(budget=Budget(usd="0.01"))
    assert [(await task.read(f"{URL}/{n}")).code for n in range(2)] == ["TIMEOUT", "BUDGET"]
    assert task.spent.usd == Decimal("0.01")
    release.set()


@pytest.mark.parametrize(
    "returned",
    [
        [ROW],
        [{"href": URL, "title": "A post", "body": ROW["snippet"]}],
        [Hit(**ROW)],
        {"results": [ROW]},
        SimpleNamespace(web=[SimpleNamespace(**ROW)]),
        json.dumps({"organic": [ROW]}),
    ],
)
async def test_hits_of_any_usual_shape_are_recorded(open_web, returned):
    task = open_web(searchers=[lambda query: returned]).task()
    [hit] = (await task.search("q")).hits
    assert (hit.url, hit.title, hit.snippet) == tuple(ROW.values())
    assert [entry.grade for entry in task.ledger] == ["snippet"]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"results": []}, None),
        ({"results": [], "error": THEIR_WORDS}, "PROVIDER_ERROR"),
        (json_reply({"results": []}, 202), "PROVIDER_DOWN"),
        (json_reply({}, 429), "PROVIDER_DOWN"),
        (json_reply({}, 404), "PROVIDER_ERROR"),
        (reset, "PROVIDER_DOWN"),
    ],
)
async def test_a_search_functions_failure_is_not_no_results(service, open_web, answer, code):
    backend = await service(answer)
    web = open_web(searchers=[lambda query: requests.get(backend.origin)], timeout=30)
    assert (await web.task().search("q")).code == code


class Archive:
    name = "archive"
    price = "0.002"

    def __init__(self, missing=lambda receipt: Failure(code=Code.HTTP_404)):
        self.missing = missing

    async def read(self, request, receipt):
        texts = {URL: ARTICLE, f"{URL}/wall": WALL}
        return Page(text=texts[request.url]) if request.url in texts else self.missing(receipt)

    async def search(self, request, receipt):
        found = request.query == "light"
        return Hits(query=request.query, hits=(Hit(**ROW),)) if found else self.missing(receipt)


async def test_an_object_is_held_to_the_same_rules(open_web):
    task = open_web(readers=[Archive()]).task()
    results = [await task.read(url) for url in (URL, f"{URL}/wall", "http://127.0.0.1:9/")]
    assert [r.code for r in results] == [None, "BOT_WALL", "PRIVATE_ADDRESS"]
    assert (results[0].url, task.spent.usd) == (URL, Decimal("0.004"))


async def test_a_receipt_may_be_filled_in_loosely(open_web):
    def missing(receipt):
        receipt.cost, receipt.detail = 0.001, KeyError("record")
        return Failure(code=Code.HTTP_404)

    task = open_web(readers=[Archive(missing)]).task()
    assert (await task.read(f"{URL}/gone")).code == "HTTP_404"
    assert task.spent.usd == Decimal("0.001")


def test_something_that_is_no_reader_is_refused_at_once(open_web):
    with pytest.raises(UsageError, match="read method"):
        open_web(readers=[42])


async def test_the_contract_passes_a_good_provider():
    await check_reader(Archive(), page=URL, missing=f"{URL}/gone")
    await check_searcher(Archive(), query="light", failing="other")


def leaks(receipt):
    receipt.detail = THEIR_WORDS
    return Failure(code=Code.HTTP_404, note=THEIR_WORDS)


def overcharges(receipt):
    receipt.cost = Decimal(1)
    return Failure(code=Code.HTTP_404)


@pytest.mark.parametrize(
    ("missing", "complaint"),
    [
        (lambda receipt: 1 / 0, "return a Failure"),
        (lambda receipt: Page(text=ARTICLE), "return a Failure"),
        (leaks, "service's words"),
        (overcharges, "charge more"),
        (lambda receipt: time.sleep(2.5) or Failure(code=Code.HTTP_404), "block the event loop"),
    ],
)
async def test_the_contract_fails_a_bad_one(missing, complaint):
    with pytest.raises(AssertionError, match=complaint):
        await check_reader(Archive(missing), page=URL, missing=f"{URL}/gone")


async def test_the_contract_fails_a_searcher_that_hides_a_failure():
    with pytest.raises(AssertionError, match="not empty Hits"):
        await check_searcher(Archive(lambda _: Hits(query="")), query="light", failing="other")


async def test_a_functions_document_is_parsed_in_a_worker(open_web, monkeypatch):
    monkeypatch.setattr("didread.content.parsing.examine", None)  # in this process only
    result = await open_web(readers=[lambda url: b"%PDF-1.7 and no more"]).task().read(URL)
    assert result.code == "UNREADABLE"


async def test_a_functions_text_is_not_decoded_by_the_charset_that_it_names(open_web):
    html = f'<meta charset="latin1"><title>Café 灯台</title><p>{ARTICLE}'
    assert (await open_web(readers=[lambda url: html]).task().read(URL)).title == "Café 灯台"
