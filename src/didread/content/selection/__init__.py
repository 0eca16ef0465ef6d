"""Which of a page's blocks are its main content."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the wall check uses the forest, and has no need of the HTML parser
    from didread.content.html.layout import Layout
    from didread.content.html.metadata import Metadata

_SHORT_PAGE = 1000  # characters: there is little to save, and any line may be the one that matters
_MOST_BLOCKS = 10_000  # in a book, the menus are a rounding error


class Choice(NamedTuple):
    kept: list[bool]  # for each block; some block always is
    may_lack_content: bool = False  # what was left out is not plainly furniture


def main_blocks(layout: Layout, declared: Metadata, url: str) -> Choice:
    if not _needs_model(layout):
        from didread.content.selection.menus import all_but_menus

        return Choice(all_but_menus(layout))
    # Imported here, since numpy takes longer to load than a page takes to read.
    from didread.content.selection.choice import choose
    from didread.content.selection.model import shipped
    from didread.content.selection.survey import Survey

    return choose(Survey(layout, declared, url), shipped())


def _needs_model(layout: Layout) -> bool:
    blocks = layout.blocks
    return 3 <= len(blocks) <= _MOST_BLOCKS and sum(len(b.text) for b in blocks) > _SHORT_PAGE
