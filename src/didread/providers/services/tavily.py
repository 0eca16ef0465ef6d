"""Tavily: search and extract, with a key or without."""

from __future__ import annotations

from decimal import Decimal

from didread.net.client import Response
from didread.providers.causes import blames_the_page, cause_in
from didread.providers.domains import unwanted_domains, wanted_domains
from didread.providers.protocol import Receipt, Services
from didread.providers.remote import RemoteReader, judged
from didread.providers.services.api import Api
from didread.text.untrusted_json import Loose
from didread.values.budget import FREE
from didread.values.codes import Code
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hits, Page

_CREDIT = Decimal("0.008")
_A_MOMENT = 60  # seconds
_CAP_REACHED = (
    "The cap on calls without a key is reached. To go on, set TAVILY_API_KEY and name tavily, or"
    " add another searcher, as in `--searcher brave` or DIDREAD_SEARCHERS=tavily-keyless,brave."
    " `didread doctor` lists them."
)


class _Tavily(Api):
    name = "tavily"
    home = "https://api.tavily.com"
    needs_key = False

    def _credentials(self) -> dict[str, str]:
        return super()._credentials() if self._has_key else {"x-tavily-access-mode": "keyless"}

    def _refusal(self, response: Response, reply: Loose) -> Failed | None:
        limit = reply["error"]  # only the key-less mode answers in this shape
        if (wait := limit["retry_after_seconds"].amount) is not None or limit["window"]:
            if limit["window"].text in ("hour", "day", "month") or (wait or 0) > _A_MOMENT:
                self._options.tell_operator(_CAP_REACHED)
            return Failed(Code.PROVIDER_DOWN, retry_after=float(wait or 0) or response.retry_after)
        return None


class TavilySearcher(_Tavily):
    list_price = _CREDIT

    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        if all(word.lower().startswith("site:") for word in request.query.split()):
            raise Failed(Code.BAD_REQUEST, "Add words to look for: `site:` alone is not enough.")
        domains = {
            "include_domains": wanted_domains(request, self._services),
            "exclude_domains": unwanted_domains(self._services),
        }
        body = {"query": request.query, "max_results": request.max_results, "search_depth": "basic"}
        body |= {name: listed for name, listed in domains.items() if listed}
        reply = await self._ask("/search", request.deadline, receipt, body)
        return self._hits(request.query, reply, receipt)


class KeylessSearcher(TavilySearcher):
    """The default. It spends nothing, even if a key happens to be in the settings."""

    name = "tavily-keyless"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._key, self._has_key, self.price = "", False, FREE
        for name in self._options.key_headers():
            del self._own_headers[name]

    def note_resting(self, failure: Failure) -> None:
        if (failure.retry_after or 0) > _A_MOMENT:  # another process may have met the cap
            self._options.tell_operator(_CAP_REACHED)


class TavilyReader(_Tavily, RemoteReader):
    list_price = _CREDIT / 5

    def _refusal_of_one(self, response: Response, reply: Loose) -> Code | None:
        is_barred = response.status == 403 and blames_the_page(reply["detail"]["error"].text)
        return Code.UPSTREAM_REJECTED if is_barred else None

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        body = {"urls": [request.url], "format": "markdown", "extract_depth": "basic"}
        reply = await self._ask("/extract", request.deadline, receipt, body)
        for page in reply["results"].rows:
            text = page["raw_content"].text
            return await judged(text, request.url, url=page["url"].text, title=page["title"].text)
        if not reply["failed_results"].rows:
            raise self._misshapen(receipt, reply)
        self._note(receipt, reply["failed_results"])  # the reason is free text, with no code
        receipt.cost = FREE
        cause = cause_in(reply["failed_results"].rows[0]["error"].text)
        return Failure(code=cause or Code.PROVIDER_ERROR)
