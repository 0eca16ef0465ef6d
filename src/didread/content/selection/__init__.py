"""Which of a page's blocks are its main content."""

from __future__ import annotations

from typing import NamedTuple

from didread.content.html.layout import LANDMARKS, OUTERMOST, Box, Layout
from didread.content.html.metadata import Metadata

_SHORT_PAGE = 1000  # characters: there is little to save, and any line may be the one that matters
_MOST_BLOCKS = 10_000  # in a book, the menus are a rounding error
_CONTENT = LANDMARKS["main"] | LANDMARKS["article"]


class Choice(NamedTuple):
    kept: list[bool]  # for each block; some block always is
    may_lack_content: bool = False  # what was left out is not plainly furniture


def main_blocks(layout: Layout, declared: Metadata, url: str) -> Choice:
    if not _needs_model(layout):
        return Choice(_all_but_menus(layout))
    # Imported here, since numpy takes longer to load than a page takes to read.
    from didread.content.selection.choice import choose
    from didread.content.selection.model import shipped
    from didread.content.selection.survey import Survey

    return choose(Survey(layout, declared, url), shipped())


def _needs_model(layout: Layout) -> bool:
    blocks = layout.blocks
    return 3 <= len(blocks) <= _MOST_BLOCKS and sum(len(b.text) for b in blocks) > _SHORT_PAGE


def _all_but_menus(layout: Layout) -> list[bool]:
    kept = [True] * len(layout.blocks)
    for box in (*layout.blocks, *layout.groups):
        if box.landmarks & LANDMARKS["nav"] or _is_the_footer(box, layout):
            inside = layout.blocks[box.start : box.end]
            # A menu whose end tag is missing swallows the page.
            if sum(block.prose for block in inside) < _SHORT_PAGE / 2:
                kept[box.start : box.end] = [False] * len(inside)
    return kept if any(kept) else [True] * len(kept)


def _is_the_footer(box: Box, layout: Layout) -> bool:
    """The page's, and not that of an article in it."""
    if not box.landmarks & LANDMARKS["footer"]:
        return False
    while box.parent != OUTERMOST and not box.landmarks & _CONTENT:
        box = layout.groups[box.parent]
    return not box.landmarks & _CONTENT
