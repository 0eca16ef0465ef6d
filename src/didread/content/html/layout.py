"""A page as a row of Markdown blocks, and the boxes that enclose them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from turbohtml import Element

_SHORTEST_PROSE = 60


class BlockKind(IntEnum):
    PROSE = 0
    ITEM = 1  # the first block of a list item
    HEADING = 2
    CODE = 3
    TABLE = 4


@dataclass(slots=True)
class Block:
    markdown: str
    text: str  # with no markup
    kind: BlockKind
    linked: int  # characters inside links
    inlines: list[Element]
    in_list: bool
    pictures: int  # since the block before

    @property
    def prose(self) -> int:
        """How many of its characters are running text, and neither link nor label."""
        unlinked = len(self.text) - self.linked
        return unlinked if unlinked >= _SHORTEST_PROSE else 0


@dataclass(slots=True)
class Box:
    """A run of blocks, and the elements that hold exactly that run, innermost first."""

    start: int
    end: int
    elements: list[Element]
    parent: Box | None = None


@dataclass(slots=True)
class Layout:
    blocks: list[Block] = field(default_factory=list)
    leaves: list[Box] = field(default_factory=list)  # one for each block
    groups: list[Box] = field(default_factory=list)  # children before their parents
    tab_sets: list[list[slice]] = field(default_factory=list)  # the blocks of each panel
    hidden_prose: int = 0  # characters of paragraphs that were taken out as hidden
    _orphans: list[Box] = field(default_factory=list)  # boxes whose parent has not ended yet

    def add(self, block: Block) -> None:
        start = len(self.blocks)
        leaf = Box(start, start + 1, [])
        self.blocks.append(block)
        self.leaves.append(leaf)
        self._orphans.append(leaf)

    def enclose(self, first: int, element: Element) -> None:
        """Note that an element holds the blocks from `first` to the latest."""
        orphans = self._orphans
        if orphans[-1].start == first:
            orphans[-1].elements.append(element)
            return
        group = Box(first, len(self.blocks), [element])
        while orphans and orphans[-1].start >= first:
            orphans.pop().parent = group
        orphans.append(group)
        self.groups.append(group)

    def fuse_menu(self, first: int, *, declared: bool) -> None:
        """Make one block of the latest, if they are a menu, which is kept or left as a whole.

        That spares the model about half of a page's blocks.
        """
        parts = self.blocks[first:]
        if declared:
            is_menu = not any(part.prose for part in parts)
        else:
            is_menu = all(p.kind is BlockKind.ITEM and p.linked > 0.9 * len(p.text) for p in parts)
        if not is_menu:
            return
        for boxes in (self.leaves, self.groups, self._orphans):
            while boxes and boxes[-1].start >= first:
                boxes.pop()
        del self.blocks[first:]
        text = " ".join([part.text for part in parts])
        kind = BlockKind.ITEM if parts[0].kind is BlockKind.ITEM else BlockKind.PROSE
        self.add(
            Block(joined(parts), text, kind, len(text), parts[0].inlines, parts[-1].in_list, 0)
        )

    def locate_tabs(self, tab_sets: list[list[Element]]) -> None:
        boxes = (*self.leaves, *self.groups) if tab_sets else ()
        runs = {element: slice(box.start, box.end) for box in boxes for element in box.elements}
        self.tab_sets = [[runs[panel] for panel in tabs if panel in runs] for tabs in tab_sets]


def joined(blocks: Iterable[Block]) -> str:
    pieces: list[str] = []
    in_list = False
    for block in blocks:
        pieces += "\n" if in_list and block.kind is BlockKind.ITEM else "\n\n", block.markdown
        in_list = block.in_list
    return "".join(pieces[1:])
