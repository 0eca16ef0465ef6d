"""Exa, and AgentFetch, which has Exa's shape at an address that the operator sets."""

from __future__ import annotations

import math
from dataclasses import replace
from decimal import Decimal

from didread.net.client import Response
from didread.providers.domains import unwanted_domains, wanted_domains
from didread.providers.hits import SNIPPET_CHARS, iso_day
from didread.providers.protocol import Receipt
from didread.providers.remote import RemoteReader, as_stored_copy, judged
from didread.providers.services.api import Api, milliseconds
from didread.text import urls
from didread.text.untrusted_json import Loose
from didread.values.budget import FREE
from didread.values.codes import Code
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failure, Hits, Page

# Each concerns one page or query, also where it is the tag of a whole reply, such as a 403.
_TAGS = {
    "ROBOTS_FILTER_FAILED": Code.ROBOTS,
    "PROHIBITED_CONTENT": Code.UPSTREAM_REJECTED,
    "CONTENT_FILTER_ERROR": Code.UPSTREAM_REJECTED,
    "NO_CONTENT_FOUND": Code.EMPTY_PAGE,
    "FETCH_DOCUMENT_ERROR": Code.UPSTREAM_REJECTED,
    "CRAWL_NOT_FOUND": Code.HTTP_404,
    "SOURCE_NOT_AVAILABLE": Code.DENIED,
    "UNSUPPORTED_URL": Code.UPSTREAM_REJECTED,
    "CRAWL_NOT_RENDERED": Code.NEEDS_JS,
    "CRAWL_TIMEOUT": Code.TIMEOUT,
    "CRAWL_LIVECRAWL_TIMEOUT": Code.TIMEOUT,
    "CRAWL_UNKNOWN_ERROR": Code.UNREACHABLE,
}
_RESULTS_IN_THE_PRICE = 10
_MOST_HOURS = 24


class _Exa(Api):
    name = "exa"
    home = "https://api.exa.ai"
    reports_cost = True

    def _credentials(self) -> dict[str, str]:
        return {"x-api-key": self._key} if self._key else {}

    def _refusal_of_one(self, response: Response, reply: Loose) -> Code | None:
        return _TAGS.get(reply["tag"].text)


class ExaSearcher(_Exa):
    list_price = Decimal("0.015")  # for ten hits with their text; the reply says what it came to

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        body = {
            "query": request.query,
            "numResults": min(request.max_results, _RESULTS_IN_THE_PRICE),
            "type": "auto",
            "contents": {"text": {"maxCharacters": SNIPPET_CHARS}},
        }
        if wanted := wanted_domains(request, self._services):
            body["includeDomains"] = wanted
        elif unwanted := unwanted_domains(self._services):  # it takes only one of the two
            body["excludeDomains"] = unwanted
        reply = await self._ask("/search", request.deadline, receipt, body)
        self._charge(receipt, reply["costDollars"]["total"].amount)
        return self._hits(request.query, reply, receipt)


class ExaReader(_Exa, RemoteReader):
    list_price = Decimal("0.001")
    failures_are_free = False

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        timeout = milliseconds(request.deadline, 1000, 60_000)
        body = {"urls": [request.url], "text": True, "livecrawlTimeout": timeout}
        # Left to itself, it answers with a copy of any age.
        hours = math.ceil(self._services.settings.cache_seconds / 3600)
        body["maxAgeHours"] = 0 if request.refresh else min(hours, _MOST_HOURS)
        reply = await self._ask("/contents", request.deadline, receipt, body)
        self._charge(receipt, reply["costDollars"]["total"].amount)
        status, page = (_row_for(request.url, reply[part]) for part in ("statuses", "results"))
        if status["status"].text == "error" or status["error"]:
            self._note(receipt, status["error"])
            receipt.note_site_status(_site_status(status["error"]))
            if self.failures_are_free:
                receipt.cost = FREE
            return Failure(code=_code_for(status["error"]))
        if not page:
            raise self._misshapen(receipt, reply)
        result = await judged(
            page["text"].text, request.url, url=page["url"].text, title=page["title"].text
        )
        if isinstance(result, Failure):
            return result
        if status["source"].text == "cached":
            result = as_stored_copy(result, page["crawlDate"].text)
        return replace(result, date=iso_day(page["publishedDate"].text))


class AgentFetchReader(ExaReader):
    name = "agentfetch"
    home = ""
    failures_are_free = True

    def _credentials(self) -> dict[str, str]:
        # Its scheme is not published: Exa's own and the one seen on a compatible service.
        return super()._credentials() | Api._credentials(self)


def _row_for(url: str, listed: Loose) -> Loose:
    """Rows are named by the URL that was asked for, in no promised order."""
    for row in listed.rows:
        if urls.identity(row["id"].text or row["url"].text) == urls.identity(url):
            return row
    return listed.rows[0] if len(listed.rows) == 1 else Loose()


def _site_status(error: Loose) -> int:
    in_tag = Loose(error["tag"].text.removeprefix("CRAWL_HTTP_")).whole
    return in_tag or error["httpStatusCode"].whole or 0


def _code_for(error: Loose) -> Code:
    tag, status = error["tag"].text, _site_status(error)
    return _TAGS.get(tag) or (Code.for_http(status) if status >= 400 else Code.PROVIDER_ERROR)
