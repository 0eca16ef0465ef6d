"""One search. Its hits are cut down to the room that there is, and never paid for in vain."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from didread.engine.fallback import Chain
from didread.engine.operation import Operation
from didread.engine.reading import unless_blank
from didread.engine.recording import NoRoom
from didread.engine.requested import Addresses
from didread.engine.state import TaskState
from didread.errors import UsageError
from didread.net.guard import Guard
from didread.text import urls
from didread.text.words import count, one_line
from didread.values.ledger import entries_for
from didread.values.requests import ReplyLimit, SearchRequest
from didread.values.results import Failure, Hit, Hits

if TYPE_CHECKING:
    from didread.engine.mapping import SiteMap

LONGEST_QUERY = 400

_MOST_RESULTS = 20
_MOST_IN_A_MAP = 10_000
_ONE_HIT = 300  # characters: a title, an address, a date and a few words
_LONGEST_BUDGET = "." * 80


@dataclass(frozen=True, slots=True)
class Searching:
    """One task's searches."""

    state: TaskState
    addresses: Addresses
    guard: Guard
    chain: Chain

    async def search(
        self,
        search: Operation,
        query: str,
        max_results: int,
        site: str | None,
        limit: ReplyLimit | None,
    ) -> Hits | Failure:
        await self.state.open()
        if not 0 < len(query) <= LONGEST_QUERY:
            raise UsageError(f"A query must be text of 1 to {LONGEST_QUERY} characters.")
        most = _at_most(max_results, _MOST_RESULTS)
        if (site := unless_blank(site)) is not None:
            site = await self._vetted(site)
        request = await self._request(search, query, most, site)
        async with search.recording.claiming(_ONE_HIT) as claim:
            found = await self.chain.search(search.spending, request, self.guard.allows_domain)
            if isinstance(found, Failure):
                return found
            shown = whole = _within_limit(found, limit) if limit else found
            while True:
                try:
                    left = await search.recording.record(entries_for(shown), claim)
                    return replace(shown, budget_left=left)
                except NoRoom as shortage:
                    if not (shown := _within_chars(whole, shortage.chars_left)).hits:
                        raise

    async def map(self, call: Operation, url: str, max_results: int) -> SiteMap:
        await self.state.open()
        most, site = _at_most(max_results, _MOST_IN_A_MAP), await self._vetted(url)
        query = one_line(f"site:{urls.redact(site)}", LONGEST_QUERY)
        await call.within_budget(_ONE_HIT)
        found = await self.chain.sites.map(
            call.spending, await self._request(call, query, most, site)
        )
        return replace(found, budget_left=await call.recording.record(entries_for(found)))

    async def _vetted(self, site: str) -> str:
        return urls.without_fragment(await self.addresses.vetted(site, or_above=True))

    async def _request(
        self, call: Operation, query: str, most: int, site: str | None
    ) -> SearchRequest:
        return SearchRequest(
            query=query,
            max_results=most,
            site=site,
            deadline=await call.within_budget(0),
            task_id=self.state.id,
            tenant=self.state.row.tenant,
            lasting=self.state.is_lasting,
            capped=call.spending.is_capped,
        )


def _at_most(max_results: int, most: int) -> int:
    if not is_count(max_results):
        raise UsageError("The number of results or pages must be whole, and 1 or more.")
    return min(max_results, most)


def is_count(number: object) -> bool:
    return type(number) is int and number >= 1


def _within_limit(found: Hits, limit: ReplyLimit) -> Hits:
    def fits(hits: Hits) -> bool:
        return limit.used_by(replace(hits, budget_left=_LONGEST_BUDGET).for_model()) <= 1

    return _trimmed(found, fits)


def _within_chars(found: Hits, chars: int) -> Hits:
    return _trimmed(found, lambda hits: len(hits.text) <= chars)


def _trimmed(found: Hits, fits: Callable[[Hits], bool]) -> Hits:
    """Snippets get shorter first, and then hits go."""
    if fits(found):
        return found
    for longest in (450, 300, 150):
        if fits(briefer := _showing(found, [_brief(hit, longest) for hit in found.hits])):
            return briefer
    kept: list[Hit] = []
    for hit in found.hits:
        for shortened in (_brief(hit, 150), Hit(url=hit.url, title=one_line(hit.title, 60))):
            if fits(_showing(found, [*kept, shortened])):
                kept.append(shortened)
                break
    return _showing(found, kept)


def _brief(hit: Hit, longest: int) -> Hit:
    return replace(hit, snippet=one_line(hit.snippet, longest))


def _showing(found: Hits, hits: list[Hit]) -> Hits:
    note = found.note
    if dropped := len(found.hits) - len(hits):
        note = f"{note} Left out: {count(dropped, 'result')}, for lack of room.".lstrip()
    text = "\n\n".join(hit.for_model() for hit in hits)
    return replace(found, hits=tuple(hits), text=text, note=note)
