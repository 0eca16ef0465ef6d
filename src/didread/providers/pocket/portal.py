"""AgentSearch's Search, Extract and Render, each one paid call through the Pocket portal."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from didread.providers.domains import wanted_domains, with_operators
from didread.providers.pocket import replies
from didread.providers.pocket.purchase import Order, Purchase
from didread.providers.pocket.wallet import PRICE, Wallet
from didread.providers.protocol import Provider, Receipt, Services
from didread.providers.remote import RemoteReader, off_the_loop
from didread.providers.services.api import cut_short, excerpt, milliseconds
from didread.providers.services.options import Options
from didread.text.untrusted_json import Loose
from didread.values.budget import FREE, from_millionths
from didread.values.codes import Code, Status
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hits, Page

Found = TypeVar("Found", Page, Hits)

_HOME = "https://agent.pocket.network"
_MOST_RESULTS = 5
_MOST_CHARS = 100_000


class _Portal(Provider):
    name = "pocket"
    attempts = 2

    def __init__(self, services: Services) -> None:
        self._services = services
        self._options = Options(services.settings, "pocket")
        self.address = self._options.url() or _HOME
        self.wallet = Wallet(self._options, services)
        # The real price is in each 402, and a higher one asks the budget again.
        self.price = FREE if self.wallet.quote_only else from_millionths(PRICE)

    @property
    def problem(self) -> str:
        return self.wallet.problem

    async def _buy(
        self,
        operation: str,
        body: Mapping[str, object],
        request: ReadRequest | SearchRequest,
        receipt: Receipt,
        translate: Callable[[Loose, Receipt], Found | Failure],
    ) -> Found | Failure:
        url = f"{self.address}/v1/agentsearch-web-{operation}-v1/v1/{operation}"
        order = Order(url, body, request.deadline, request.capped)
        purchase = Purchase(order, self.wallet, self._options, self._services)

        async def attempt(receipt: Receipt) -> Found | Failure:
            receipt.resume = attempt
            response = await purchase.send(receipt)
            size = len(response.body)
            reply = await off_the_loop(size, lambda: Loose.parse(response.body))
            receipt.delivered = 200 <= response.status < 300
            if not receipt.delivered:
                by_status = Code.for_http(response.status).status is Status.RETRY_LATER
                code = replies.portal_failure(reply["error"], by_status)
                receipt.detail = excerpt(response)
                receipt.retry = code is Code.PROVIDER_DOWN
                receipt.outage = code is not Code.UPSTREAM_REJECTED
                raise Failed(code, retry_after=response.retry_after if receipt.retry else None)
            if response.shortfall:
                raise Failed(cut_short(response.shortfall))
            data = reply["data"]
            receipt.outage = not data
            receipt.request_id = data["request_id"].text or data["error"]["request_id"].text
            result = await off_the_loop(size, lambda: translate(data, receipt))
            if data["error"] or result.code is Code.PROVIDER_ERROR:
                receipt.detail = str(data["error"].value or excerpt(response))
            receipt.note_site_status(replies.site_status(data))
            return result

        return await attempt(receipt)


class PocketSearcher(_Portal):
    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure:
        def translate(data: Loose, receipt: Receipt) -> Hits | Failure:
            result = replies.hits_in(data, request.query)
            receipt.outage = result.code is Code.PROVIDER_DOWN  # and each one is paid for
            return result

        query = with_operators(request.query, wanted_domains(request, self._services))
        body = {"query": query, "max_results": min(request.max_results, _MOST_RESULTS)}
        return await self._buy("search", body, request, receipt, translate)


class PocketRenderer(_Portal, RemoteReader):
    name = "pocket-render"
    renders = True
    is_companion = True

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        """Only when a browser is asked for outright. Otherwise it is Extract's follow-up."""
        return bool(request.render) and super().could_help(request, so_far)

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        def translate(data: Loose, _: Receipt) -> Page | Failure:
            return self._vetted(replies.rendered_page_in(data, request.url))

        waits = {"wait_until": request.wait_until, "wait_for_selector": request.selector}
        body = _page_order(request) | {name: wait for name, wait in waits.items() if wait}
        return await self._buy("render", body, request, receipt, translate)


class PocketReader(_Portal, RemoteReader):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._renderer = PocketRenderer(services)

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        return not request.render and super().could_help(request, so_far)

    async def _fetch(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        def translate(data: Loose, receipt: Receipt) -> Page | Failure:
            result = self._vetted(replies.page_in(data, request.url))
            has_scripts = "html" in (data["meta"]["content_type"].text or "html").lower()
            if replies.is_thin(result) and has_scripts and request.render is None:
                receipt.follow_up = self._renderer
            return result

        body = _page_order(request) | {"timeout_ms": milliseconds(request.deadline, 1000, 4000)}
        return await self._buy("extract", body, request, receipt, translate)


def _page_order(request: ReadRequest) -> dict[str, object]:
    return {"url": request.url, "formats": ["markdown"], "max_chars": _MOST_CHARS}
