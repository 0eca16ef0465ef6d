"""Whether an inline style keeps its element from being seen."""

from __future__ import annotations

import functools
import re
from enum import Enum, auto

_ZERO = r"(?:0++(?:\.0++)?|\.0++)[a-z%]*+"
_TINY = rf"(?:{_ZERO}|(?:1|0?\.\d+)p[xt]|0?\.0\d*r?em)"
_FAR = r"(?:\d{4,}|999|\d{3,}(?=r?em|v[wh]))"
_FAINT = r"(?:0|0?\.0(?:[0-4]\d*)?|[0-4]%)"
_GONE = re.compile(
    rf";(?:display:none;|content-visibility:hidden;|clip:rect\((?:{_TINY},?){{4}}\)"
    r"|clip-path:(?:inset\((?:50|100)%|circle\(0(?:px|%)?\))"
    rf"|(?:left|right|top|text-indent):-{_FAR}|filter:[^;]*opacity\({_FAINT}\)"
    rf"|transform:[^;]*(?:scale[xy]?\(0[,)]|translate[xy]?\(-{_FAR}))"
)
_PULLED_AWAY = re.compile(rf";margin-(?:left|top):-{_FAR}")
_INVISIBLE = re.compile(r";visibility:(?:hidden|collapse);")
_TRANSPARENT = re.compile(rf";opacity:{_FAINT};")
_MOVES = re.compile("transform|animation|transition")
_FLAT = re.compile(rf";(?:max-)?(?:height|width):{_TINY};")
_CLIPPED = re.compile(r";overflow(?:-[xy])?:(?:hidden|clip)")
_NO_SIZE = re.compile(rf";font(?:-size)?:(?:{_TINY}|\d%)[;/]")
_INK = re.compile(r";color:([^;]+)")
_PAPER = re.compile(r";background(?:-color)?:([^;]+)")
_NO_INK = re.compile(r"transparent|(?:rgb|hsl)a\([^)]*,0(?:\.0+)?\)|#[0-9a-f]{6}00")
_RGB = re.compile(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})(?:,1)?\)")
_NAMED_COLOURS = {"white": "#ffffff", "black": "#000000", "inherit": "", "initial": "", "unset": ""}
_NOISE = re.compile(r"\s+|/\*.*?(?:\*/|$)", re.DOTALL)
# These would excuse a hidden element, and do nothing.
_IDLE = re.compile(
    rf"(?:padding|transform|animation|transition|background)[\w-]*:(?:none|transparent|(?:{_ZERO})+)"
)
_LONGEST_REMEMBERED = 500


class Effect(Enum):
    GONE = auto()
    FADED = auto()  # as a section is until it is scrolled to
    INVISIBLE = auto()  # faded by `visibility` alone, which a child may undo
    NO_SIZE = auto()  # of its own text: children may set theirs


def effect(style: str) -> Effect | None:
    """A page repeats a few styles many times."""
    return _remembered(style) if len(style) < _LONGEST_REMEMBERED else _effect(_in_force(style))


@functools.lru_cache(maxsize=1024)
def _remembered(style: str) -> Effect | None:
    return _effect(_in_force(style))


def _in_force(style: str) -> str:
    """As `;name:value;name:value;`, with only the declaration that wins for each name."""
    declarations = sorted(_NOISE.sub("", style.lower()).split(";"), key=lambda d: "!" in d)
    winners = {d.partition(":")[0]: d.removesuffix("!important") for d in declarations}
    return f";{';'.join(d for d in winners.values() if not _IDLE.fullmatch(d))};"


def _effect(style: str) -> Effect | None:
    is_squeezed = (_FLAT.search(style) and _CLIPPED.search(style)) or _PULLED_AWAY.search(style)
    # Padding gives a box of no height its shape, and pushes back what a margin pulled away.
    if _GONE.search(style) or (is_squeezed and "padding" not in style) or _lacks_contrast(style):
        return Effect.GONE
    is_transparent, has_no_size = _TRANSPARENT.search(style), _NO_SIZE.search(style)
    if not (is_transparent or _INVISIBLE.search(style)):
        return Effect.NO_SIZE if has_no_size else None
    if _MOVES.search(style):
        return None
    return Effect.FADED if is_transparent or has_no_size else Effect.INVISIBLE


def _lacks_contrast(style: str) -> bool:
    if not (ink := _INK.search(style)):
        return False
    if _NO_INK.fullmatch(ink[1]):
        return "background" not in style  # a gradient may show through the letters
    paper = _PAPER.search(style)
    return paper is not None and _colour(ink[1]) == _colour(paper[1]) != ""


def _colour(value: str) -> str:
    if re.fullmatch("#[0-9a-f]{3}", value):
        return "#" + "".join(digit * 2 for digit in value[1:])
    if rgb := _RGB.fullmatch(value):
        return "#" + "".join(f"{int(part):02x}" for part in rgb.groups())
    return _NAMED_COLOURS.get(value, value)
