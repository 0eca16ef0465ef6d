"""Spaces that PDFium misses. Distiller may draw one as the spacing between a pair of letters."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterator
from ctypes import c_float, c_void_p
from itertools import pairwise
from typing import Any

from didread.content.formats.layout.lines import NARROWEST_SPACE
from didread.content.formats.pdf import native, words

_LONG_WORD = re.compile(r"(?:[A-Za-z][,.]?){9,40}")
_WORDS_TRIED = 5  # words that were run together are among the longest

_box, (_to_box, *_) = native.results(c_float, 4)


def are_missing(textpage: Any, text: str) -> bool:
    characters = native.handle(textpage)
    longest = heapq.nlargest(_WORDS_TRIED, _LONG_WORD.findall(text), key=len)
    starts = ((text.find(word), len(word)) for word in longest)
    return any(_gaps(characters, start, start + length) for start, length in starts)


def tokens(textpage: Any, text: str) -> Iterator[words.Token]:
    """As `words.tokens`, at the cost of a look at each letter."""
    characters = native.handle(textpage)
    for index, last, space, _ in words.tokens(textpage, text):
        end = last + 1
        gaps = _gaps(characters, index if space or not index else index - 1, end)
        for start, stop in pairwise(sorted({index, *gaps, end})):
            yield start, stop - 1, " " if start in gaps else space, text[start:stop]


def _gaps(characters: c_void_p, start: int, end: int) -> list[int]:
    """The characters that stand a space from the one before. None, if all of a word's do."""
    found, right, last_object = [], 0.0, None
    for index in range(start, end):
        native.char_box(characters, index, _to_box)
        its_object = native.char_object(characters, index)
        if its_object == last_object and _box[0] - right > NARROWEST_SPACE * (_box[1] - _box[3]):
            found.append(index)
        right, last_object = _box[2], its_object
    return [] if len(found) == end - start - 1 > 1 else found
