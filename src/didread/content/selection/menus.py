"""The choice for a page that needs no model: all but its menus and its footer."""

from __future__ import annotations

from didread.content.html.layout import LANDMARKS, OUTERMOST, Box, Layout

_NO_MENU = 500  # characters of prose
_CONTENT = LANDMARKS["main"] | LANDMARKS["article"]


def all_but_menus(layout: Layout) -> list[bool]:
    kept = [True] * len(layout.blocks)
    for box in (*layout.blocks, *layout.groups):
        if box.landmarks & LANDMARKS["nav"] or _is_the_footer(box, layout):
            inside = layout.blocks[box.start : box.end]
            # A menu whose end tag is missing swallows the page.
            if sum(block.prose for block in inside) < _NO_MENU:
                kept[box.start : box.end] = [False] * len(inside)
    return kept if any(kept) else [True] * len(kept)


def _is_the_footer(box: Box, layout: Layout) -> bool:
    """The page's, and not that of an article in it."""
    if not box.landmarks & LANDMARKS["footer"]:
        return False
    while box.parent != OUTERMOST and not box.landmarks & _CONTENT:
        box = layout.groups[box.parent]
    return not box.landmarks & _CONTENT
