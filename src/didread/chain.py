"""Falling back from one provider to the next, inside one deadline and one budget."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from didread.books import Books
from didread.calls import Call, Found, Try
from didread.codes import Code, Fault, Status
from didread.deadline import Deadline
from didread.providers.hits import fit_to_show
from didread.providers.protocol import (
    Provider,
    Reader,
    ReadRequest,
    Receipt,
    Searcher,
    SearchRequest,
)
from didread.providers.remote import worth_another_try
from didread.rests import Rests
from didread.results import Failure, Hits, Page
from didread.store.attempts import Attempt

Outcome = tuple[Page | Failure, Receipt]

_TIME_TO_RECORD = 0.1
_NOT_RENDERED = "No browser was used, so no script was run and nothing was waited for."
_DIRECT = ("http", "browser")  # what these meet is the site's doing, never a provider's


class Chain:
    def __init__(self, readers: Sequence[Reader], searchers: Sequence[Searcher]) -> None:
        self.readers = readers
        self.searchers = searchers
        self._rests = Rests()

    async def read(
        self, books: Books, request: ReadRequest
    ) -> tuple[Page | Failure, list[Outcome]]:
        """The best outcome, and every reader's."""
        readers = self._in_order(request)
        best: Page | Failure | None = None
        known: Page | Failure | None = None  # the same, once it says something about the page
        outcomes: list[Outcome] = []
        rendered = False
        for place, reader in enumerate(readers):
            if (best and not request.deadline.left) or not reader.could_help(request, known):
                continue
            direct = reader.name in _DIRECT
            if_slow = known or (Failure(code=Code.TIMEOUT) if direct else None)
            others = any(later.could_help(request, if_slow) for later in readers[place + 1 :])
            turn = replace(request, deadline=_share(request.deadline, others))
            result, receipt = await self._read_with(books, reader, turn, outcomes)
            best = _better(best, result, receipt)
            rendered |= reader.renders and receipt.delivered
            if known or direct or not _leaves_it_open(result, receipt):
                known = best
        if request.render and isinstance(best, Page) and not rendered:
            best = replace(best, note=f"{_NOT_RENDERED} {best.note}".rstrip())
        return best or Failure(code=Code.BAD_REQUEST, note="No reader can take it."), outcomes

    async def search(
        self, books: Books, request: SearchRequest, allows_domain: Callable[[str], bool]
    ) -> Hits | Failure:
        result: Hits | Failure = Failure(code=Code.BAD_REQUEST, note="No searcher is set up.")
        for searcher in self.searchers:
            deadline = _share(request.deadline, searcher is not self.searchers[-1])
            turn = replace(request, deadline=deadline.sooner(_TIME_TO_RECORD))
            attempt = functools.partial(searcher.search, turn)
            result, _ = await self._call(books, searcher, request.query, deadline, attempt)
            if isinstance(result, Hits):
                result = fit_to_show(result, request.max_results, allows_domain)
            if isinstance(result, Hits) or not request.deadline.left:
                break
        return result

    def _in_order(self, request: ReadRequest) -> Sequence[Reader]:
        if request.render is None:
            return self.readers
        plain = [reader for reader in self.readers if not reader.renders]
        return [*(r for r in self.readers if r.renders and request.render), *plain]

    async def _read_with(
        self, books: Books, reader: Reader, request: ReadRequest, outcomes: list[Outcome]
    ) -> Outcome:
        inner = replace(request, deadline=request.deadline.sooner(_TIME_TO_RECORD))
        attempt = functools.partial(reader.read, inner)
        outcomes.append(await self._call(books, reader, request.url, request.deadline, attempt))
        first, receipt = outcomes[-1]
        if not receipt.follow_up:
            return first, receipt
        second, its_receipt = await self._read_with(books, receipt.follow_up, request, outcomes)
        if its_receipt.delivered or isinstance(first, Failure):
            return second, its_receipt
        return first, receipt

    async def _call(
        self, books: Books, provider: Provider, target: str, deadline: Deadline, attempt: Try[Found]
    ) -> tuple[Found | Failure, Receipt]:
        may_rest = provider.name not in _DIRECT
        if may_rest and (resting := await self._rests.under_way(books.cache_store, provider)):
            why = "It is resting after repeated failures, so no request was made."
            await books.log(Attempt(time.time(), provider.name, target, resting.code, detail=why))
            return resting, Receipt()
        call = Call(books, provider, target, deadline)
        result = await call.make(attempt)
        if may_rest and (call.receipt.outage or call.receipt.delivered):
            outage = result if call.receipt.outage and isinstance(result, Failure) else None
            await self._rests.note(books.cache_store, provider, outage)
        return result, call.receipt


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
