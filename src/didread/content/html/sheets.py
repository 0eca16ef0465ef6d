"""A page's own style sheets, as far as they hide text, strike it out or letter a list.

What they say of such an element is written into its `style`, where the later steps look. Other
elements are never styled, which would take longer than all the rest of reading a page.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from turbohtml import Element, Node
from turbohtml.convert import css_specificity

from didread.content.html import media, styles
from didread.content.html.classes import Classes
from didread.content.html.hidden import TooMuch

MOST_COMPARISONS = 30_000_000  # of a selector with an element

# The value of a declaration that may matter. It opens with the colon, which is quick to find.
_TELLING = re.compile(
    r":(?:(?<=lay:|..\s:)\s*+none|(?<=ity:|dth:|ize:|ont:|..\s:)\s*+[0-1.](?![1-9r]|\.[1-9])"
    r"|(?<=eight:)\s*+(?:0|1px)|(?<=ity:|..\s:)\s*+(?:hidden|collapse)"
    r"|(?<=[^-]color:)\s*+(?:transparent|(?:#fff|#000|white|black|rgb)(?=[^{}]{0,99}background))"
    r"|(?<=[^-]color:)\s*+(#?\w++)[^{}]{1,99}?ground(?:-color)?:\s*+\1"
    r"|(?<=ound:|olor:)\s*+(#?\w++)[^{}]{0,99}?[;\s]color:\s*+(?:\2|#fff|white)"
    r"|\s*+(?:-\d{3}|rect\(|inset\(|circle\(0|scale[xy]?\(0[,)]|translate[xy]?\(-\d{3}"
    r"|opacity\(|line-through|(?:lower|upper)-))",
    re.IGNORECASE,
)
# The properties that can undo or complete each other's work.
_KIN = {
    "color": ("color", "background"),
    "background": ("color", "background"),
    "background-color": ("color", "background"),
    **{side: (side, "overflow", "padding") for side in ("height", "width")},
    **{f"max-{side}": (side, "overflow", "padding") for side in ("height", "width")},
}
_BRACKETED = r"\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)"
_IN_BRACKETS = re.compile(_BRACKETED)
_SELECTOR = re.compile(rf"(?:[^,(\[\\]++|\\.|{_BRACKETED})++")
_CLASS = re.compile(r"\.((?:[\w-]++|\\[^\da-fA-F])++)(?!\\)")
_ID = re.compile(r"#([\w-]++)(?!\\)")
_COMBINATOR = re.compile(r"[\s>+~]")
# What a click, a scroll or the end of loading adds to a selector.
_STATE = re.compile(
    r":(?:hover|focus(?:-within|-visible)?|checked|target)\b"
    r"|\[(?:open|(?:aria-|data-)(?:expanded|selected|state|open|active)\b[^\[\]]*+)\]"
    r"|\.(?:[\w-]{0,40}[-_])?(?:active|open(?:ed)?|shown?|visible|expanded|selected|current"
    r"|loaded|ready|revealed|animated|in-?view|js|on|in)(?![\w\\-])"
)
_WITHOUT_SCRIPTS = re.compile(r"\.no-?js\b")
_LONGEST_SELECTOR = 1000


class _Rule(NamedTuple):
    position: int
    selectors: str
    declarations: str
    property: str  # the one by which it was found


def apply(root: Node, classes: Classes) -> None:
    if not (css := media.in_force(root)):
        return
    matcher = _Matcher(root, classes)
    styled: dict[Element, list[tuple[tuple[int, int, int], int, str]]] = {}
    properties: set[str] = set()
    for rule in _rules(css, _TELLING):
        for selector in _selectors(rule):
            if (found := matcher.find(selector)) and styles.may_matter(rule.declarations):
                for element in filter(_has_content, found):
                    styled[element] = []
                    properties.update(_KIN.get(rule.property, (rule.property,)))
    rivals = {
        rule.position: rule
        for name in properties & styles.PROPERTIES
        for rule in _rules(css, re.compile(rf"{name}[\w-]{{0,20}}\s*+:", re.IGNORECASE))
    }
    opened: defaultdict[Element, list[str]] = defaultdict(list)
    for rule in rivals.values():
        for selector in _selectors(rule):
            for element in matcher.find(selector, styled):
                styled[element].append((_specificity(selector), rule.position, rule.declarations))
            if (at_rest := _at_rest(selector)) != selector:
                for element in matcher.find(at_rest, styled):
                    opened[element].append(rule.declarations)
    for element, rules in styled.items():
        style = ";".join([*(rule[2] for rule in sorted(rules)), element.attr("style") or ""])
        matcher.charge(len(style))
        if not (styles.effect(style) and styles.opens(style, opened[element])):
            element.attrs["style"] = style


def _has_content(element: Element) -> bool:
    return len(element) > 0 or element.tag in ("img", "iframe", "embed", "input")


def _rules(css: str, pattern: re.Pattern[str]) -> Iterator[_Rule]:
    """The rules whose declarations hold a match."""
    done = 0
    while found := pattern.search(css, done):
        if (close := css.find("}", found.start())) < 0:
            close = len(css)
        start = max(done, css.rfind("}", done, found.start()) + 1)
        head, _, declarations = css[start:close].partition("{")
        done = close + 1
        if "{" not in declarations:  # else it is nested in another, or is a frame of an animation
            name = css[start : found.start()].replace("{", ";").rpartition(";")[2]
            yield _Rule(start, head.rpartition(";")[2], declarations, name.strip().lower())


def _selectors(rule: _Rule) -> list[str]:
    listed = rule.selectors
    return _SELECTOR.findall(listed) if "(" in listed or "[" in listed else listed.split(",")


def _specificity(selector: str) -> tuple[int, int, int]:
    return css_specificity(selector)[0]


def _at_rest(selector: str) -> str:
    """What a selector would match once a person had opened it: `.answer` for `.open .answer`."""

    def dropped(state: re.Match[str]) -> str:
        return "" if selector[: state.start()][-1:].strip(" \n\t>+~(") else "*"

    at_rest = _STATE.sub(dropped, selector[:_LONGEST_SELECTOR])
    # A rule for whatever is `.active` says nothing of what a person can make active.
    return at_rest if "." in at_rest or "#" in at_rest or "[" in at_rest else selector


class _Matcher:
    """Finds a selector's elements, mostly without a pass over the page."""

    def __init__(self, root: Node, classes: Classes) -> None:
        self._root, self._classes = root, classes
        self._allowance = MOST_COMPARISONS
        self._by_id: defaultdict[str | None, list[Element]] | None = None
        self._size = 0

    def find(self, selector: str, among: Collection[Element] | None = None) -> list[Element]:
        if len(selector) > _LONGEST_SELECTOR or "::" in selector:
            return []
        bare = _IN_BRACKETS.sub("", selector) if "(" in selector or "[" in selector else selector
        for name in _CLASS.findall(bare):
            if name.replace("\\", "") not in self._classes.names:
                return []
        if _WITHOUT_SCRIPTS.search(bare):
            return []
        try:
            return self._find(selector, _COMBINATOR.split(bare.strip())[-1], among)
        except ValueError:  # a browser skips a selector that it does not know, too
            return []

    def _find(
        self, selector: str, subject: str, among: Collection[Element] | None
    ) -> list[Element]:
        candidates: Collection[Element]
        if name := _CLASS.search(subject):
            candidates = self._classes.named(name[1].replace("\\", ""))
        elif name := _ID.search(subject):
            candidates = self._with_id(name[1])
        elif among is not None:
            candidates = among
        else:
            self._size = self._size or len(self._root.select("*"))
            self.charge(self._size)
            return self._root.select(selector)
        self.charge(3 * len(candidates))
        return [e for e in candidates if (among is None or e in among) and e.matches(selector)]

    def _with_id(self, name: str) -> list[Element]:
        if self._by_id is None:
            self._by_id = defaultdict(list)
            for element in self._root.select("[id]"):
                self._by_id[element.attr("id")].append(element)
        return self._by_id[name]

    def charge(self, work: int) -> None:
        self._allowance -= work
        if self._allowance < 0:
            raise TooMuch(MOST_COMPARISONS, "comparisons of a style rule with an element")
