"""Menus, which are half of a page's elements and are seldom kept.

Each is one block, found without a walk. It is written with care only if it is kept.
"""

from __future__ import annotations

from turbohtml import Element

from didread.content.html import inline
from didread.content.html.layout import SHORTEST_PROSE
from didread.content.html.links import Links

_FEWEST_LINKS = 3
_LONGEST_LABEL = 100  # on average; longer ones are cards, with a summary or a price
_CONTENT = "h1, main, article, pre, table, dl, embedded-page"


def text_of(element: Element, tag: str) -> str | None:
    """A menu's text, or None if the element is not one."""
    links = element.select("a[href]")
    if len(links) < _FEWEST_LINKS:
        return None
    strings = list(element.stripped_strings)
    text = " ".join(strings)
    if len(text) > _LONGEST_LABEL * len(links) or "$" in text or "€" in text or "£" in text:
        return None
    if tag in ("ul", "ol"):
        linked = "".join([link.text for link in links])
        is_menu = len("".join(linked.split())) > 0.95 * len("".join(text.split()))
    else:  # it calls itself one, but a missing end tag may have swallowed the page
        long = [string for string in strings if len(string) >= SHORTEST_PROSE]
        is_menu = not long or sum(map(len, long)) < len(text) / 10
    return inline.tidy(text) if is_menu and not element.select_one(_CONTENT) else None


def in_brief(menu: Element, links: Links) -> str:
    """A line for each link and each label. This uses the element up."""
    for link in menu.select("a[href]"):
        label = " ".join(" ".join(link.stripped_strings).split())
        link.text = label and links.written(label, link.attr("href") or "")
    return "- " + inline.tidy(f"{inline.BREAK}- ".join(menu.stripped_strings))
