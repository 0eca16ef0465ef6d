"""The text that views are cut from, with what is known of its layout."""

from __future__ import annotations

import bisect
import hashlib
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from didread.engine.views import json_paths
from didread.engine.views.links import Shortened, shortened
from didread.engine.views.structure import Heading, Structure
from didread.text import urls
from didread.text.echoes import Echoes
from didread.text.markdown import without_link_targets
from didread.values.results import Page

_ORDINARY_CHARS = 200_000
_PAGE_ANCHOR = re.compile(r"page=([0-9]{1,6})")
_PAGE_HEADING = re.compile(r"Page [0-9]+")

T = TypeVar("T")


class _once(Generic[T]):
    """`cached_property` without its lock, with which in 3.11 a long page holds up all others."""

    def __init__(self, work: Callable[[Source], T]) -> None:
        self._work = work

    def __get__(self, source: Source, _: object = None) -> T:
        vars(source)[self._work.__name__] = value = self._work(source)
        return value


class Source:
    """A page's main text, or with `whole` all its visible text."""

    def __init__(self, page: Page, *, whole: bool = False) -> None:
        self.page = page
        self.is_whole = whole
        text = page.whole_text if whole else page.text
        # A file with no title or layout is data or code, in which nothing may change.
        is_prose = page.title or page.whole_text or page.anchors
        self._short = shortened(text, page.url) if is_prose else Shortened(text, [], [])
        self.text = self._short.text

    @_once
    def id(self) -> str:
        """Equal in every process, though only one may know a secret that the page repeats."""
        version = f"{urls.identity(self.page.url)} {Echoes(self.page.url).masked(self.text)}"
        return hashlib.sha256(version.encode(errors="surrogatepass")).hexdigest()[:32]

    @_once
    def version(self) -> str:
        """Menus and advertisements change with every fetch, so only the main text counts."""
        return source_of(self.page, whole=False).id[:12] if self.is_whole else self.id[:12]

    @_once
    def structure(self) -> Structure:
        return Structure(self.text)

    @_once
    def is_json(self) -> bool:
        return json_paths.is_json(self.text)

    @_once
    def rest(self) -> str:
        """The visible lines that the text lacks, with the title if it is one of them."""
        page = self.page
        lines = [] if page.title in self.text else [page.title, ""]
        if page.whole_text and not self.is_whole:
            kept = set(page.text.split("\n")) - {""}
            for line in page.whole_text.split("\n"):
                if line not in kept and (line or (lines and lines[-1])):
                    lines.append(line)
        return shortened("\n".join(lines).strip(), page.url).text

    def placed(self, offset: int) -> int:
        """Where an offset into `page.text` is in this text."""
        if self.is_whole:
            main, whole = self.page.text, self.page.whole_text
            # The whole text only adds to the main one, so nothing moves up.
            opening = main[offset : offset + 300]
            found = (whole.find(part, offset) for part in (opening, opening.partition("\n")[0]))
            offset = next((at for at in found if at >= 0), offset)
        return min(self._short.moved(offset), len(self.text))

    @_once
    def anchored(self) -> frozenset[int]:
        """The offsets that a fragment can name."""
        return frozenset(() if self.is_whole else map(self.placed, self.page.anchors.values()))

    @_once
    def headings(self) -> list[Heading]:
        """The document's bookmarks if it has any, in the order of the text."""
        if self.page.bookmarks and not self.is_whole:
            marks = (Heading(self.placed(at), d, title) for d, title, at in self.page.bookmarks)
            return sorted(marks, key=lambda heading: heading.offset)
        return self.structure.headings

    def heading_at(self, offset: int) -> Heading | None:
        """The last one at or before `offset`, unless it only numbers a page."""
        at = bisect.bisect_left(self.headings, (offset + 1,)) - 1
        if at < 0 or (self._pages and _PAGE_HEADING.fullmatch(self.headings[at].title)):
            return None
        return self.headings[at]

    def page_at(self, offset: int) -> int | None:
        """The number of the document's page that holds `offset`."""
        at = bisect.bisect_left(self._pages, (offset + 1,)) - 1
        return self._pages[at][1] if at >= 0 else None

    @_once
    def _pages(self) -> list[tuple[int, int]]:
        anchors = self.page.anchors
        if self.is_whole or "page=1" not in anchors:
            return []
        numbered = ((_PAGE_ANCHOR.fullmatch(name), at) for name, at in anchors.items())
        return sorted((self.placed(at), int(name[1])) for name, at in numbered if name)

    def label(self, offset: int, about: str = "") -> str:
        """What opens an excerpt: where it is, and on the same line what it stands under."""
        page = self.page_at(offset)
        place = f"[offset {offset}, page {page}]" if page else f"[offset {offset}]"
        return f"{place} {without_link_targets(about)}".rstrip()


class _Same:
    """A page as a key: equal to another that has the same text at the same address."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._key = page.url, page.title, page.text, page.whole_text

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, _Same) and self._key == other._key):
            return False
        ours, theirs = self.page, other.page
        return (ours.anchors, ours.bookmarks) == (theirs.anchors, theirs.bookmarks)


def source_of(page: Page, *, whole: bool) -> Source:
    """The same one for each view of a page, so that it is worked out once."""
    is_ordinary = len(page.text) + len(page.whole_text) <= _ORDINARY_CHARS
    kept = _ordinary_source if is_ordinary else _large_source
    return kept(_Same(page), whole=whole and bool(page.whole_text))


def _source(key: _Same, *, whole: bool) -> Source:
    return Source(key.page, whole=whole)


_ordinary_source = lru_cache(maxsize=256)(_source)
_large_source = lru_cache(maxsize=8)(_source)
