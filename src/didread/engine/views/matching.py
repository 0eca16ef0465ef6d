"""Looking for words as a person sees them, whatever their case, accents, spacing and markup.

The text and the words sought are both made plain, so that the search itself is `str.find`.
"""

from __future__ import annotations

import bisect
import heapq
import re
import unicodedata
from array import array
from collections.abc import Iterator
from functools import lru_cache

from didread.text import words
from didread.text.markdown import LINK_TARGET
from didread.text.spans import Span

_LOOK_ALIKES = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑–—−", "-"),
    **dict.fromkeys("\u00ad\u200b", ""),
    "ς": "σ",
}
_MARK = rf"{LINK_TARGET}|[*`\\\[\]]"
_EMPHASIS = r"(?<![\w\\])_(?!\\?_)|(?<!_)_(?![\w\\])"
_BLANK = r"\n[> ]*+|[\s|]"
# The look-ahead passes over single spaces, which are most of a text's blanks and need no change.
_MARKUP = rf"(?=[\s|*`\\\[\]_])(?! [^\s|*`\\\[\]_])(?:{_MARK}|{_EMPHASIS}|({_BLANK}))++"
_SIGNIFICANT = re.compile(r"[*`\\\[\]_|]")
_SEPARATOR = re.compile(r" ?([:,=]) ?")
_IN_QUOTATION_MARKS = re.compile(r"[\"'“‘](.+)[\"'”’]", re.DOTALL)


class Plain:
    """A text made plain, and the way back to its offsets."""

    def __init__(self, original: str) -> None:
        self._original = original
        text, uneven = _folded(original)
        pattern = _MARKUP
        if uneven:
            pattern += f"|[{re.escape(''.join(sorted(uneven)))}]"
        if not text.isascii() and any(map(words.is_unspaced, set(text))):
            # A line's end parts no words in these scripts.
            pattern = rf"(?<=[{words.UNSPACED}])\s++(?=[{words.UNSPACED}])|{pattern}"
        self._plain_ends, self._original_ends = array("q", [0]), array("q", [0])
        self._shift = 0

        def replaced(found: re.Match[str]) -> str:
            plain = " " if found[1] else uneven.get(found[0], "")
            if change := len(found[0]) - len(plain):
                self._shift += change
                self._plain_ends.append(found.end() - self._shift)
                self._original_ends.append(found.end())
            return plain

        self.text = re.sub(pattern, replaced, text)

    def origin(self, offset: int) -> int:
        at = bisect.bisect_right(self._plain_ends, offset) - 1
        return min(self._original_ends[at] + offset - self._plain_ends[at], len(self._original) - 1)

    def place_of(self, origin: int) -> int:
        """The first offset of the plain text that comes from `origin` or later."""
        return bisect.bisect_left(range(len(self.text)), origin, key=self.origin)

    def matches(self, needle: str, start: int = 0) -> Iterator[Span]:
        """Where the words stand in the original from `start` on, by their closest spelling."""
        needle = needle.strip()
        quoted = _IN_QUOTATION_MARKS.fullmatch(needle)  # as one would ask a search engine
        for typed in (needle, quoted[1]) if quoted else (needle,):
            # "*args" and "a[0]" are meant to the letter, if the page has them so.
            exact = [typed, _SIGNIFICANT.sub(r"\\\g<0>", typed)]
            if _SIGNIFICANT.search(typed) and (found := self._exactly(exact, start)):
                return found
            for spelling in _spellings(typed):
                if spelling and spelling in self.text:
                    places = _occurrences(self.text, spelling, self.place_of(start))
                    return ((self.origin(a), self.origin(b - 1) + 1) for a, b in places)
        return self._exactly([needle], start) or iter(())  # such as part of a link's target

    def _exactly(self, spellings: list[str], start: int) -> Iterator[Span] | None:
        text = _lower(self._original)
        present = [each for each in dict.fromkeys(map(_lower, spellings)) if each and each in text]
        found = [_occurrences(text, each, start) for each in present]
        return iter(heapq.merge(*found)) if found else None


plain = lru_cache(maxsize=4)(Plain)


def _spellings(needle: str) -> Iterator[str]:
    dashes = needle.replace("--", "-"), re.sub("[–—]", "--", needle)
    # Code and JSON are written with and without spaces around these.
    tight = _SEPARATOR.sub(r"\1", " ".join(needle.split()))
    spaced = re.sub("[:,]", r"\g<0> ", tight)
    for typed in dict.fromkeys((needle, *dashes, tight, spaced, spaced.replace("=", " = "))):
        for form in ("NFC", "NFD"):
            yield Plain(unicodedata.normalize(form, typed)).text.strip()


def _occurrences(text: str, needle: str, start: int) -> Iterator[Span]:
    while (at := text.find(needle, start)) >= 0:
        yield at, (start := at + len(needle))


def _lower(text: str) -> str:
    """Lower case of the same length, so that offsets carry over."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def _folded(text: str) -> tuple[str, dict[str, str]]:
    """Each character folded in its place, and apart from that those that fold to more or none."""
    text = _lower(text)
    if text.isascii():
        return text, {}
    folds = {c: _LOOK_ALIKES.get(c, words.fold(c)) for c in set(text) if not c.isascii()}
    even = {ord(c): fold for c, fold in folds.items() if len(fold) == 1 and fold != c}
    uneven = {c: fold for c, fold in folds.items() if len(fold) != 1}
    return text.translate(even) if even else text, uneven
