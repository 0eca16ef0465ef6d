"""What a style does to the text of its element: above all, whether it can still be seen."""

from __future__ import annotations

import functools
import re
from enum import Enum, auto

# The properties that the patterns below read.
PROPERTIES = frozenset(
    {"display", "visibility", "content-visibility", "opacity", "filter", "transform", "clip"}
    | {"clip-path", "left", "right", "top", "text-indent", "margin-left", "margin-top", "padding"}
    | {"height", "width", "overflow", "font", "font-size", "color", "background", "list-style"}
    | {"list-style-type", "text-decoration", "text-decoration-line"}
)

_ZERO = r"(?:0++(?:\.0++)?|\.0++)[a-z%]*+"
_TINY = rf"(?:{_ZERO}|(?:1|0?\.\d+)p[xt]|0?\.0\d*r?em)"
_FAR = r"(?:\d{4,}|999|\d{3,}(?=r?em|v[wh]))"
_FAINT = r"(?:0|0?\.0(?:[0-4]\d*)?|[0-4]%)"
_GONE = re.compile(
    rf";(?:display:none;|content-visibility:hidden;|clip:rect\((?:0|1px|px|,){{4,16}}\)"
    r"|clip-path:(?:inset\((?:50|100)%|circle\(0(?:px|%)?\))"
    rf"|(?:left|right|top|text-indent):-{_FAR}|filter:[^;]*opacity\({_FAINT}\)"
    rf"|transform:[^;]*(?:scale[xy]?\(0[,)]|translate[xy]?\(-{_FAR}))"
)
_PULLED_AWAY = re.compile(rf";margin-(?:left|top):-{_FAR}")
_INVISIBLE = re.compile(r";visibility:(?:hidden|collapse);")
_TRANSPARENT = re.compile(rf";opacity:{_FAINT};")
_MOVES = re.compile("transform|animation|transition")
_FLAT = re.compile(rf";(?:max-)?(?:height|width):{_TINY};")
_GROWS = re.compile(r";flex(?:-grow)?:[1-9]")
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
_RELEVANT = re.compile(
    rf";\s*+((?:{'|'.join(sorted(PROPERTIES))}|max-|flex|transition|animation)[^;]*+)",
    re.IGNORECASE,
)
_STRUCK = re.compile(r";text-decoration(?:-line)?:[^;]*line-through")
_LETTERED = re.compile(r";list-style(?:-type)?:[^;]*(lower|upper)-(alpha|latin|roman)")
# Most styles have none of these, and need no closer look.
_SUSPECT = re.compile(
    r"none|hidden|collapse|opacity|clip|-\d{3}|scale|color|/\*|font(?:-size)?\s*:\s*(?:[\d.]\D|0)"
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
    return _effect(_in_force(style)) if _SUSPECT.search(style.lower()) else None


def relevant(declarations: str) -> str:
    return ";".join(_RELEVANT.findall(f";{declarations}"))


def is_struck(style: str) -> bool:
    return _STRUCK.search(_in_force(style)) is not None


def list_type(style: str) -> str | None:
    """As a list's `type` attribute would give it: `a`, `A`, `i` or `I`."""
    if not (lettered := _LETTERED.search(_in_force(style))):
        return None
    letter = "i" if lettered[2] == "roman" else "a"
    return letter.upper() if lettered[1] == "upper" else letter


def may_matter(declarations: str) -> bool:
    """Whether a rule does any of this, or would with the help of another."""
    is_marked = "line-through" in declarations or "er-" in declarations
    if is_marked and (is_struck(declarations) or list_type(declarations)):
        return True
    return (
        "display:none" in declarations
        or effect(f"overflow:hidden;{relevant(declarations)}") is not None
    )


def opens(style: str, once_opened: list[str]) -> bool:
    """Whether what a sheet hides is made to be shown: it slides open, or another rule shows it."""
    in_force = _in_force(style) if "transition" in style else ""
    if _FLAT.search(in_force) and "transition" in in_force:
        return True
    return bool(once_opened) and effect(";".join([style, *once_opened])) is None


def _in_force(style: str) -> str:
    """As `;name:value;name:value;`, with only the declaration that wins for each name."""
    declarations = _RELEVANT.findall(f";{_NOISE.sub('', style.lower())}")
    if "!" in style:
        declarations.sort(key=lambda declaration: "!" in declaration)
    winners = {
        d.partition(":")[0].removesuffix("-color"): d.removesuffix("!important")
        for d in declarations
    }
    return f";{';'.join(d for d in winners.values() if not _IDLE.fullmatch(d))};"


def _effect(style: str) -> Effect | None:
    is_flat = _FLAT.search(style) and _CLIPPED.search(style) and not _GROWS.search(style)
    is_squeezed = is_flat or _PULLED_AWAY.search(style)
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
