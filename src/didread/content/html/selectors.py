"""The elements that a style rule's selectors match, mostly without a pass over the page."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from turbohtml import Element, Node

from didread.content.html.classes import Classes
from didread.content.html.hidden import TooMuch

MOST_COMPARISONS = 5_000_000  # of a selector with an element, beyond some for each element
_FOR_EACH_ELEMENT = 100
_SOME_WORK = 100_000
_FREE_PASSES = 20  # over the whole page
# In a tree this deep, a comparison that looks at an element's ancestors counts for many.
_VERY_DEEP, _TOLL = " > ".join("*" * 64), 30

_BRACKETED = r"\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)"
_IN_BRACKETS = re.compile(_BRACKETED)
_SELECTOR = re.compile(rf"(?:[^,(\[\\]++|\\.|{_BRACKETED})++")
_CLASS = re.compile(r"\.((?:[\w-]++|\\[^\da-fA-F])++)(?!\\)")
_FIRST_CLASS = re.compile(r"[^.(\[]*+\.([\w-]++)(?!\\)")
_NAME = re.compile(r"#?[\w-]++")
_UNNAMED_SUBJECT = re.compile(r"[(\[]|[\s>+~,][^\s>+~,.#]++\s*+,")
# What a style adds to an element, and elements whose script has not arrived yet.
_NOT_TEXT = re.compile("::|:defined|(?:v|x|ng)-cloak")
_ID = re.compile(r"#([\w-]++)(?!\\)")
_COMBINATOR = re.compile(r"[\s>+~]")
# What a click, a scroll or the end of loading adds to a selector.
_STATE = re.compile(
    r":(?:hover|focus(?:-within|-visible)?|checked|target)\b"
    r"|\[(?:open|(?:aria-|data-)(?:expanded|selected|state|open|active)\b[^\[\]]*+)\]"
    r"|\.(?:[\w-]{0,40}[-_])?(?:active|open(?:ed)?|shown?|visible|expanded|selected|current"
    r"|loaded|ready|revealed|animated|in-?view|js|on|in)(?![\w\\-])"
)
_WITHOUT_SCRIPTS = {"no-js", "nojs"}  # a script takes these off before anyone sees the page
_LONGEST_SELECTOR = 1000


class _Needs(NamedTuple):
    """What a page must have for a selector to match."""

    classes: frozenset[str]
    own_class: str  # of the element that it matches, if it says
    own_id: str


def listed(selectors: str) -> list[str]:
    each = (
        _SELECTOR.findall(selectors)
        if "(" in selectors or "[" in selectors
        else selectors.split(",")
    )
    return [one for one in each if len(one) <= _LONGEST_SELECTOR and not _NOT_TEXT.search(one)]


@functools.lru_cache(maxsize=4096)  # sites that are built with the same tools share their rules
def at_rest(selector: str) -> str:
    """What a selector would match once a person had opened it: `.answer` for `.open .answer`."""

    def dropped(state: re.Match[str]) -> str:
        return "" if selector[: state.start()][-1:].strip(" \n\t>+~(") else "*"

    plain = _STATE.sub(dropped, selector)
    # A rule for whatever is `.active` says nothing of what a person can make active.
    return plain if "." in plain or "#" in plain or "[" in plain else selector


@functools.lru_cache(maxsize=4096)
def _needs(selector: str) -> _Needs:
    bare = _IN_BRACKETS.sub("", selector) if "(" in selector or "[" in selector else selector
    subject = _COMBINATOR.split(bare.strip())[-1]
    own_class, own_id = _CLASS.search(subject), _ID.search(subject)
    return _Needs(
        frozenset([name.replace("\\", "") for name in _CLASS.findall(bare)]),
        own_class[1].replace("\\", "") if own_class else "",
        own_id[1] if own_id else "",
    )


class Matcher:
    def __init__(self, root: Node, classes: Classes) -> None:
        self._root, self._classes = root, classes
        self._names = set(classes.names) - _WITHOUT_SCRIPTS
        self._work = self._passes = 0

    def may_find(self, selectors: str) -> bool:
        """Most of a sheet's rules are for other pages, and this tells so at a glance."""
        first = _FIRST_CLASS.match(selectors)
        return not first or first[1] in self._names or "," in selectors

    def find(self, selector: str) -> list[Element]:
        needs = _needs(selector)
        if not needs.classes <= self._names:
            return []
        if needs.own_class:
            return self._matching(selector, self._classes.named(needs.own_class))
        if needs.own_id:
            return self._matching(selector, self._by_id.get(needs.own_id, ()))
        if (passes := self._passes) > _FREE_PASSES:
            self.charge(self._size * self._toll)
        self._passes = passes + 1
        try:
            return self._root.select(selector)
        except ValueError:
            return []

    def among(
        self, elements: Collection[Element]
    ) -> tuple[Callable[[str], bool], Callable[[str], list[Element]]]:
        """`may_find` and `find`, for these elements alone."""
        named: defaultdict[str, list[Element]] = defaultdict(list)
        for element in elements:
            for name in (*(element.attr("class") or "").split(), f"#{element.attr('id')}"):
                named[name].append(element)

        def may_find(selectors: str) -> bool:
            if _UNNAMED_SUBJECT.search(f" {selectors[:_LONGEST_SELECTOR]},") or "\\" in selectors:
                return True
            return len(selectors) > _LONGEST_SELECTOR or not named.keys().isdisjoint(
                _NAME.findall(selectors)
            )

        def find(selector: str) -> list[Element]:
            needs = _needs(selector)
            key = needs.own_class or (needs.own_id and f"#{needs.own_id}")
            candidates = named.get(key) if key else elements
            return (
                self._matching(selector, candidates)
                if candidates and needs.classes <= self._names
                else []
            )

        return may_find, find

    def _matching(self, selector: str, candidates: Collection[Element]) -> list[Element]:
        self.charge(3 * len(candidates) * (self._toll if self._work > _SOME_WORK else 1))
        try:
            return [element for element in candidates if element.matches(selector)]
        except ValueError:  # a browser skips a selector that it does not know, too
            return []

    def charge(self, work: int) -> None:
        self._work += work
        excess = self._work - MOST_COMPARISONS
        if excess > 0 and excess > _FOR_EACH_ELEMENT * self._size:
            raise TooMuch(MOST_COMPARISONS, "comparisons of a style rule with an element")

    @functools.cached_property
    def _by_id(self) -> dict[str | None, list[Element]]:
        by_id = defaultdict(list)
        for element in self._root.select("[id]"):
            by_id[element.attr("id")].append(element)
        return by_id

    @functools.cached_property
    def _size(self) -> int:
        return len(self._root.select("*"))

    @functools.cached_property
    def _toll(self) -> int:
        return _TOLL if self._root.select_one(_VERY_DEEP) else 1
