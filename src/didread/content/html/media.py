"""Which of a page's style rules hold on a desktop screen."""

from __future__ import annotations

import functools
import re

from turbohtml import Node

_SCREEN = {"width": 1280, "height": 800}
_LONGEST_CONDITION = 500
_PIXELS_IN_AN_EM = 16
# A comment, or a string. One with no braces is kept, since a selector may need it.
_OPAQUE = re.compile(r"""/\*.*?(?:\*/|\Z)|"[^"\n]*+"|'[^'\n]*+'""", re.DOTALL)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_GROUP = re.compile(r"@(?!font-face)([\w-]++)([^{};@]*+)\{")
_SIZE = re.compile(
    r"(?:(min|max)-)?(?:device-)?(width|height) ?(:|[<>]=?) ?(\d{1,6}(?:\.\d{1,9})?) ?(px|r?em)?"
)
_WHITE = r"(?:#fff(?:fff)?\b|white\b|rgb\(255, ?255, ?255\))"
_WHITE_INK = re.compile(rf"(?<![\w-])color\s*+:\s*+{_WHITE}", re.IGNORECASE)
_MAY_TINT = re.compile(
    rf"background(?!(?:-color)?\s*+:\s*+{_WHITE})|absolute|shadow|scheme|@import"
)
_CONDITION = re.compile(r"\(([^()]*+)\)")
_USUAL = re.compile(r"landscape|light|no-preference|hover: ?hover|fine|enabled|min-.*|color")


def in_force(root: Node) -> str:
    """The text of the rules, with none left inside a condition."""
    sheets = [
        sheet.text
        for sheet in root.iter_elements("style")
        if _suits((sheet.attr("media") or "")[:_LONGEST_CONDITION])
        and not sheet.closest("noscript")
    ]
    css = "}".join(map(_unconditional, sheets))
    return (
        _WHITE_INK.sub("background:#fff;color:#fff", css)
        if css and _is_all_white(root, css)
        else css
    )


def _is_all_white(root: Node, css: str) -> bool:
    """Whether nothing on the page could be behind white letters but white."""
    if root.select_one('link[rel~="stylesheet" i]') or _MAY_TINT.search(css):
        return False
    return not root.select_one('[bgcolor], [background], [style*="background" i], script[src]')


def _unconditional(css: str) -> str:
    quoted = "".join(css.split('"')[1::2] + css.split("'")[1::2])
    is_tricky = "{" in quoted or "}" in quoted or "/*" in quoted
    css = _OPAQUE.sub(_kept, css) if is_tricky else _COMMENT.sub("", css)
    css = css.replace("<!--", " ").replace("-->", " ")
    pieces, at = [], 0
    while group := _GROUP.search(css, at):
        pieces.append(css[at : group.start()])
        at = group.end()
        if not _holds(group[1].lower(), group[2][:_LONGEST_CONDITION]):
            at = _past_the_block(css, at)
    return "".join([*pieces, css[at:]])


def _kept(opaque: re.Match[str]) -> str:
    text = opaque[0]
    return "" if text[0] == "/" or "{" in text or "}" in text else text


def _holds(kind: str, condition: str) -> bool:
    if kind == "media":
        return _suits(condition)
    return kind == "layer" or (kind == "supports" and not condition.lstrip().startswith("not"))


def _past_the_block(css: str, at: int) -> int:
    depth = 1
    while depth > 0 and (close := css.find("}", at)) >= 0:
        depth += css.count("{", at, close) - 1
        at = close + 1
    return at if depth <= 0 else len(css)


@functools.lru_cache(maxsize=256)
def _suits(queries: str) -> bool:
    return not queries or any(map(_is_met, " ".join(queries.lower().split()).split(",")))


def _is_met(query: str) -> bool:
    words = _CONDITION.sub("", query).split()
    is_for_screens = set(words) <= {"not", "only", "all", "screen", "and"}
    is_met = is_for_screens and all(map(_is_so, _CONDITION.findall(query)))
    return is_met != ("not" in words)


def _is_so(condition: str) -> bool:
    if not (size := _SIZE.fullmatch(condition.strip())):
        return _USUAL.search(condition[:100]) is not None
    bound, side, comparison, number, unit = size.groups()
    pixels = float(number) * (_PIXELS_IN_AN_EM if unit in ("em", "rem") else 1)
    is_a_floor = bound == "min" or comparison[0] == ">"
    return _SCREEN[side] >= pixels if is_a_floor else _SCREEN[side] <= pixels
