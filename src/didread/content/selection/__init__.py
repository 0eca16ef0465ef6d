"""Which of a page's blocks are its main content."""

from __future__ import annotations

from didread.content.html.layout import Layout
from didread.content.html.metadata import Metadata

_SHORT_PAGE = 1000  # characters: there is little to save, and any line may be the one that matters
_MOST_BLOCKS = 10_000  # in a book, the menus are a rounding error
_MENUS = 'nav, [role="navigation"], :is(footer, [role="contentinfo"]):not(main *, article *)'


def main_blocks(layout: Layout, declared: Metadata, url: str) -> list[bool]:
    """For each block, whether to keep it. Some block always is."""
    if not _needs_model(layout):
        return _all_but_menus(layout)
    # Imported here, since numpy takes longer to load than a page takes to read.
    from didread.content.selection.choice import choose
    from didread.content.selection.model import shipped
    from didread.content.selection.survey import Survey

    survey = Survey(layout, declared, url)
    return choose(survey, shipped().chances(survey))


def _needs_model(layout: Layout) -> bool:
    blocks = layout.blocks
    return 3 <= len(blocks) <= _MOST_BLOCKS and sum(len(b.text) for b in blocks) > _SHORT_PAGE


def _all_but_menus(layout: Layout) -> list[bool]:
    kept = [True] * len(layout.blocks)
    for box in (*layout.leaves, *layout.groups):
        if any(element.matches(_MENUS) for element in box.elements):
            inside = layout.blocks[box.start : box.end]
            # A menu whose end tag is missing swallows the page.
            if sum(block.prose for block in inside) < _SHORT_PAGE / 2:
                kept[box.start : box.end] = [False] * len(inside)
    return kept if any(kept) else [True] * len(kept)
