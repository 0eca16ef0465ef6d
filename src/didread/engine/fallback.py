"""Falling back from one provider to the next, inside one deadline and one budget."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from didread.engine.prices import Prices
from didread.engine.retries import ProviderCall
from didread.engine.spending import Spending
from didread.providers.boundary import Found, Try
from didread.providers.hits import fit_to_show
from didread.providers.pauses import Pauses
from didread.providers.protocol import (
    Provider,
    Reader,
    Receipt,
    Searcher,
)
from didread.providers.remote import worth_another_try
from didread.providers.site.scope import Scope
from didread.providers.site.searcher import SiteSearcher
from didread.values.attempts import Attempt
from didread.values.codes import Code, Fault, Status
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failure, Hits, Page

if TYPE_CHECKING:
    from didread.engine.mapping import Sites

Outcome = tuple[Page | Failure, Receipt]

_TIME_TO_RECORD = 0.1
_HITS_TO_FILTER = 20  # a service knows only the host of a site, and not its folder
_NOT_RENDERED = "No browser was used, so no script was run and nothing was waited for."


class Chain:
    def __init__(
        self, readers: Sequence[Reader], searchers: Sequence[Searcher], pauses: Pauses
    ) -> None:
        self.readers = readers
        self.searchers = searchers
        self._pauses = pauses
        self._prices: dict[int, Prices] = {}

    @functools.cached_property
    def sites(self) -> Sites:
        from didread.engine.mapping import Sites  # most processes never walk a site

        return Sites(self._walker, [r for r in self.readers if r.is_direct and r.renders])

    @property
    def _walker(self) -> SiteSearcher:
        return next(each for each in self.searchers if isinstance(each, SiteSearcher))

    async def read(
        self, spending: Spending, request: ReadRequest
    ) -> tuple[Page | Failure, list[Outcome]]:
        """The best outcome, and every reader's."""
        readers = self._in_order(request)
        best: Page | Failure | None = None
        known: Page | Failure | None = None  # the same, once it says something about the page
        outcomes: list[Outcome] = []
        rendered = False
        for place, reader in enumerate(readers):
            if best and not request.deadline.left:
                break
            if reader.is_archive and best:
                best = await self._or_a_copy(spending, reader, request, best, outcomes)
                continue
            if not reader.could_help(request, known):
                continue
            direct = reader.is_direct
            if_slow = known or (Failure(code=Code.TIMEOUT) if direct else None)
            others = any(later.could_help(request, if_slow) for later in readers[place + 1 :])
            turn = replace(request, deadline=_share(request.deadline, others))
            result, receipt = await self._read_with(spending, reader, turn, outcomes)
            best = _better(best, result, receipt)
            if best is result and (receipt.may_need_js or request.may_need_js):
                request = replace(
                    request, may_need_js=isinstance(best, Page) and receipt.may_need_js
                )
            rendered |= reader.renders and receipt.delivered
            if known or direct or not _leaves_it_open(result, receipt):
                known = best
        if request.render and isinstance(best, Page) and not rendered:
            best = replace(best, note=f"{_NOT_RENDERED} {best.note}".rstrip())
        return best or Failure(code=Code.BAD_REQUEST, note="No reader can take it."), outcomes

    async def search(
        self, spending: Spending, request: SearchRequest, allows_domain: Callable[[str], bool]
    ) -> Hits | Failure:
        result: Hits | Failure = Failure(code=Code.BAD_REQUEST, note="No searcher can take it.")
        searchers = await self._able_to_take(request)
        for searcher in searchers:
            deadline = _share(request.deadline, searcher is not searchers[-1])
            turn = replace(request, deadline=deadline.sooner(_TIME_TO_RECORD))
            if isinstance(searcher, SiteSearcher) and request.site:
                result = _after_a_walk(result, await self.sites.search(spending, turn))
            else:
                attempt = functools.partial(_fit_hits, searcher, turn, allows_domain)
                found, _ = await self._call(spending, searcher, request.query, deadline, attempt)
                if isinstance(result, Failure) or (isinstance(found, Hits) and found.hits):
                    result = found
            # That a service has nothing from a site may only mean that it has not been there.
            is_settled = isinstance(result, Hits) and (result.hits or not request.site)
            if is_settled or not request.deadline.left:
                break
        return result

    async def _able_to_take(self, request: SearchRequest) -> Sequence[Searcher]:
        walker = self._walker
        if not request.site:
            services = [each for each in self.searchers if each is not walker]
            return services or [walker] * (not walker.is_companion)
        is_private = await walker.is_private(request.site, _share(request.deadline, True))
        # An operator who left out our own reader wants no requests to sites from here.
        may_walk = not walker.is_companion or any(reader.is_direct for reader in self.readers)
        able = (each for each in self.searchers if may_walk or each is not walker)
        return [each for each in able if not (is_private and each.remote)]

    def _in_order(self, request: ReadRequest) -> Sequence[Reader]:
        readers = sorted(self.readers, key=lambda reader: reader.is_archive)
        if request.render is None:
            return readers
        plain = [reader for reader in readers if not reader.renders]
        return [*(r for r in readers if r.renders and request.render), *plain]

    async def _or_a_copy(
        self,
        spending: Spending,
        archive: Reader,
        request: ReadRequest,
        best: Page | Failure,
        outcomes: list[Outcome],
    ) -> Page | Failure:
        """Only if every reader that heard from the site found the page dead."""
        heard = (o for o, _ in outcomes if not o.code or o.code.meaning.fault is not Fault.PROVIDER)
        if not all(archive.could_help(request, outcome) for outcome in (best, *heard)):
            return best
        copy, _ = await self._read_with(spending, archive, request, outcomes)
        if isinstance(copy, Page):
            return replace(copy, note=f"The page itself failed with {best.code}. {copy.note}")
        why = copy.note or f"An archived copy could not be had: {copy.code}."
        return replace(best, note=f"{best.note} {why}".lstrip())

    async def _read_with(
        self, spending: Spending, reader: Reader, request: ReadRequest, outcomes: list[Outcome]
    ) -> Outcome:
        inner = replace(request, deadline=request.deadline.sooner(_TIME_TO_RECORD))
        attempt = functools.partial(reader.read, inner)
        outcomes.append(await self._call(spending, reader, request.url, request.deadline, attempt))
        first, receipt = outcomes[-1]
        if not receipt.follow_up:
            return first, receipt
        second, its_receipt = await self._read_with(spending, receipt.follow_up, request, outcomes)
        if its_receipt.delivered or isinstance(first, Failure):
            return second, its_receipt
        return first, receipt

    async def _call(
        self,
        spending: Spending,
        provider: Provider,
        target: str,
        deadline: Deadline,
        attempt: Try[Found],
    ) -> tuple[Found | Failure, Receipt]:
        may_pause, lasting = not provider.is_direct, spending.is_lasting
        if may_pause and (paused := await self._pauses.of_provider(provider.id, lasting=lasting)):
            why = "It is resting after repeated failures, so no request was made."
            spending.log(Attempt(time.time(), provider.name, target, paused.code, detail=why))
            provider.note_resting(paused)
            return paused, Receipt()
        prices = self._prices.setdefault(id(provider), Prices(provider))
        call = ProviderCall(spending, provider, prices, target, deadline)
        result = await call.make(attempt)
        if may_pause and (call.receipt.outage or call.receipt.delivered):
            outage = result if call.receipt.outage and isinstance(result, Failure) else None
            await self._pauses.note_provider(provider.id, outage, lasting=lasting)
        return result, call.receipt


