"""A page as a row of Markdown blocks, and the boxes that enclose them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from turbohtml import Element

SHORTEST_PROSE = 60
OUTERMOST = -1  # in place of the number of a box's parent

# Tags that earlier steps give to what HTML has no element for.
TAB_PANEL = "tab-panel"
EMBEDDED = "embedded-page"

_LANDMARKS = (
    *("nav", "aside", "header", "footer", "main", "article", "form", "figure", "li", "blockquote"),
    *("td", "details", "section", "dl", "dt", TAB_PANEL, EMBEDDED),
)
LANDMARKS = {tag: 1 << bit for bit, tag in enumerate(_LANDMARKS)}


class BlockKind(IntEnum):
    PROSE = 0
    ITEM = 1  # the first block of a list item
    HEADING = 2
    CODE = 3
    TABLE = 4
    PICTURE = 5  # its `alt` text
    MENU = 6  # many links, which are kept or left together


@dataclass(slots=True)
class Box:
    """A run of blocks, described by the elements that hold exactly that run."""

    start: int
    end: int
    names: str  # their tags, classes and ids
    landmarks: int  # a bit for each of `LANDMARKS`
    parent: int  # a number in `Layout.groups`


@dataclass(slots=True)
class Block(Box):
    markdown: str  # a menu has none until it is known whether it is kept
    text: str  # with no markup
    kind: BlockKind
    linked: int  # characters inside links
    prose: int  # characters of running text, which is neither link nor label
    inlines: int  # elements within its lines
    inline_names: str  # of the first few
    address: str  # of its first link
    in_list: bool
    pictures: int  # since the block before


@dataclass(slots=True)
class Layout:
    blocks: list[Block] = field(default_factory=list)
    groups: list[Box] = field(default_factory=list)  # children before their parents
    menus: dict[int, Element] = field(default_factory=dict)  # by block, until they are written
    anchors: dict[str, int] = field(default_factory=dict)  # the block that each id leads to
    insets: dict[str, int] = field(default_factory=dict)  # and how far into it, in a table
    hidden_prose: int = 0  # characters of paragraphs that were taken out as hidden
    frames: list[str] = field(default_factory=list)  # the addresses of those that were not read
    orphans: list[Box] = field(default_factory=list)  # boxes whose parent has not ended yet

    def enclose(self, first: int, tag: str, names: str) -> None:
        """Note that an element holds the blocks from `first` to the latest."""
        orphans = self.orphans
        if (box := orphans[-1]).start == first:
            box.names += names
            box.landmarks |= LANDMARKS.get(tag, 0)
            return
        number = len(self.groups)
        while orphans and orphans[-1].start >= first:
            orphans.pop().parent = number
        box = Box(first, len(self.blocks), names, LANDMARKS.get(tag, 0), OUTERMOST)
        orphans.append(box)
        self.groups.append(box)

    def anchors_in(self, offsets: dict[int, int]) -> dict[str, int]:
        """Where each id leads in a text, given where in it each kept block starts."""
        # The first lines of a section may have been left out, and the rest of it kept.
        ends = {group.start: group.end for group in self.groups}
        places, kept = dict(offsets), list(offsets)
        for at in set(self.anchors.values()) - places.keys():
            if (after := bisect(kept, at)) < len(kept):
                ahead = kept[after]
                is_heading = self.blocks[at].kind is BlockKind.HEADING
                if ahead < ends.get(at, 0) or (is_heading and ahead <= at + 3):
                    places[at] = offsets[ahead]
        return {
            name: places[at] + (self.insets.get(name, 0) if at in offsets else 0)
            for name, at in self.anchors.items()
            if at in places
        }


def joined(blocks: Iterable[Block], offsets: dict[int, int] | None = None) -> str:
    """The blocks as one text. `offsets` is told where each starts, by its number."""
    pieces: list[str] = []
    in_list, length, item = False, -2, BlockKind.ITEM
    for block in blocks:
        gap = "\n" if in_list and block.kind is item else "\n\n"
        pieces += gap, block.markdown
        in_list = block.in_list
        if offsets is not None:
            offsets[block.start] = length = length + len(gap)
            length += len(block.markdown)
    return "".join(pieces[1:])
