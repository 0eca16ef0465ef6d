"""From a call and its reply to entries of the ledger."""

from __future__ import annotations

import re
from dataclasses import replace

from didread.text import urls
from didread.text.spans import Windows
from didread.transcripts.grading import fetches, ours, searches
from didread.transcripts.grading.purposes import Purpose, Request
from didread.transcripts.outputs import Output
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

# What hosts and loggers leave where they dropped a result, or moved it to a file.
_NOT_KEPT = re.compile(
    r"\s*(?:\[(?:old tool result content cleared|cleared|redacted|(?:\w+ ){0,3}(?:omitted|removed))"
    r"|<persisted-output>|(?:error: )?result \([\d,]+ characters[^)]*\) exceeds maximum"
    r"|tool result too large)",
    re.IGNORECASE,
)


class Grader:
    """Holds what links one call to another: windows of a page, and redirects left to the model."""

    def __init__(self) -> None:
        self._windows = Windows()
        self._led_to: dict[str, tuple[str, ...]] = {}

    def entries(self, request: Request, output: Output, status: int | None) -> list[Entry] | None:
        """None if the call made no use of the web."""
        if (own := ours.entries(request, output.text, self._windows)) is not None:
            return own
        if request.purpose is Purpose.OTHER:
            return None
        if _NOT_KEPT.match(output.text):
            return not_kept(request) or None
        if request.purpose is not Purpose.FETCH:
            return searches.entries(request, output)
        if not request.urls:
            return [Entry(grade=Grade.UNKNOWN, query=request.tool)]
        if target := fetches.redirect_in(output.text):
            return self._redirected(request.urls[0], target)
        return [self._linked(e) for e in fetches.entries(request, output, status, self._windows)]

    def _redirected(self, asked: str, target: str) -> list[Entry]:
        if fetches.leads_to_the_page(asked, target):
            self._led_to[urls.identity(target)] = (*self._way_to(asked), asked)
        return [Entry(grade=Grade.FAILED, url=asked, code=Code.REDIRECTED_AWAY)]

    def _way_to(self, url: str) -> tuple[str, ...]:
        return self._led_to.get(urls.identity(url), ())

    def _linked(self, entry: Entry) -> Entry:
        return replace(entry, aliases=(*entry.aliases, *self._way_to(entry.url)))


def not_kept(request: Request) -> list[Entry]:
    """For a call whose result is not in the record."""
    match request.purpose:
        case Purpose.FETCH if request.urls:
            return [Entry(grade=Grade.UNKNOWN, url=url) for url in request.urls]
        case Purpose.FETCH | Purpose.SEARCH:
            return [Entry(grade=Grade.UNKNOWN, query=request.query or request.tool)]
    return []
