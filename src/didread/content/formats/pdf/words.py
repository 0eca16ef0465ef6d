"""A page's characters, as runs of words with their places."""

from __future__ import annotations

import ctypes
import math
import re
from collections.abc import Iterator
from ctypes import c_double, c_float, c_uint, c_void_p
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pypdfium2 import raw

from didread.content.formats.layout.lines import NARROWEST_SPACE, WIDEST_SPACE, Run
from didread.content.formats.pdf import native
from didread.content.formats.pdf.drawing import shade
from didread.content.formats.pdf.native import Box

# Digits and signs stand alone, since they may be raised, and a row of dots is taken in one step.
# PDFium writes a hyphen that ends a line as U+FFFE.
_TOKEN = re.compile(
    r"([ \t\r\n\xa0]*+)"
    r"(\d++|\.(?: \.){5,}+|[^ \t\r\n\xa0\d\ufffe−–-]++\ufffe?|[\ufffe−–-]|\Z)"
)
_FIXED_FONT = re.compile(rb"mono(?!type)|courier|consol|menlo|typewr|[a-z]{2}tt\d|txtt|t1xtt", re.I)
_POWER = re.compile(r"[\d+−–-]")
_LETTER = re.compile(r"[a-z]\W{0,3}")
_TURNS = {(1, 0): 0, (0, 1): 1, (-1, 0): 2, (0, -1): 3}
_SMALLEST = 1.5  # points
SLANTED = 4

Token = tuple[
    int, int, str, str
]  # its first and its rightmost index, the space before it, its text

_point, (_to_x, _to_y) = native.results(c_double, 2)
_floats, (_to_floats, *_) = native.results(c_float, 6)
_colour, _to_colour = native.results(c_uint, 4)


class Ink(NamedTuple):
    """How text is painted. A run has one ink."""

    turn: int  # quarter turns to the left, or SLANTED
    shade: float
    is_painted: bool


@dataclass(slots=True)
class Stroke:
    """A run, whose places are those on the page once it is turned so that the run is level."""

    run: Run
    ink: Ink
    objects: list[int] = field(default_factory=list)  # the addresses of its text objects
    bounds: Box | None = None  # of one that is slanted, which its run cannot tell


def turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """A point of the page, as how far along a line and how far down the page it is."""
    return ((x, -y), (y, x), (-x, y), (-y, -x), (x, -y))[turn]


class _Styles:
    def __init__(self, characters: c_void_p) -> None:
        self._characters, self._item = characters, c_void_p()
        self._known: dict[tuple[Any, ...], tuple[Ink, float, bool]] = {}

    def at(self, index: int, address: int) -> tuple[Ink, float, bool]:
        """The ink, the size, and whether the font is of fixed width."""
        item, characters = self._item, self._characters
        item.value = address
        native.char_matrix(characters, index, _to_floats)
        native.fill_colour(item, *_to_colour)
        key = (
            _floats[:4].tobytes(),
            _colour.tobytes(),
            native.char_size(characters, index),
            native.render_mode(item),
            native.font_of(item),
        )
        if not (style := self._known.get(key)):
            style = self._known[key] = _style(*key[2:])
        return style


def _style(size: float, mode: int, font: int) -> tuple[Ink, float, bool]:
    a, b, c, d = (math.copysign(1, size) * each for each in _floats[:4])
    scale = math.hypot(a, b) or 1
    is_square = min(abs(a), abs(b)) < 0.1 * scale
    turn = _TURNS.get((round(a / scale), round(b / scale)), 0) if is_square else SLANTED
    is_outlined = mode in (1, 2, 5, 6)
    is_painted = is_outlined or (mode != 3 and _colour[3] > 12)
    name, size = _font_name(font), abs(size * (a * d - b * c)) / scale
    is_legible = size >= _SMALLEST or not name
    ink = Ink(turn, -99 if is_outlined else shade(*_colour[:3]), is_painted and is_legible)
    return ink, size, _FIXED_FONT.search(name) is not None


def _font_name(address: int) -> bytes:
    """Empty for a Type 3 font, which may have any scale."""
    font, name = ctypes.cast(address, raw.FPDF_FONT), ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    return name.value


