"""The searcher that needs no service, and the reader with which it walks a site."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from didread.config.settings import whole_number
from didread.content.parsed import Parsed
from didread.net.client import NETWORK_ERRORS, Response
from didread.providers.protocol import Provider, Receipt, Services
from didread.providers.services.options import Options
from didread.providers.site import listings, markup
from didread.providers.site.plain import HttpReader
from didread.text import urls
from didread.values.budget import FREE
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failure, Page

LLMS_TXT, SITEMAP_XML = "llms.txt", "sitemap.xml"
RARER_SITEMAPS = ("sitemap.xml.gz", "sitemap_index.xml")

_PAGES = 20


class SiteSearcher(Provider):
    """Its place in the chain. Each page of a walk is a call, so `engine.mapping` makes the walk."""

    name = "site"
    price = FREE
    attempts = 1
    is_direct = True
    remote = False

    def __init__(self, services: Services) -> None:
        self.services = services
        options = Options(services.settings, self.name)
        self.max_pages = (
            options.get("max_pages", _above_zero, "a whole number above zero") or _PAGES
        )

    async def is_private(self, site: str, deadline: Deadline) -> bool:
        """Where a private range is allowed, only its address tells whether a name is in it."""
        guard, host = self.services.guard, urls.host(site)
        if self.services.settings.allow_ranges and not guard.knows_as_private(host):
            try:
                async with deadline.enforced():
                    await guard.vet_for_proxy(host, urls.port(site))
            except NETWORK_ERRORS:
                return True
        return guard.knows_as_private(host)

    async def search(self, request: SearchRequest, receipt: Receipt) -> Failure:
        """What a search gets that names no site."""
        note = "The searcher that is set up searches one site at a time: give its URL as site."
        return Failure(code=Code.BAD_REQUEST, note=note)


def _above_zero(value: object) -> int:
    if not (number := whole_number(value)):
        raise ValueError
    return number


def is_a_missed_guess(url: str, result: Page | Failure) -> bool:
    """Like a missing robots.txt, it is no call."""
    name = url.rpartition("/")[2]
    return isinstance(result, Failure) and name in (LLMS_TXT, SITEMAP_XML, *RARER_SITEMAPS)


class WalkReader(HttpReader):
    """Reads sitemaps too, whatever type they are served as, and links that no one would see."""

    name = "site"
    attempts = 2

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure:
        result = await super().read(request, receipt)
        if is_a_missed_guess(request.url, result):
            receipt.delivered = receipt.retry = False
        return result

    async def _judge(
        self, request: ReadRequest, response: Response, requested: str, receipt: Receipt
    ) -> Parsed:
        if response.status == 200 and listings.may_be_a_sitemap(response.body):
            arguments = (response.body, response.url, self._settings.max_bytes)
            if page := await asyncio.to_thread(listings.sitemap_as_page, *arguments):
                return Parsed(replace(page, code=response.shortfall or page.code))
        parsed = await super()._judge(request, response, requested, receipt)
        if response.status == 200 and "html" in response.headers.get("content-type", ""):
            found = (parsed.result, response.body, response.url)
            return parsed.holding(await asyncio.to_thread(markup.with_all_links, *found))
        return parsed
