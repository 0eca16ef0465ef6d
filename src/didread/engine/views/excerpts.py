"""A view, and how excerpts are put together into one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from didread.engine.views.source import Source
from didread.text import words
from didread.text.spans import Span

OUTSIDE = "[outside the main text]"

_LONGEST_ABOUT = 100


@dataclass(frozen=True, slots=True)
class View:
    text: str
    spans: tuple[Span, ...] = ()  # the parts of the source that it shows
    note: str = ""
    window: Span | None = None  # set if it is one stretch of the source, with no label
    sought: str = ""  # words that are nowhere on the page


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: Source | None  # None if it is from outside the main text
    text: str  # the text that the spans are of
    span: Span
    focus: int  # what must stay in it if it is cut
    about: str = ""  # the heading, term or path that it stands under
    header: Span | None = None  # of the table that it is a row of

    @property
    def label(self) -> str:
        about = words.one_line(self.about[: 10 * _LONGEST_ABOUT], 10 * _LONGEST_ABOUT)
        label = self.source.label(self.span[0], about) if self.source else OUTSIDE
        return words.one_line(label, _LONGEST_ABOUT + 30)

    @property
    def written(self) -> str:
        parts = (self.text[start:end].strip("\n").rstrip() for start, end in self.spans)
        return "\n".join((self.label, *parts))

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.header, self.span) if self.header else (self.span,)

    def cut_to(self, limit: int) -> Excerpt | None:
        """The part around its focus. None if not even a label fits."""
        if (room := limit - len(self.label) - 10) <= 0:  # the label's numbers may grow
            return None
        start, end = self.span
        start = max(start, min(self.focus - room // 3, end - room))
        return Excerpt(self.source, self.text, (start, min(end, start + room)), start, self.about)


def fitting(excerpts: Iterable[Excerpt], limit: int) -> list[Excerpt]:
    """The first ones, as many as fit; if not even one does, a part of it."""
    kept: list[Excerpt] = []
    room = limit + 2
    for excerpt in excerpts:
        if (room := room - len(excerpt.written) - 2) < 0:
            return kept or list(filter(None, [excerpt.cut_to(limit)]))
        kept.append(excerpt)
    return kept


def joined(excerpts: Iterable[Excerpt], note: str, sought: str = "") -> View:
    """In the page's order."""
    ordered = sorted(excerpts, key=lambda excerpt: (excerpt.source is None, excerpt.span))
    spans = tuple(
        (start, end + 2 if excerpt.text.startswith("\n\n", end) else end)
        for excerpt in ordered
        for start, end in (excerpt.spans if excerpt.source else ())
    )
    return View("\n\n".join(excerpt.written for excerpt in ordered), spans, note, sought=sought)


def share(shown: int, total: int, noun: str) -> str:
    return ("" if shown == total else f"{shown} of ") + words.count(total, noun)
