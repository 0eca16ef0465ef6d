"""Menus, which are half of a page's elements and are seldom kept.

Each is one block, found without a walk. It is written with care only if it is kept.
"""

from __future__ import annotations

from turbohtml import Element

from didread.content.html import inline
from didread.content.html.layout import EMBEDDED, SHORTEST_PROSE
from didread.content.html.links import Links

LISTS = frozenset({"ul", "ol"})
DECLARED = frozenset({"nav", "header", "footer"})

_FEWEST_LINKS = 3
_LONGEST_LABEL = 100  # on average; longer ones are cards, with a summary
_MOST_PROSE = 2000
_CONTENT = f"h1, main, article, pre, table, del, s, {EMBEDDED}"
_NOTICES = (
    "etract",
    "ETRACT",
    "ithdrawn",
    "ITHDRAWN",
    "orrection:",
    "orrection to",
    "a correction",
    "misstated",
    "rratum",
    "of concern",
)


def text_of(element: Element, tag: str) -> str | None:
    """A menu's text, or None if the element is not one."""
    links = element.select("a[href]")
    if len(links) < _FEWEST_LINKS:
        return None
    strings = list(element.stripped_strings)
    text = " ".join(strings)
    if len(text) > _LONGEST_LABEL * len(links):
        return None
    if tag in DECLARED:  # a missing end tag may have made it swallow the page
        prose = sum([len(string) for string in strings if len(string) >= SHORTEST_PROSE])
        is_menu = prose < len(text) / 10 or (
            prose < len(text) / 2 and not element.closest("main, article")
        )
        is_menu = is_menu and prose < _MOST_PROSE and not any(map(text.__contains__, _NOTICES))
    else:
        linked = "".join([link.text for link in links])
        share = len("".join(linked.split())) / (len("".join(text.split())) or 1)
        has_prices = "$" in text or "€" in text or "£" in text
        is_menu = share > (0.95 if tag in LISTS else 0.75) and not has_prices
    return inline.tidy(text) if is_menu and not element.select_one(_CONTENT) else None


def in_brief(menu: Element, links: Links) -> str:
    """A line for each link and each label. This uses the element up."""
    for link in menu.select("a[href]"):
        if label := " ".join(link.stripped_strings):
            link.text = links.written(label, link.attr("href") or "")
    return "- " + inline.tidy(f"{inline.BREAK}- ".join(menu.stripped_strings))
