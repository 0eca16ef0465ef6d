"""A page's own style sheets, as far as they hide text, strike it out or letter a list.

What they say of such an element is written into its `style`, where the later steps look. Other
elements are never styled, which would take longer than all the rest of reading a page.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node
from turbohtml.convert import css_specificity

from didread.content.html import media, selectors, styles
from didread.content.html.classes import Classes

# The value of a declaration that may matter. It opens with the colon, which is quick to find.
_TELLING = re.compile(
    r":(?:(?<=lay:|..\s:)\s*+none|(?<=ity:|dth:|ize:|ont:|..\s:)\s*+[0-1.](?![1-9r]|\.[1-9])"
    r"|(?<=eight:)\s*+(?:0|1px)|(?<=ity:|..\s:)\s*+(?:hidden|collapse)"
    r"|(?<=[^-]color:)\s*+(?:transparent|(?:#fff|#000|white|black|rgb)(?=[^{}]{0,99}background))"
    r"|(?<=[^-]color:)\s*+(#?\w++)[^{}]{1,99}?ground(?:-color)?:\s*+\1"
    r"|(?<=ound:|olor:)\s*+(#?\w++)[^{}]{0,99}?[;\s]color:\s*+(?:\2|#fff|white)"
    r"|\s*+(?:-\d{3}|rect\(|inset\(|circle\(0|scale[xy]?\(0[,)]|translate[xy]?\(-\d{3}"
    r"|opacity\(|line-through|(?:lower|upper)-))"
)
# The properties that can undo or complete each other's work.
_KIN = {
    "color": ("color", "background"),
    "background": ("color", "background"),
    "background-color": ("color", "background"),
    **{side: (side, "overflow", "padding") for side in ("height", "width")},
    **{f"max-{side}": (side, "overflow", "padding") for side in ("height", "width")},
}
# A script opens these, so no rule of the sheet does.
_OPENED_BY_A_CLICK = (
    "button + :is(div, section), button + style + :is(div, section), .more, #more, .answer,"
    ' [class*="read-more" i], [class*="readmore" i], [class*="more-text" i], [class*="slide" i]'
)
_OWN_SIZE = re.compile(r"font(?:-size)?\s*+:[^;{}]{0,40}?(?:(?:\d\d|[6-9])p[xt]|\drem)")
_FIRST_PARTS = 10
_SHOWS_SOMETHING = "img[alt], iframe, embed, object"


class _Sheet:
    def __init__(self, css: str) -> None:
        self._css = css
        # Only ASCII is lowered, so that every position stays where it is.
        self._lowered = css.encode("ascii", "replace").lower().decode()

    def rules(self, pattern: re.Pattern[str], may_apply: Callable[[str], bool]) -> Iterator[_Rule]:
        """The rules whose declarations hold a match. One that holds a nested rule is skipped."""
        css, done = self._css, 0
        while found := pattern.search(self._lowered, done):
            if (close := css.find("}", at := found.start())) < 0:
                close = len(css)
            start = max(done, css.rfind("}", done, at) + 1)
            head, _, declarations = css[start:close].partition("{")
            done = close + 1
            if may_apply(head := head.rpartition(";")[2]) and "{" not in declarations:
                yield _Rule(at, close, selectors.listed(head), declarations)

    def property_before(self, colon: int) -> str:
        name = self._lowered[max(0, colon - 60) : colon].replace("{", ";").rpartition(";")[2]
        return name.strip()


class _Rule(NamedTuple):
    found_at: int
    end: int
    selectors: list[str]
    declarations: str


def apply(root: Node, classes: Classes) -> None:
    if not (css := media.in_force(root)):
        return
    sheet, matcher = _Sheet(css), selectors.Matcher(root, classes)
    styled: dict[Element, list[tuple[tuple[int, int, int], int, str]]] = {}
    properties: set[str] = set()
    until_loaded: set[int] = set()
    for rule in sheet.rules(_TELLING, matcher.may_find):
        found = [
            e for selector in rule.selectors for e in matcher.find(selector) if _has_content(e)
        ]
        if found and styles.may_matter(rule.declarations):
            if "visibility" in rule.declarations and _hides_the_page(found, root):
                until_loaded.add(rule.end)
                continue
            styled.update({element: [] for element in found})
            name = sheet.property_before(rule.found_at)
            properties.update(_KIN.get(name, (name,)))
            properties.update(["display"] * ("display" in rule.declarations))
    if not styled:
        return
    may_find, find = matcher.among(styled)
    rivals = {
        rule.end: rule
        for name in properties & styles.PROPERTIES
        for rule in sheet.rules(re.compile(rf"{name}[\w-]{{0,20}}+\s*+:"), may_find)
        if rule.end not in until_loaded
    }
    opened: defaultdict[Element, list[str]] = defaultdict(list)
    for rule in rivals.values():
        for selector in rule.selectors:
            if found := find(selector):
                ranked = css_specificity(selector)[0], rule.end, styles.relevant(rule.declarations)
                for element in found:
                    styled[element].append(ranked)
            if (at_rest := selectors.at_rest(selector)) != selector:
                for element in find(at_rest):
                    opened[element].append(rule.declarations)
    for element, rules in styled.items():
        style = ";".join([*(rule[2] for rule in sorted(rules)), element.attr("style") or ""])
        matcher.charge(len(style) + sum(map(len, opened[element])))
        if not _comes_into_view(element, style, opened[element]):
            element.attrs["style"] = style
    if "font-size" in properties or "font" in properties:
        _restore_sizes(styled, sheet, matcher)


def _restore_sizes(styled: Iterable[Element], sheet: _Sheet, matcher: selectors.Matcher) -> None:
    """A box of no size closes the gaps between its parts, which another rule gives their own."""
    parts = [
        part
        for box in styled
        if styles.effect(box.attr("style") or "") is styles.Effect.NO_SIZE
        for part in islice(box.descendants, _FIRST_PARTS)
        if isinstance(part, Element) and "style" not in part.attrs
    ]
    may_find, find = matcher.among(parts)
    for rule in sheet.rules(_OWN_SIZE, may_find) if parts else ():
        for part in (part for selector in rule.selectors for part in find(selector)):
            part.attrs["style"] = "font-size:1rem"


def _comes_into_view(element: Element, style: str, once_opened: list[str]) -> bool:
    """Whether what the sheets hide is shown by a click, or as a section that is scrolled to."""
    if not (effect := styles.effect(style)):
        return False
    if effect is styles.Effect.FADED and element.select_one("h1, h2, h3, h4"):
        return True
    return element.matches(_OPENED_BY_A_CLICK) or styles.opens(style, once_opened)


def _hides_the_page(elements: list[Element], root: Node) -> bool:
    """A rule that hides the headline's wrapper is lifted by a script, for all that it matches."""
    headline = root.select_one("h1") if root.select_one("script") else None
    return headline is not None and not set(headline.ancestors).isdisjoint(elements)


def _has_content(element: Element) -> bool:
    if next(element.stripped_strings, None):
        return True
    return element.matches(_SHOWS_SOMETHING) or element.select_one(_SHOWS_SOMETHING) is not None