async def _fit_hits(
    searcher: Searcher,
    request: SearchRequest,
    allows_domain: Callable[[str], bool],
    receipt: Receipt,
) -> Hits | Failure:
    in_a_folder = request.site and Scope.of(request.site).folder != "/"
    wider = replace(request, max_results=_HITS_TO_FILTER) if in_a_folder else request
    found = await searcher.search(wider, receipt)
    if isinstance(found, Failure):
        return found
    found = replace(found, query=request.query)
    return fit_to_show(found, request.max_results, allows_domain, request.site)


def _after_a_walk(earlier: Hits | Failure, walked: Hits | Failure) -> Hits | Failure:
    if isinstance(walked, Hits):
        return walked
    if isinstance(earlier, Hits):
        note = f"The site itself failed with {walked.code}, so none of its pages was looked at."
        return replace(earlier, note=f"{earlier.note} {note}".lstrip())
    return earlier if earlier.status is Status.RETRY_LATER else walked


def _share(deadline: Deadline, others_wait: bool) -> Deadline:
    """A slow provider must leave time for the next."""
    return Deadline.after(deadline.left / 2) if others_wait else deadline


def _leaves_it_open(result: Page | Failure, receipt: Receipt) -> bool:
    """Whether any other reader may start afresh after a provider's outcome."""
    return isinstance(result, Failure) and (worth_another_try(result) or not receipt.delivered)


def _better(
    earlier: Page | Failure | None, later: Page | Failure, receipt: Receipt
) -> Page | Failure:
    if isinstance(earlier, Page):
        return later if len(later.text) >= len(earlier.text) else earlier
    if not earlier or isinstance(later, Page) or earlier.status is Status.STOP:
        return later
    # That a fallback broke says less about the page than what the site itself did.
    broke = receipt.outage or later.code.meaning.fault in (Fault.PROVIDER, Fault.OURS)
    return earlier if broke else later
