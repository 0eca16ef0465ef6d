"""What is drawn and not written: ticks and crosses, check boxes, and pictures with `alt` text."""

from __future__ import annotations

import re

from turbohtml import Element

from didread.content.html.hidden import is_small, visible
from didread.text.words import one_line

TICK, CROSS = "✓", "✗"

_SIGNS = {
    **dict.fromkeys(("check", "checkmark", "tick", "yes", "ok", "done", "true"), TICK),
    **dict.fromkeys(("included", "supported", "available"), TICK),
    **dict.fromkeys(("times", "xmark", "cross", "x", "close", "no", "not", "false"), CROSS),
    **dict.fromkeys(("remove", "cancel", "ban", "unsupported", "unavailable", "excluded"), CROSS),
    **dict.fromkeys(("minus", "dash"), "–"),
}
_NAMING = ("class", "data-icon", "data-feather", "data-lucide", "data-testid", "name", "icon")
# Classes that only lay an icon out, such as `translate-x-1` and `no-wrap`.
_LAYOUT = re.compile(r"\S*-x-\d\S*|\bno-(?!icon)\S*")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_DRAWINGS = "svg, img, i, [class*=icon i]"
_BESIDE_WORDS = ":is(li, td, dd, p) :is(svg, i, span), div > :is(svg, i):first-child"
_LONGEST_NAME = 30
_LONGEST_ALT = 600
_DECORATION = re.compile(
    r"\b(?:logo|icon|avatar|thumbnail|placeholder|spacer|banner|profile (?:pic|photo))"
    r"|\.(?:jpe?g|png|gif|webp|svg)\b|^(?:image|photo|picture|screenshot|img|dsc)[\W\d_]*$",
    re.IGNORECASE,
)
_A_FIGURE = re.compile(r"\d ?%|[$€£] ?\d|: \d|=")
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg)(?:\?|$)", re.IGNORECASE)
# These open a menu or a tab, and state no fact.
_SWITCHES = '[class*="toggle" i], [id*="toggle" i], [id*="menu" i], [name*="tab" i], nav *'


def sign(icon: Element) -> str:
    """The tick, cross or dash that an icon's name stands for, if any."""
    names = [icon.attr(name) or "" for name in _NAMING]
    part = icon.select_one("use") if icon.tag == "svg" else icon
    if part and (file := part.attr("src") or part.attr("href") or part.attr("xlink:href")):
        names.append("" if file.startswith("data:") else file.rpartition("/")[2])
    words = _WORD.findall(_LAYOUT.sub("", " ".join(names)[:300]))
    signs = {_SIGNS.get(word.lower()) for word in words}
    return next((each for each in (CROSS, TICK, "–") if each in signs), "")


def tick_or_cross(icon: Element) -> str:
    """For an icon beside words, as in a list of what a plan does and does not include."""
    if not icon.matches(_BESIDE_WORDS) or icon.closest("button, summary, label"):
        return ""
    return found if (found := sign(icon)) in (TICK, CROSS) else ""


class Legend:
    """What the icons in one table stand for."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def sign_in(self, cell: Element) -> str:
        """For a cell that has no text."""
        labelled = cell.select_one("img[alt], [aria-label], [title]") or cell
        name = labelled.attr("alt") or labelled.attr("aria-label") or labelled.attr("title")
        if name and name.strip() and len(name) <= _LONGEST_NAME:
            return one_line(visible(name))
        parts = [*cell.iter_elements(), cell] if is_small(cell) else []
        if found := next(filter(None, map(sign, parts)), ""):
            return found
        if not (drawing := cell.select_one(_DRAWINGS)) or drawing.matches(
            '[alt=""], i:not([class])'
        ):
            return ""
        # Its meaning is unknown, but which cells are alike can still be told.
        return f"(icon {self._numbers.setdefault(drawing.html, len(self._numbers) + 1)})"


def check_box(field: Element) -> str:
    if field.attr("type") not in ("checkbox", "radio") or field.matches(_SWITCHES):
        return " "
    return " [x] " if field.checked else " [ ] "


def description(picture: Element, link: Element | None, in_a_line: bool) -> str:
    """A picture's `alt` text, if it says something."""
    if not (alt := picture.attr("alt")) or (link and not _leads_to_a_picture(link)):
        return ""
    if picture.attr("width") in ("0", "1") or picture.attr("role") in ("presentation", "none"):
        return ""
    alt = one_line(visible(alt), _LONGEST_ALT)
    words = alt.count(" ") + 1 if alt.isascii() else max(alt.count(" ") + 1, len(alt) // 5)
    fewest = 2 if in_a_line or _A_FIGURE.search(alt) else 4
    is_telling = words >= 8 or (words >= fewest and not _DECORATION.search(alt))
    return alt.replace("[", "(").replace("]", ")") if is_telling else ""


def _leads_to_a_picture(link: Element) -> bool:
    return _PICTURE_FILE.search(link.attr("href") or "") is not None
