"""Falling back from one provider to the next, inside one deadline and one budget."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace

from didread.books import Books
from didread.calls import make_call
from didread.codes import Code, Fault
from didread.providers.protocol import Reader, ReadRequest, Receipt, Searcher, SearchRequest
from didread.results import Failure, Hits, Page

_TIME_TO_RECORD = 0.1


class Chain:
    def __init__(self, readers: Sequence[Reader], searchers: Sequence[Searcher]) -> None:
        self.readers = readers
        self.searchers = searchers

    async def read(
        self, books: Books, request: ReadRequest
    ) -> tuple[Page | Failure, list[tuple[Page | Failure, Receipt]]]:
        """The best outcome, and every reader's."""
        deadline = request.deadline
        request = replace(request, deadline=deadline.sooner(_TIME_TO_RECORD))
        best: Page | Failure | None = None
        outcomes: list[tuple[Page | Failure, Receipt]] = []
        for reader in self._in_order(request):
            if (best is None or request.deadline.left) and reader.could_help(request, best):
                attempt = functools.partial(reader.read, request)
                outcomes.append(await make_call(books, reader, request.url, deadline, attempt))
                best = _better(best, outcomes[-1][0])
        return best or Failure(code=Code.BAD_REQUEST, note="No reader can take it."), outcomes

    def _in_order(self, request: ReadRequest) -> Sequence[Reader]:
        if request.render is None:
            return self.readers
        plain = [reader for reader in self.readers if not reader.renders]
        return [*(r for r in self.readers if r.renders and request.render), *plain]

    async def search(self, books: Books, request: SearchRequest) -> Hits | Failure:
        result: Hits | Failure = Failure(code=Code.BAD_REQUEST, note="No searcher is set up.")
        for searcher in self.searchers:
            attempt = functools.partial(searcher.search, request)
            result, _ = await make_call(books, searcher, request.query, request.deadline, attempt)
            if isinstance(result, Hits) or not request.deadline.left:
                break
        return result


def _better(earlier: Page | Failure | None, later: Page | Failure) -> Page | Failure:
    if isinstance(earlier, Page):
        return later if len(later.text) > len(earlier.text) else earlier
    # That a fallback broke says less about the page than what the site itself did.
    broke = isinstance(later, Failure) and later.code.meaning.fault in (Fault.PROVIDER, Fault.OURS)
    return earlier if earlier and broke else later
