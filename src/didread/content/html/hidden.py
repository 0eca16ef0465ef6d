"""What a person never sees, and what is hidden only until a click or a script shows it.

Hidden text is where instructions to agents are planted, so it leaves the tree before any is read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from didread.content.html import styles
from didread.content.html.styles import Effect
from didread.text.words import printable

if TYPE_CHECKING:
    from turbohtml import Document, Element, Node

    from didread.content.html.classes import Classes

TAB_PANEL_CLASSES = (
    *("tab-pane", "tab-panel", "tabpanel", "tabs-panel", "tabs__panel", "tab-content"),
    *("tabcontent", "tabs__content", "tabbed-block", "ui-tabs-panel", "sd-tab-content"),
)
TAB_PANELS = f'[role="tabpanel"], .{", .".join(TAB_PANEL_CLASSES)}'
# Hidden now, but one click away. So is whatever a control names: see CONTROL_ATTRIBUTES.
REVEALABLE = (
    f'{TAB_PANELS}, [hidden="until-found" i], [role="region"][aria-labelledby], .collapse,'
    ' [class*="accordion" i], [class*="collapsible" i], [class*="collapsed" i], [id*="collaps" i],'
    ' [class*="-collapse" i], [class*="expandable" i], [class*="spoiler" i], [class*="faq" i],'
    ' [class*="toggle-content" i], [aria-expanded="false"] + *'
)
CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target")

DEEPEST = 512

_NEVER_TEXT = frozenset(
    {"script", "style", "template", "title", "iframe", "object", "noembed", "noframes", "canvas"}
    | {"video", "audio", "select", "datalist", "rp", "desc", "defs", "metadata"}
)
_FOR_SCREEN_READERS = (
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only"),
)
_CLOSED_DIALOGS = 'dialog:not([open]), [aria-hidden="true"]:is(.modal, [role="dialog"])'
_GONE = f"[hidden], {_CLOSED_DIALOGS}"
# Pages that fade their sections in as they scroll into view start them out transparent.
_ANIMATED = (
    '[data-w-id], [data-aos], [data-framer-name], .wow, [class*="animat" i], [class*="fade" i],'
    ' [data-settings*="animation"]'
)
_MADE_VISIBLE = '[style*="visibility:visible" i], [style*="visibility: visible" i]'
# Tag characters, variation selectors and zero-width marks can spell a message that nobody sees.
# One joiner at a time is part of Persian, Indic and emoji spelling.
_INVISIBLE = re.compile(
    "[\u00ad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e01ef]|[\u200c\u200d\ufe00-\ufe0f]{3,}"
)
_LONGEST_CELL_LABEL = 30
_LONGEST_NOTICE = 500
_BESIDE_A_NOTICE = 150  # characters, such as "Please enable it to continue"


class TooMuch(Exception):
    """The page is past a limit. The arguments are the limit and its unit."""


def visible(text: str) -> str:
    """Without the characters that take no room on a screen."""
    return printable(text) if text.isascii() else _INVISIBLE.sub("", printable(text))


def remove(document: Document, classes: Classes) -> int:
    """Take out all that a person could not get to see, and say how much of it was paragraphs."""
    from turbohtml import Text

    for name in document.select("title:is(td svg > *)"):  # of an icon in a table
        if drawing := name.closest("svg"):
            drawing.attrs["aria-label"] = name.text
    for element in list(document.iter_elements(_NEVER_TEXT)):
        _take_out(element)
    body = document.select_one("body") or document
    unseen = [
        element
        for element in body.select(f"[style], {_GONE}")
        if _is_hidden(element) and not (element.matches(REVEALABLE) or _labels_a_tick(element))
    ]
    if any(element.attr("id") for element in unseen):
        controlled = _controlled_ids(document)
        unseen = [element for element in unseen if element.attr("id") not in controlled]
    curtain = _curtain(document, unseen)
    prose = 0
    for element in unseen:
        if element != curtain:
            if element.closest("body"):  # else it was counted with one around it
                _spare_visible_parts(element)
                prose += sum(_length(p) for p in element.iter_elements("p"))
            _take_out(element)
    for element in classes.named(*_FOR_SCREEN_READERS):
        if not (_labels_a_cell(element) or ":not-sr-only" in _classes_at_rest(element)):
            if (
                (before := element.previous_sibling)
                and is_small(before)
                and before.text[-1:].isdigit()
            ):
                element.insert_before(Text(" "))  # or "4 out of 5" would read as 45
            _take_out(element)
    _settle_noscript(document)
    return prose


def _take_out(element: Element) -> None:
    # At its deepest level the parser puts an element's content beside it, out in the open.
    if not len(element) and next(islice(element.ancestors, DEEPEST - 1, None), None):
        raise TooMuch(DEEPEST, "levels of nesting")
    element.extract()


def _controlled_ids(document: Document) -> set[str]:
    """The ids that a tab or a button on the page opens."""
    controls = document.select(", ".join(f"[{name}]" for name in CONTROL_ATTRIBUTES))
    named = [control.attr(name) or "" for control in controls for name in CONTROL_ATTRIBUTES]
    for link in document.select('a[href^="#"]'):
        if link.closest('[role="tab"], [data-toggle], [aria-expanded], .tabs, .nav-tabs'):
            named.append(link.attr("href") or "")
    return {name.removeprefix("#") for names in named for name in names.split()}


def _curtain(document: Document, unseen: list[Element]) -> Element | None:
    """The wrapper, if any, by whose style a page hides all of itself until it has loaded."""
    landmarks = document.select("h1") or document.select("main")
    around = set(landmarks[0].ancestors) | {landmarks[0]} if landmarks else set()
    wrapper = next((element for element in unseen if element in around), None)
    if wrapper is None or "hidden" in wrapper.attrs or wrapper.tag in ("dialog", "h1"):
        return None
    has_them_all = len(wrapper.select("h1")) == len(document.select("h1"))
    return wrapper if has_them_all and 2 * _length(wrapper) > _own_length(document) else None


def _effect_on(element: Element) -> Effect | None:
    if element.matches(_GONE):
        return Effect.GONE
    return styles.effect(element.attr("style") or "")


def _is_hidden(element: Element) -> bool:
    match _effect_on(element):
        case None:
            return False
        case Effect.FADED | Effect.INVISIBLE:
            return not element.matches(_ANIMATED)
        case Effect.NO_SIZE:
            # Layouts zero the size to close the gaps between children, which set their own.
            return element.select_one('[class], [style*="font" i]') is None
        case effect:
            return effect is Effect.GONE


def _spare_visible_parts(element: Element) -> None:
    """Alone among the ways to hide, `visibility` can be undone further in."""
    if _effect_on(element) is Effect.INVISIBLE:
        for part in element.select(_MADE_VISIBLE):
            if element in part.ancestors and not any(map(_is_hidden, _between(part, element))):
                element.insert_before(part)


def _between(inner: Element, outer: Element) -> Iterator[Element]:
    return takewhile(lambda ancestor: ancestor != outer, inner.ancestors)  # type: ignore[arg-type]


def _classes_at_rest(element: Element) -> str:
    """Without those that wait for the focus, as a link that skips the menu does."""
    return " ".join(name for name in (element.attr("class") or "").split() if "focus" not in name)


def _labels_a_tick(element: Element) -> bool:
    return element.matches('td [style*="clip"]') and _labels_a_cell(element)


def _labels_a_cell(element: Element) -> bool:
    """Whether this is the "Yes" that stands for a tick in a table."""
    cell, label = element.closest("td"), element.text.strip()
    alone = cell is not None and is_small(cell) and cell.text.strip() == label
    return alone and len(label) <= _LONGEST_CELL_LABEL


def _settle_noscript(document: Document) -> None:
    """Forums keep the whole thread in `<noscript>`. Beside a page's own text, nobody sees it."""
    from turbohtml import Element

    threads = []
    for fallback in document.select("noscript:not(noscript *)"):
        text = " ".join(fallback.text.split())
        other = sum(len(s) for s in fallback.stripped_strings if "javascript" not in s.lower())
        is_a_notice = "javascript" in text.lower() and other < _BESIDE_A_NOTICE
        if len(text) > _LONGEST_NOTICE or (text and not is_a_notice):
            threads.append((fallback, len(text), place := Element("span")))
            fallback.replace_with(place)
        else:
            _take_out(fallback)
    if threads and sum(length for _, length, _ in threads) > _own_length(document):
        for fallback, _, place in threads:
            place.replace_with(fallback)


def _own_length(document: Document) -> int:
    """How much text the page has besides its menus."""
    menus = document.select(":is(nav, header, footer):not(nav *, header *, footer *)")
    return _length(document) - sum(map(_length, menus))


def is_small(element: Node) -> bool:
    return next(islice(element.descendants, 20, None), None) is None


def _length(node: Document | Element) -> int:
    return sum(map(len, node.stripped_strings))
