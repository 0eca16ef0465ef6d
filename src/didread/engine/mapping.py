"""Searching and listing a site by walking it. Each page is a call, and none goes on record."""

from __future__ import annotations

import asyncio
import math
from dataclasses import dataclass

from didread.engine.fallback import Chain
from didread.engine.fetching import Fetching
from didread.engine.spending import Spending
from didread.providers.hits import fit_to_show
from didread.providers.protocol import Reader
from didread.providers.site.frontier import Frontier
from didread.providers.site.relevance import Query
from didread.providers.site.searcher import SiteSearcher, WalkReader
from didread.providers.site.visit import Visit
from didread.providers.site.walk import Walk
from didread.text.words import count, one_line, printable
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failed, Failure, Hit, Hits, Page, fenced

_TIME_TO_RANK = 1.0
_LONGEST_TITLE = 100


@dataclass(frozen=True, kw_only=True)
class _Listed(Hit):
    def for_model(self) -> str:
        return f"{self.url} {self.title}".rstrip()


@dataclass(frozen=True, kw_only=True)
class SiteMap(Hits):
    """The pages of the site at `url`. Each of its `hits` has a URL, and a title if one is known."""

    def for_model(self) -> str:
        facts = self._facts(f"MAP {one_line(self.url, 300)}", count(len(self.hits), "page"))
        warning = "These are addresses, not pages: read a page before you rely on it."
        return f"{facts}\n{warning} {self.note}\n{fenced(self.text)}"


class Sites:
    def __init__(self, searcher: SiteSearcher, browsers: list[Reader]) -> None:
        """Only readers that go to the site themselves take part, so a walk costs no money."""
        self._services = services = searcher.services
        self._pages = searcher.max_pages
        chain = Chain([WalkReader(services), *browsers], [], services.pauses)
        self._fetching = Fetching(services, chain)
        self._has_a_browser = bool(browsers)

    async def search(self, spending: Spending, request: SearchRequest) -> Hits | Failure:
        try:
            walk = await self._walk(spending, request, Query(request.query))
        except Failed as failed:
            return failed.failure
        hits, absent = await asyncio.to_thread(_best, walk.frontier, request.max_results)
        note = walk.account
        if absent:
            note += f" The text of those has nothing on: {one_line(', '.join(absent))}."
        if not hits and any(not page.is_tried for page in walk.frontier.pages.values()):
            note += " The other pages may: try other words, or a narrower site."
        return fit_to_show(Hits(query=request.query, hits=hits, note=note), request.max_results)

    async def map(self, spending: Spending, request: SearchRequest) -> SiteMap:
        """As many pages as were asked for and as the task may be shown. Raises `Failed`."""
        walk = await self._walk(spending, request, Query(""))
        known = [page for page in walk.frontier.pages.values() if not page.is_gone]
        pages = await walk.allowed(known, request.max_results, request.deadline)
        room, hits = await spending.chars_left(), []
        for page in pages:
            hit = _Listed(url=printable(page.url), title=one_line(page.title, _LONGEST_TITLE))
            if (room := room - len(hit.for_model()) - 1) < 0:
                break
            hits.append(hit)
        note = walk.account
        if more := sum(not page.is_gone for page in known) - len(hits):
            note += f" {more:,} are not listed here."
        return SiteMap(
            url=walk.home,
            query=request.query,
            hits=tuple(hits),
            text="\n".join(hit.for_model() for hit in hits),
            note=note,
        )

    async def _walk(self, spending: Spending, request: SearchRequest, query: Query) -> Walk:
        async def get(url: str, deadline: Deadline, render: bool | None = False) -> Page | Failure:
            asked = ReadRequest(
                url=url,
                deadline=deadline,
                task_id=request.task_id,
                tenant=request.tenant,
                lasting=request.lasting,
                render=render,
            )
            try:
                result = await self._fetching.get(spending, asked)
            except TimeoutError:
                return Failure(code=Code.TIMEOUT)
            # A browser asks the site for much more, so it is only for a page with no text.
            if result.code is Code.NEEDS_JS and render is False and self._has_a_browser:
                return await get(url, deadline, render=True)
            return result

        assert request.site
        left = await spending.calls_left()
        calls = left if math.isinf(left) else math.ceil(left / 2)  # the rest is for reading hits
        deadline = request.deadline.sooner(_TIME_TO_RANK)
        walk = Walk(Visit(self._services, get, request.site, deadline, calls), query)
        await walk.run(self._pages)
        return walk


def _best(frontier: Frontier, most: int) -> tuple[tuple[Hit, ...], list[str]]:
    """The hits, and the query's words that no page had."""
    weigh, found = frontier.weights, 0
    for _, reading in frontier.readings:
        found |= reading.found
    hits = tuple(
        Hit(url=reading.url, title=reading.title, snippet=reading.snippet(weigh))
        for _, reading in frontier.hits()[:most]
    )
    return hits, frontier.query.words_outside(found)
