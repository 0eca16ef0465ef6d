"""A walk of a site: its first page, its listings, and then its links, a few pages at a time."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable

from didread.providers.site.catalogue import Catalogue, Known
from didread.providers.site.frontier import Frontier
from didread.providers.site.listings import SITEMAP, SITEMAP_INDEX
from didread.providers.site.relevance import Query
from didread.providers.site.scope import Scope
from didread.providers.site.searcher import LLMS_TXT, RARER_SITEMAPS, SITEMAP_XML
from didread.providers.site.visit import Visit
from didread.text import urls
from didread.text.words import count, fold
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed, Failure, Page

_AT_ONCE = 4
_MOST_LISTINGS = 10
_FREE_LISTINGS = 3  # each further one is asked for in place of a page
_MOST_SITEMAPS_TO_CHOOSE_FROM = 1000
_GONE = (Code.HTTP_404, Code.HTTP_410, Code.SOFT_404, Code.ROBOTS)
# A folder may have no page of its own, and its site still list the pages in it.
_NO_FIRST_PAGE = (*_GONE, Code.HTTP_403, Code.EMPTY_PAGE, Code.NEEDS_JS)


class Walk:
    """Work on what the site sent runs in a thread, since its size is a stranger's choice."""

    def __init__(self, visit: Visit, query: Query) -> None:
        self._visit = visit
        self._listings: set[str] = set()
        self._tried = self._unread = 0
        self.home = urls.without_password(visit.start)
        self._catalogue = Catalogue(Scope.of(visit.start), query, visit.may_follow)
        self.frontier = Frontier(self._catalogue, visit.deadline)

    async def run(self, pages: int) -> None:
        """Raises `Failed` if nothing of the site could be seen."""
        visit, frontier = self._visit, self.frontier
        first = await visit.fetch(visit.start)
        if isinstance(first, Failure) and first.code not in _NO_FIRST_PAGE:
            raise _unseen(first)
        home = self.home = first.url if isinstance(first, Page) else self.home
        if not self._catalogue.scope.holds(home):  # the site has moved
            self._catalogue.scope = Scope.of(home)
        sitemaps = await visit.arrive_at(urls.origin(home))
        if first.title in (SITEMAP, SITEMAP_INDEX):
            sitemaps = [visit.start]
        else:
            await self._take(self._catalogue.known(home, 0), first)
        await self._read_listings(urls.origin(home), sitemaps)
        if isinstance(first, Failure) and len(frontier.pages) <= 1:
            raise _unseen(first)
        pages -= max(0, min(len(self._listings) - _FREE_LISTINGS, pages // 2))
        while self._tried < pages:
            width = min(1 if visit.delay else _AT_ONCE, pages - self._tried, visit.calls_left)
            order = await asyncio.to_thread(frontier.in_turn, self._tried, int(max(1, width)))
            wave = await self.allowed(order, int(max(1, width)), visit.deadline)
            if not (wave and await visit.may_go_on()):
                break
            await self._fetch_together(wave)

    async def allowed(self, pages: Iterable[Known], most: int, deadline: Deadline) -> list[Known]:
        """The first of these that robots.txt leaves open, as far as there is time to tell."""
        chosen: dict[str, Known] = {}
        for number, page in enumerate(pages):
            if len(chosen) >= most or (number >= most and not deadline.left):
                break
            if await self._visit.is_closed(page.url):
                page.is_tried = page.is_gone = True
            else:
                chosen[page.url] = page
            if number % 50 == 49:
                await asyncio.sleep(0)
        return list(chosen.values())

    @property
    def account(self) -> str:
        """How much of the site was seen, for the model."""
        frontier = self.frontier
        known = sum(not page.is_gone for page in frontier.pages.values())
        sentences = (
            f"Looked at {count(len(frontier.readings), 'page')} of the {known:,} found there.",
            "Some of its links or text were passed over." if self._catalogue.is_full else "",
            f"{self._unread:,} could not be read, or not whole." if self._unread else "",
            self._visit.why_it_ended,
        )
        return " ".join(filter(None, sentences))

    async def _read_listings(self, origin: str, sitemaps: list[str]) -> None:
        """Each kind is looked for in the folder, and failing that at the root."""
        folders = dict.fromkeys((self._catalogue.scope.folder, "/"))
        for name, named in ((LLMS_TXT, []), (SITEMAP_XML, sitemaps)):
            for group in (named, *([f"{origin}{folder}{name}"] for folder in folders)):
                if await self._read_group(group):
                    break
        for name in RARER_SITEMAPS:
            if len(self.frontier.pages) <= 1:  # there is nothing else to go on
                await self._read_group([f"{origin}/{name}"])

    async def _read_group(self, waiting: list[str]) -> bool:
        """Take in these listings and those that they name. Says whether any named a page."""
        has_listed = False
        while waiting := [url for url in waiting if url not in self._listings]:
            # A listing is of no use without a call left for a page.
            if len(self._listings) >= _MOST_LISTINGS or self._visit.calls_left < 2:
                self._catalogue.is_full |= has_listed
                break
            if not await self._visit.may_go_on():
                break
            self._listings.add(url := await asyncio.to_thread(max, waiting, key=self._nearness))
            if isinstance(listing := await self._visit.fetch(url), Failure):
                continue
            self._catalogue.is_full |= bool(listing.code)
            if listing.title == SITEMAP_INDEX:
                waiting = [*waiting, *listing.text.split("\n")][:_MOST_SITEMAPS_TO_CHOOSE_FROM]
            else:
                has_listed |= await asyncio.to_thread(self.frontier.take_listing, listing)
        return has_listed

    def _nearness(self, sitemap: str) -> tuple[int, int]:
        """A large site's sitemaps are often named after its sections."""
        name = fold(sitemap.split("/", 3)[-1])
        steps = fold(self._catalogue.scope.folder).strip("/").split("/")
        return sum(step in name for step in steps), self.frontier.query.terms_in(name).bit_count()

    async def _fetch_together(self, wave: list[Known]) -> None:
        fetches = [asyncio.create_task(self._visit.fetch(page.url)) for page in wave]
        try:
            for page, fetch in zip(wave, fetches, strict=True):
                await self._take(page, await fetch)
        finally:
            for unfinished in fetches:
                unfinished.cancel()
            await asyncio.gather(*fetches, return_exceptions=True)

    async def _take(self, asked: Known | None, result: Page | Failure) -> None:
        self._tried += 1
        is_gone = result.code in _GONE
        self._unread += bool(result.code) and not is_gone
        if asked:
            asked.is_tried, asked.is_gone = True, is_gone
        if isinstance(result, Page):
            await asyncio.to_thread(self.frontier.take, asked, result)


def _unseen(first: Failure) -> Failed:
    note = f"It is the site's address that failed, so no page was looked at. {first.note}"
    return Failed(first.code, note.rstrip(), first.retry_after)
