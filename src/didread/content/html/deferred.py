"""Content that a script or a click puts in its place: streamed blocks, shadow trees and tabs."""

from __future__ import annotations

import re

from turbohtml import Comment, Document, Element

from didread.content.html import sheets
from didread.content.html.classes import Classes
from didread.content.html.hidden import TAB_PANEL_CLASSES, TAB_PANELS, is_small
from didread.content.html.layout import TAB_PANEL

_QUOTED_ID = re.compile(r"""["'`]#?([\w:.-]{1,80})["'`]""")
_LONGEST_SWAP_SCRIPT = 10_000
_LONGEST_PLACEHOLDER = 80  # "Loading…"
_FEW = 20
_SLOTS = frozenset({"div", "section", "main", "article", "span", "p"})


def place_streamed(document: Document) -> None:
    """Move each hidden block to the placeholder that a script names beside it."""
    if not (waiting := {block.attr("id"): block for block in document.select("[hidden][id]")}):
        return
    by_id: dict[str | None, Element] = {}
    for script in list(document.iter_elements("script")):
        if len(source := script.text) > _LONGEST_SWAP_SCRIPT:
            continue
        if len(waiting) < _FEW and not any(name in source for name in waiting if name):
            continue
        names = _QUOTED_ID.findall(source)
        if waiting.keys().isdisjoint(names):
            continue
        by_id = by_id or {element.attr("id"): element for element in document.select("[id]")}
        names = [name for name in names if name in by_id]
        for at, name in enumerate(names):
            for other in names[max(0, at - 1) : at + 2]:
                if name in waiting and other not in waiting and _swap(waiting[name], by_id[other]):
                    del waiting[name]


def _swap(block: Element, placeholder: Element) -> bool:
    if placeholder.parent is None or block in placeholder.ancestors:
        return False
    if placeholder.tag == "template":
        _remove_fallback(placeholder)
        # Rows travel inside a table of their own, since the parser would drop them anywhere else.
        rows = block.select_one("tbody") if block.tag == "table" else None
        placeholder.replace_with(*(rows or block).children)
        return True
    is_slot = placeholder.tag in _SLOTS and placeholder not in block.ancestors
    if is_slot and is_small(placeholder) and len(placeholder.text.strip()) <= _LONGEST_PLACEHOLDER:
        placeholder.clear()
        placeholder.extend(list(block.children))
        return True
    return False


def _remove_fallback(placeholder: Element) -> None:
    """React brackets what it shows meanwhile with the comments `$?` and `/$`."""
    opener = placeholder.previous_sibling
    depth = int(isinstance(opener, Comment) and opener.data == "$?")
    while depth and (node := placeholder.next_sibling) is not None:
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        node.extract()


def open_shadow_trees(document: Document) -> None:
    """A declarative shadow tree is shown in its host, around the host's own children."""
    for template in document.select("template[shadowrootmode]"):
        shadow = Element("div", children=[node for fragment in template for node in fragment])
        sheets.apply(shadow, Classes(shadow))  # its styles reach no further
        template.replace_with(*shadow.remove("style").children)


def label_tabs(document: Document, classes: Classes) -> None:
    """Mark each tab panel as one, and head it with its tab's name."""
    sets: dict[object, list[Element]] = {}
    has_panels = not classes.names.isdisjoint(TAB_PANEL_CLASSES)
    for panel in document.select(TAB_PANELS if has_panels else '[role="tabpanel"]'):
        sets.setdefault(panel.parent, []).append(panel)
    for panels in sets.values():
        if len(panels) == 1:
            continue
        for panel in panels:
            if panel.tag in ("div", "section"):
                panel.tag = TAB_PANEL
        tabs = _tabs_before(panels[0])
        if len(tabs) == len(panels):
            for tab, panel in zip(tabs, panels, strict=True):
                name = Element("b")
                name.text = " ".join(tab.stripped_strings)
                panel.insert(0, Element("p", children=[name]))
                tab.extract()


def _tabs_before(panel: Element) -> list[Element]:
    for start in (panel, panel.parent):
        before = start.previous_siblings if start else ()
        strip = next((node for node in before if isinstance(node, Element)), None)
        if strip and (tabs := strip.select('[role="tab"]') or strip.select("button, label, a")):
            return tabs
    return []
