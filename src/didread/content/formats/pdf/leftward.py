"""Hebrew and Arabic. PDFium orders them only within a word, so layout gets each letter's place."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_double, c_float
from itertools import groupby
from typing import Any

from didread.content.formats.layout.lines import RIGHT_TO_LEFT
from didread.content.formats.pdf import native

_point, _to_point = native.results(c_double, 2)
_box, (_to_box, *_) = native.results(c_float, 4)
_SPACE = re.compile("[ \t\r\n\xa0]")


def tokens(textpage: Any, text: str) -> Iterator[tuple[int, str, str]]:
    """A glyph at a time. Within each stretch that was drawn on one line, from left to right."""
    characters = native.handle(textpage)
    line: list[tuple[float, int, float]] = []
    baseline = 0.0
    for index, character in enumerate(text):
        if character in "\r\n" or not native.char_object(characters, index):
            continue
        native.char_origin(characters, index, *_to_point)
        native.char_box(characters, index, _to_box)
        if _is_mark(character) and line:
            line.append((line[-1][0], index, line[-1][2]))
            continue
        if abs(_point[1] - baseline) > 0.5 * (_box[1] - _box[3]):
            yield from _from_the_left(line, text)
            line, baseline = [], _point[1]
        line.append((_point[0], index, _box[1] - _box[3]))
    yield from _from_the_left(line, text)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _in_order(glyph: str) -> str:
    """PDFium reverses a ligature's letters with the rest, unless Unicode has that ligature."""
    letters = "".join(each for each in glyph if not _is_mark(each))
    if len(letters) < 2 or letters in ("لا", "لأ", "لإ", "لآ", "الله", "لله"):
        return glyph
    return letters[::-1] + "".join(filter(_is_mark, glyph))


def _from_the_left(
    line: list[tuple[float, int, float]], text: str
) -> Iterator[tuple[int, str, str]]:
    space = ""
    for _, glyph in groupby(sorted(line), lambda each: each[0]):
        indices = [index for _, index, _ in glyph]
        letters = "".join(text[index] for index in indices)
        if shown := _SPACE.sub("", letters):
            if RIGHT_TO_LEFT.match(shown):
                shown = unicodedata.normalize("NFKC", _in_order(shown))  # letters, for shapes
            yield indices[0], space, shown
        space = "" if shown else " "