def strokes(textpage: Any, tokens: Iterator[Token]) -> list[Stroke]:
    """This is the hot loop of a PDF's reading."""
    characters = native.handle(textpage)
    origin, box, object_of = native.char_origin, native.char_box, native.char_object
    styles, point, floats = _Styles(characters), _point, _floats
    found: list[Stroke] = []
    run, ink = Run(0, 0, math.inf, 1, [], 0), Ink(0, 0, True)
    stroke, last_address, was_raised = Stroke(run, ink), None, False
    size, fixed, turn = 1.0, False, 0
    for index, last, space, text in tokens:
        if is_new := (address := object_of(characters, index)) != last_address:
            if not address:
                continue
            ink, size, fixed = styles.at(index, last_address := address)
            turn = ink.turn
        origin(characters, index, _to_x, _to_y)
        box(characters, last, _to_floats)
        if turn:
            left, y = turned(point[0], point[1], turn)
            right = (floats[1], -floats[0], -floats[3], floats[2])[turn - 1]
        else:
            left, y, right = point[0], -point[1], floats[2]
        if size < 2:  # the letters of a Type 3 font tell its size
            size = max(size, 0.01, abs(floats[1] - floats[3]), (right - left) / len(text) * 1.8)
        gap, rise = left - run.right, run.y - y
        em = size if size > run.size else run.size
        goes_on = -0.6 * em < gap < WIDEST_SPACE * em and -0.45 * em < rise < 0.6 * em
        if (goes_on or turn == SLANTED) and (ink is stroke.ink or ink == stroke.ink) and run.words:
            if (
                (was_raised or not -0.1 * em < rise < 0.1 * em)
                and turn != SLANTED
                and ink.is_painted
            ):
                # PDFium puts a space or a line break wherever the baseline moves.
                is_spaced = gap > (1 if space else 2) * NARROWEST_SPACE * em
                text, was_raised = _off_the_line(text, run, rise / em, size, was_raised)
                text = " " + text.lstrip(" _") if is_spaced else text
            elif space or gap > 2 * NARROWEST_SPACE * em:
                text = " " + text
            run.words.append((left, right, text))
            run.right = right
            if is_new:
                stroke.objects.append(address)
                # A listing's lines may be numbered in another font.
                is_second = len(run.words) == 2 and run.words[0][2].isdigit()
                run.fixed = fixed and (run.fixed or is_second)
                if size > run.size:
                    run.y, run.size = y, size
        else:
            run = Run(left, right, y, size, [(left, right, text)], index, fixed)
            found.append(stroke := Stroke(run, ink, [address]))
            was_raised = False
    return found


def _off_the_line(
    text: str, run: Run, rise: float, size: float, was_raised: bool
) -> tuple[str, bool]:
    """Raised digits are a power or a footnote. Run together, 10⁶ would read as 106."""
    follows_digit = run.words[-1][2][-1].isdigit()
    if rise > 0.2:
        is_ordinal = follows_digit and text[0] in "aeo"
        is_letter = _LETTER.fullmatch(text) and size < 0.9 * run.size and not is_ordinal
        is_power = not was_raised and (is_letter or _POWER.match(text)) and size <= run.size
        return ("^" + text, True) if is_power else (text, was_raised)
    if rise < -0.1 and size > run.size:  # what came before was a footnote's number
        return " " + text, False
    if follows_digit and text[0].isdigit() and (was_raised or rise < -0.1):
        return ("_" if rise < -0.1 else " ") + text, False
    return text, False


def tokens(textpage: Any, text: str) -> Iterator[Token]:
    """Each piece that is in one place."""
    characters, object_of = native.handle(textpage), native.char_object
    index = 0
    for space, token in _TOKEN.findall(text):
        if not token:
            break
        index += len(space)
        end = index + len(token)
        if (
            token[0].isdigit()
            and end - index > 1
            and object_of(characters, index) != object_of(characters, end - 1)
        ):
            for n, digit in enumerate(token):
                yield index + n, index + n, "" if n else space, digit
        else:
            yield index, end - 1, space, token
        index = end
