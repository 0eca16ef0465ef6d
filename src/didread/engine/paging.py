"""Cutting the view that was asked for from a whole page, and recording it as shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from didread.engine import views
from didread.engine.recording import NoRoom, Recording
from didread.engine.views import View
from didread.errors import UsageError
from didread.values.codes import Code
from didread.values.requests import ViewRequest
from didread.values.results import Failure, Page

SMALLEST_USEFUL_VIEW = 100


async def show(
    recording: Recording, page: Page, requested_url: str, asked: ViewRequest
) -> Page | Failure:
    """A page that comes back is on record; a failure is not yet."""
    text = page.whole_text if asked.whole and page.whole_text else page.text
    past_the_end = asked.is_window and asked.offset >= len(text)
    # A failure says "You have not read it", which must be true.
    if past_the_end and not await recording.has_shown(page.url):
        raise UsageError(_past_the_end(text))
    limit = asked.max_chars
    while True:
        view = _cut(asked, text, "" if asked.whole else page.whole_text, limit)
        try:
            unseen, left = await recording.record_view(page, requested_url, text, view)
            break
        except NoRoom as shortage:
            if (limit := shortage.chars_left) < SMALLEST_USEFUL_VIEW:
                return Failure(code=Code.BUDGET, url=page.url)
    notes = [view.note, "" if asked.whole else page.note]
    if asked.whole and page.whole_text and unseen:
        notes.append("These offsets hold only with whole=true (--whole).")
    span = next_offset = None
    if asked.is_window and not past_the_end:
        span = view.spans[0]
        next_offset = span[1] if span[1] < len(text) else unseen[0][0] if unseen else None
        code = Code.TRUNCATED if unseen else page.code
    else:
        code = Code.EXCERPT
    if page.code and code is not page.code:
        notes.append(f"{page.code}: {page.code.meaning.sentence}")
    note = " ".join(filter(None, notes))
    return replace(
        page,
        requested_url=requested_url,
        text=view.text,
        total_chars=len(text),
        whole_text="",
        code=code,
        span=span,
        next_offset=next_offset,
        note=note,
        budget_left=left,
    )


def _cut(asked: ViewRequest, text: str, whole_text: str, limit: int) -> View:
    if asked.find:
        return views.find(text, whole_text, asked.find, limit, asked.offset)
    if asked.query:
        return views.passages(text, asked.query, limit)
    if asked.outline:
        return views.outline(text, limit)
    if asked.offset >= len(text):
        return View("", note=_past_the_end(text))
    return views.window(text, asked.offset, limit)


def shares(asked: ViewRequest, pages: Sequence[Page]) -> list[int]:
    """One window split evenly, but what a short page leaves over goes to the longer ones."""

    def need(page: Page) -> int:
        text = (asked.whole and page.whole_text) or page.text
        return max(0, len(text) - asked.offset) if asked.is_window else asked.max_chars

    left, sizes = asked.max_chars, [0] * len(pages)
    for served, at in enumerate(sorted(range(len(pages)), key=lambda at: need(pages[at]))):
        sizes[at] = min(need(pages[at]), left // (len(pages) - served))
        left -= sizes[at]
    return [size or 1 for size in sizes]


def _past_the_end(text: str) -> str:
    return f"The offset is past the end: the page has {len(text)} characters."
