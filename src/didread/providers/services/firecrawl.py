"""Firecrawl v2: scrape and search, hosted or on the operator's own server."""

from __future__ import annotations

import base64
from decimal import Decimal

from didread.net.client import Response
from didread.providers.causes import blames_the_page, cause_in
from didread.providers.domains import unwanted_domains, wanted_domains
from didread.providers.hits import hits_from
from didread.providers.protocol import Receipt
from didread.providers.remote import RemoteReader, as_stored_copy, final_url, judged
from didread.providers.services.api import Api, milliseconds
from didread.text.untrusted_json import Loose
from didread.values.codes import Code
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hits, Page
from didread.workers.job import Job
from didread.workers.turns import Owner

_CREDIT = Decimal("0.005")  # plans differ, and the operator can set the price
_RESULTS_IN_THE_PRICE = 10
_PDF_IN_BASE64 = "JVBERi0"
# These come as HTTP 500, 408, 403 or even 200, though they concern one page.
_OF_ONE_PAGE = {
    "SCRAPE_TIMEOUT": Code.TIMEOUT,
    "SCRAPE_SSL_ERROR": Code.TLS_ERROR,
    "SCRAPE_SITE_ERROR": Code.UNREACHABLE,
    "SCRAPE_DNS_RESOLUTION_ERROR": Code.NO_SUCH_HOST,
    "SCRAPE_UNSUPPORTED_FILE_ERROR": Code.UNSUPPORTED_TYPE,
    "SCRAPE_PDF_INSUFFICIENT_TIME_ERROR": Code.TIMEOUT,
    "SCRAPE_PDF_ANTIBOT_ERROR": Code.BOT_WALL,
    "SCRAPE_DOCUMENT_ANTIBOT_ERROR": Code.BOT_WALL,
    "SCRAPE_PDF_OCR_REQUIRED": Code.NO_TEXT_LAYER,
    "UNSUPPORTED_SITE": Code.UPSTREAM_REJECTED,
    "CRAWL_DENIAL": Code.UPSTREAM_REJECTED,
    "SAFE_MODE_BLOCKED": Code.UPSTREAM_REJECTED,
    "THIRD_PARTY_DATA_TERMS_REQUIRED": Code.UPSTREAM_REJECTED,
    "unsafe_domain_blocked": Code.UPSTREAM_REJECTED,
}


class _Firecrawl(Api):
    name = "firecrawl"
    home = "https://api.firecrawl.dev"
    needs_key = False
    reports_cost = True

    def _refusal(self, response: Response, reply: Loose) -> Failed | None:
        if response.status == 200 and reply["success"].value is False:
            return Failed(Code.PROVIDER_ERROR)
        return None

    def _charge_credits(self, receipt: Receipt, used: Loose) -> None:
        self._charge(receipt, used.amount and used.amount * _CREDIT)


class FirecrawlSearcher(_Firecrawl):
    list_price = 2 * _CREDIT

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        body = {"query": request.query, "limit": min(request.max_results, _RESULTS_IN_THE_PRICE)}
        if wanted := wanted_domains(request, self._services):
            body["includeDomains"] = wanted
        elif unwanted := unwanted_domains(self._services):  # it takes only one of the two
            body["excludeDomains"] = unwanted
        reply = await self._ask("/v2/search", request.deadline, receipt, body)
        self._charge_credits(receipt, reply["creditsUsed"])
        data = reply["data"]
        if not isinstance(data.value, dict) or (data["web"] and not data["web"].is_list):
            raise self._misshapen(receipt, reply)
        return hits_from(request.query, data["web"].rows)


class FirecrawlReader(_Firecrawl, RemoteReader):
    list_price = _CREDIT

    def _refusal_of_one(self, response: Response, reply: Loose) -> Code | None:
        code, said = reply["code"].text, reply["error"].text
        if code in ("SCRAPE_SITE_ERROR", "CRAWL_DENIAL"):  # which have many causes
            return cause_in(said) or _OF_ONE_PAGE[code]
        if code in _OF_ONE_PAGE or code.startswith("SCRAPE_"):
            return _OF_ONE_PAGE.get(code, Code.PROVIDER_ERROR)
        if response.status == 403 and blames_the_page(said):  # a site on its blocklist
            return Code.UPSTREAM_REJECTED
        return None

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        timeout = milliseconds(request.deadline, 1000, 60_000)
        body = {"url": request.url, "formats": ["markdown"], "timeout": timeout}
        body["parsers"] = []  # or a PDF would cost a credit for each of its pages, without bound
        body["proxy"] = "basic"  # its default may retry at five times the price that we reserved
        body["skipTlsVerification"] = False  # by default it accepts any certificate
        oldest = 0 if request.refresh else self._services.settings.cache_seconds
        body["maxAge"] = int(oldest * 1000)  # by default, two days
        reply = await self._ask("/v2/scrape", request.deadline, receipt, body)
        text, facts = reply["data"]["markdown"], reply["data"]["metadata"]
        self._charge_credits(receipt, facts["creditsUsed"])
        if not (text.is_text or facts):
            raise self._misshapen(receipt, reply)
        receipt.note_site_status(facts["statusCode"].whole)
        result = await self._page(text.text, facts, request)
        if isinstance(result, Page) and facts["cacheState"].text == "hit":
            return as_stored_copy(result, facts["cachedAt"].text)
        return result

    async def _page(self, text: str, facts: Loose, request: ReadRequest) -> Page | Failure:
        if text.startswith(_PDF_IN_BASE64):
            url = final_url(facts["url"].text, request.url)
            job = Job(base64.b64decode(text + "=="), url, request.url, 200, {})
            owner = Owner(request.tenant, request.task_id)
            return (await self._services.parsers.parse(job, request.deadline, owner)).result
        return await judged(
            text,
            request.url,
            url=facts["url"].text,
            title=facts["title"].text,
            status=facts["statusCode"].whole,  # a missing page is a success to Firecrawl
        )
