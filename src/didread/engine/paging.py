"""A view of a whole page: cut to size, put on record, and worded as a result."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from didread.engine import views
from didread.engine.views import Source, View
from didread.store import Transaction, entries
from didread.text.echoes import Echoes
from didread.text.spans import Span
from didread.values.codes import Code
from didread.values.ledger import page_entry
from didread.values.requests import ReplyLimit, ViewRequest
from didread.values.results import CHANGED, Page

SMALLEST_USEFUL_VIEW = 100

# Characters of a page up to which a view is too little work to hold up the event loop.
_QUICK_WINDOW, _QUICK_SEARCH = 200_000, 20_000
_LONGEST_BUDGET = "." * 80
_ONE_WINDOW = "This is one window of the page; the rest was shown earlier in this task."


class Unseen(NamedTuple):
    """What the task had not been shown of a text, before a view and after it."""

    before: list[Span]
    after: list[Span]


@dataclass(frozen=True, slots=True)
class Cut:
    """A view that is not on record yet."""

    page: Page
    asked: ViewRequest
    source: Source
    view: View
    has_changed: bool

    def record(self, tx: Transaction, task: str, delivery: str) -> Unseen:
        page, source, view = self.page, self.source, self.view
        echoes = Echoes(page.url, page.requested_url, *page.aliases)
        unseen = Unseen(
            *entries.mark_seen(
                tx,
                task,
                source.id,
                len(source.text),
                view.spans,
                lambda: echoes.masked(source.text),
            )
        )
        # A view with no text vouches for nothing, whatever was shown before it.
        lack = page.code or (
            Code.TRUNCATED if unseen.after else None if view.text else Code.EXCERPT
        )
        entry = page_entry(
            page,
            page.requested_url,
            view.text,
            lack,
            sought=view.sought,
            version=source.version,
            is_whole=self.asked.whole,
        )
        entries.append(tx, task, entry, delivery, source.id, view.spans)
        return unseen

    def result(self, unseen: Unseen, budget_left: str) -> Page:
        page, view, total = self.page, self.view, len(self.source.text)
        notes = [CHANGED * self.has_changed, view.note, "" if self.asked.whole else page.note]
        code: Code | None = Code.EXCERPT
        next_offset = None
        if view.window:
            end = view.window[1]
            next_offset = end if end < total else unseen.after[0][0] if unseen.after else None
            is_last = not unseen.after and (end == total or unseen.before)
            code = page.code if is_last else Code.TRUNCATED
            if not unseen.after and view.window != (0, total):
                notes.append(_ONE_WINDOW)
        if self.source.is_whole and unseen.after:
            notes.append("These offsets hold only with whole=true (--whole).")
        if page.code and code is not page.code:
            notes.insert(0, f"{page.code}: {page.code.meaning.sentence}")
        return replace(
            page,
            text=view.text,
            total_chars=total,
            whole_text="",
            code=code,
            span=view.window,
            next_offset=next_offset,
            note=" ".join(filter(None, notes)),
            budget_left=budget_left,
        )

    def share_of(self, limit: ReplyLimit) -> float:
        """The most of a reply that it can take, whatever the record turns out to say."""
        total = len(self.source.text)
        is_all = self.view.window == (0, total)
        outcomes = [Unseen([], [])] if is_all else [Unseen([], []), Unseen([], [(total, total)])]
        return max(limit.used_by(self.result(u, _LONGEST_BUDGET).for_model()) for u in outcomes)


async def cut(page: Page, asked: ViewRequest, chars: int, earlier: Page | None = None) -> Cut:
    """`earlier` is the version that the task was reading until now."""

    def work() -> Cut:
        source = views.source_of(page, whole=asked.whole)
        has_changed = earlier is not None and earlier.text != page.text
        _ = source.id, source.version  # hashed here, and not in the store's one thread
        return Cut(page, asked, source, views.cut(source, asked, chars), has_changed)

    is_plain = asked.is_window and not (asked.fragment or asked.topic)
    size = len(page.text) + len(page.whole_text)
    if size <= (_QUICK_WINDOW if is_plain else _QUICK_SEARCH):
        return work()
    # A thread of its own: the loop's few also look up hosts, and long pages must not use them up.
    thread = ThreadPoolExecutor(1, "didread-view")
    try:
        return await asyncio.wrap_future(thread.submit(work))
    finally:
        thread.shutdown(wait=False)


async def smaller(large: Cut, chars: int) -> Cut:
    return replace(await cut(large.page, large.asked, chars), has_changed=large.has_changed)


async def sharing(
    cuts: Sequence[Cut], chars: int, limit: ReplyLimit | None, room: float
) -> list[Cut]:
    """One window split evenly, but what a short view leaves over goes to the longer ones.

    Together they take no more than the share `room` of `limit`.
    """
    shared = list(cuts)
    shortest_first = sorted(range(len(cuts)), key=lambda at: len(cuts[at].view.text))
    for waiting, at in zip(range(len(cuts), 0, -1), shortest_first, strict=True):
        one, most = cuts[at], max(1, chars // waiting)
        if len(one.view.text) > most:
            one = await smaller(one, most)
        while limit and (excess := (used := one.share_of(limit)) - room / waiting) > 0:
            if (length := len(one.view.text)) <= SMALLEST_USEFUL_VIEW:
                break
            fitting = int(length * (1 - excess / limit.used_by(one.view.text))) - 1
            one = await smaller(one, max(SMALLEST_USEFUL_VIEW, fitting))
        room -= used if limit else 0
        chars -= len(one.view.text)
        shared[at] = one
    return shared
