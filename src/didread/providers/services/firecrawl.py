"""Firecrawl v2: scrape and search, hosted or on the operator's own server."""

from __future__ import annotations

import base64
from decimal import Decimal

from didread.net.client import Response
from didread.providers.hits import hits_from
from didread.providers.protocol import Receipt
from didread.providers.remote import RemoteReader, final_url, judged
from didread.providers.services.api import Api, milliseconds
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hits, Page
from didread.workers.job import Job

_CREDIT = Decimal("0.005")  # plans differ, and the operator can set the price
_RESULTS_IN_THE_PRICE = 10
_PDF_IN_BASE64 = "JVBERi0"
# These come as HTTP 500, 408 or even 200, though it is the site that failed.
_SITE_FAULTS = {
    "SCRAPE_TIMEOUT": Code.TIMEOUT,
    "SCRAPE_SSL_ERROR": Code.TLS_ERROR,
    "SCRAPE_SITE_ERROR": Code.UNREACHABLE,
    "SCRAPE_DNS_RESOLUTION_ERROR": Code.NO_SUCH_HOST,
    "SCRAPE_UNSUPPORTED_FILE_ERROR": Code.UNSUPPORTED_TYPE,
    "SCRAPE_ALL_ENGINES_FAILED": Code.PROVIDER_ERROR,
}


class _Firecrawl(Api):
    name = "firecrawl"
    home = "https://api.firecrawl.dev"
    needs_key = False

    def _refusal(self, response: Response, reply: Loose) -> Failed | None:
        if code := _SITE_FAULTS.get(reply["code"].text):
            return Failed(code)
        if response.status == 200 and reply["success"].value is False:
            return Failed(Code.PROVIDER_ERROR)
        return None

    def _charge_credits(self, receipt: Receipt, used: Loose) -> None:
        self._charge(receipt, used.amount and used.amount * _CREDIT)


class FirecrawlSearcher(_Firecrawl):
    list_price = 2 * _CREDIT

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        body = {"query": request.query, "limit": min(request.max_results, _RESULTS_IN_THE_PRICE)}
        reply = await self._ask("/v2/search", request.deadline, receipt, body)
        self._charge_credits(receipt, reply["creditsUsed"])
        data = reply["data"]
        if not isinstance(data.value, dict) or (data["web"] and not data["web"].is_list):
            raise self._misshapen(receipt, reply)
        return hits_from(request.query, data["web"].rows)


class FirecrawlReader(_Firecrawl, RemoteReader):
    list_price = _CREDIT

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        timeout = milliseconds(request.deadline, 1000, 60_000)
        body = {"url": request.url, "formats": ["markdown"], "timeout": timeout}
        body["parsers"] = []  # or a PDF would cost a credit for each of its pages, without bound
        body["proxy"] = "basic"  # its default may retry at five times the price that we reserved
        if request.refresh:
            body["maxAge"] = 0
        reply = await self._ask("/v2/scrape", request.deadline, receipt, body)
        text, facts = reply["data"]["markdown"], reply["data"]["metadata"]
        self._charge_credits(receipt, facts["creditsUsed"])
        if not (text.is_text or facts):
            raise self._misshapen(receipt, reply)
        if text.text.startswith(_PDF_IN_BASE64):
            url = final_url(facts["url"].text, request.url)
            job = Job(base64.b64decode(text.text + "=="), url, request.url, 200, {})
            return (await self._services.parsers.parse(job, request.deadline)).result
        return judged(
            text.text,
            request.url,
            url=facts["url"].text,
            title=facts["title"].text,
            status=facts["statusCode"].whole,  # a missing page is a success to Firecrawl
        )
