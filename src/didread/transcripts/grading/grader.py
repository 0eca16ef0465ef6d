"""From a call and its reply to entries of the ledger."""

from __future__ import annotations

import re
from dataclasses import replace

from didread.text import urls
from didread.text.spans import Windows
from didread.transcripts.grading import fetches, ours, searches
from didread.transcripts.grading.purposes import WEB_RUN, Purpose, Request
from didread.transcripts.grading.saved import SavedPages, names_for_a_copy
from didread.transcripts.grading.web_run import WebRun
from didread.transcripts.outputs import Output
from didread.transcripts.steps import ToolResult
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

# What hosts and loggers leave where they dropped a result, or moved it to a file.
_NOT_KEPT = re.compile(
    r"\s*(?:\[(?:old tool result content cleared|cleared|redacted|(?:\w+ ){0,3}(?:omitted|removed))"
    r"|<persisted-output>|(?:error: )?result \([\d,]+ characters[^)]*\) exceeds maximum"
    r"|tool result too large)",
    re.IGNORECASE,
)
_READ = (Grade.FULL, Grade.PARTIAL, Grade.DIGEST)


class Grader:
    """Holds what links one call to another: windows of a page, and redirects left to the model."""

    def __init__(self) -> None:
        self._windows = Windows()
        self._led_to: dict[str, tuple[str, ...]] = {}
        self._web_run = WebRun()
        self.saved = SavedPages()

    def for_reply(self, request: Request, reply: ToolResult, output: Output) -> list[Entry] | None:
        """As `entries`, for a caller that follows the whole run, other tools included."""
        if reply.output is None and not reply.is_error:
            return not_kept(request) or None
        if request.purpose is Purpose.FETCH and self.saved.keep(request, output):
            return [Entry(grade=Grade.SNIPPET, query=request.tool)]  # the web was used, no more
        if not reply.is_reshaped:
            return self.entries(request, output, reply.status)
        found = self.entries(
            request, replace(output, is_cut=request.purpose is Purpose.FETCH), None
        )
        return found and [
            replace(entry, grade=Grade.OPAQUE, code="", text="") if entry.grade in _READ else entry
            for entry in found
        ]

    def entries(self, request: Request, output: Output, status: int | None) -> list[Entry] | None:
        """None if the call made no use of the web."""
        if request.tool == WEB_RUN:
            return self._web_run.entries(request, output)
        if (own := ours.entries(request, output.text, self._windows)) is not None:
            return own
        if request.purpose is Purpose.OTHER:
            return None
        if _NOT_KEPT.match(output.text):
            return not_kept(request) or None
        if request.purpose is not Purpose.FETCH:
            return searches.entries(request, output)
        if not request.urls:
            return [] if output.is_error else [Entry(grade=Grade.UNKNOWN, query=request.tool)]
        if target := fetches.redirect_in(output.text):
            return self._redirected(request.urls[0], target)
        if names_for_a_copy(request, output):
            return [Entry(grade=Grade.OPAQUE, url=url) for url in request.urls]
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
