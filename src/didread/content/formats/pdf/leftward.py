"""Hebrew and Arabic. PDFium orders them only within a word, so layout gets each letter's place."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_double, c_float
from itertools import groupby
from typing import Any

from didread.content.formats.layout.lines import RIGHT_TO_LEFT
from didread.content.formats.pdf import native
from didread.content.formats.pdf.words import Token

_point, _to_point = native.results(c_double, 2)
_box, (_to_box, *_) = native.results(c_float, 4)
_SPACE = re.compile("[ \t\r\n\xa0]")


def tokens(textpage: Any, text: str) -> Iterator[Token]:
    """A glyph at a time. Within each stretch that was drawn on one line, from left to right."""
    characters = native.handle(textpage)
    line: list[tuple[float, int, float]] = []  # each character's start, index and end
    baseline = 0.0
    for index, character in enumerate(text):
        if character in "\r\n" or not native.char_object(characters, index):
            continue
        native.char_origin(characters, index, *_to_point)
        native.char_box(characters, index, _to_box)
        if _is_mark(character) and line:
            line.append((line[-1][0], index, -math.inf))
            continue
        if abs(_point[1] - baseline) > 0.5 * (_box[1] - _box[3]):
            yield from _from_the_left(line, text)
            line, baseline = [], _point[1]
        line.append((_point[0], index, _box[2]))
    yield from _from_the_left(line, text)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _in_order(glyph: str) -> str:
    """PDFium reverses a ligature's letters with the rest, unless Unicode has that ligature."""
    letters = "".join(each for each in glyph if not _is_mark(each))
    if len(letters) < 2 or letters in ("لا", "لأ", "لإ", "لآ", "الله", "لله"):
        return glyph
    return letters[::-1] + "".join(filter(_is_mark, glyph))


def _from_the_left(line: list[tuple[float, int, float]], text: str) -> Iterator[Token]:
    space = ""
    for _, group in groupby(sorted(line), lambda each: each[0]):
        glyph = list(group)
        letters = [each for each in glyph if not _SPACE.match(text[each[1]])]
        if len(letters) < len(glyph):  # PDFium puts a gap's space where the next glyph starts
            space = " "
        if shown := "".join(text[index] for _, index, _ in letters):
            if RIGHT_TO_LEFT.match(shown):
                shown = unicodedata.normalize("NFKC", _in_order(shown))  # letters, for shapes
            yield letters[0][1], max(letters, key=lambda each: each[2])[1], space, shown
            space = ""
