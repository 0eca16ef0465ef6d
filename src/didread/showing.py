"""Cutting the view that was asked for from a whole page, and recording it as shown."""

from __future__ import annotations

from dataclasses import dataclass, replace

from didread.books import Books, NoRoom
from didread.codes import Code
from didread.content import views
from didread.content.views import View
from didread.errors import UsageError
from didread.results import Failure, Page

_LONGEST_NEEDLE = 500
SMALLEST_USEFUL_VIEW = 100


@dataclass(frozen=True, kw_only=True)
class ViewRequest:
    max_chars: int
    offset: int = 0
    find: str | None = None
    query: str | None = None
    outline: bool = False
    whole: bool = False

    def __post_init__(self) -> None:
        for name, number, least in (("offset", self.offset, 0), ("max_chars", self.max_chars, 1)):
            if type(number) is not int or number < least:
                raise UsageError(f"{name} must be a whole number, {least} or more.")
        for name, text in (("find", self.find), ("query", self.query)):
            if text is not None and not (isinstance(text, str) and len(text) <= _LONGEST_NEEDLE):
                raise UsageError(f"{name} must be text of at most {_LONGEST_NEEDLE} characters.")
        if bool(self.find) + bool(self.query) + bool(self.outline) > 1:
            raise UsageError("Give only one of find, query and outline.")

    @property
    def is_window(self) -> bool:
        return not (self.find or self.query or self.outline)

    def cut(self, text: str, whole_text: str, limit: int) -> View:
        if self.find:
            return views.find(text, whole_text, self.find, limit, self.offset)
        if self.query:
            return views.passages(text, self.query, limit)
        if self.outline:
            return views.outline(text, limit)
        if self.offset >= len(text):
            return View("", note=_past_the_end(text))
        return views.window(text, self.offset, limit)


async def show(books: Books, page: Page, requested_url: str, asked: ViewRequest) -> Page | Failure:
    """A page that comes back is on record; a failure is not yet."""
    text = page.whole_text if asked.whole and page.whole_text else page.text
    past_the_end = asked.is_window and asked.offset >= len(text)
    # A failure says "You have not read it", which must be true.
    if past_the_end and not await books.has_shown(page.url):
        raise UsageError(_past_the_end(text))
    limit = asked.max_chars
    while True:
        view = asked.cut(text, "" if asked.whole else page.whole_text, limit)
        try:
            unseen, left = await books.record_view(page, requested_url, text, view)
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


def _past_the_end(text: str) -> str:
    return f"The offset is past the end: the page has {len(text)} characters."
