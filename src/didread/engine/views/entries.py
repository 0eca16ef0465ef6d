"""The unit of a page that a place belongs to: a section, an entry, a row, an item, a paragraph."""

from __future__ import annotations

import bisect
import re

from didread.engine.views.source import Source
from didread.engine.views.structure import Structure
from didread.text.spans import Span

LONGEST_BLOCK = 3000

_NEAR = 1500  # how far a block may be from its term, or reach with what it leads into
_BEFORE, _AFTER = 200, 500  # around a match in a block that is too long to show
_ITEM = re.compile(r"( *+)(?:[-*+]|\d{1,9}[.)]) ")
_TABLE_HEAD = re.compile(r"\|[^\n]{0,600}+\n\|[ :|-]{3,600}+(?=\n)")
_LONGEST_TABLE = 200_000


def section_end(source: Source, start: int, *, with_subsections: bool = True) -> int:
    """Where the section whose heading is at `start` ends."""
    headings = source.structure.headings
    at = bisect.bisect_left(headings, (start,))
    for later in range(at + 1, len(headings)):
        if not with_subsections or headings[later].depth <= headings[at].depth:
            return headings[later].offset
    return len(source.text)


def entry_end(source: Source, start: int, reach: int) -> int:
    """Where the entry whose term is at `start` ends: at the next term of its kind, or a heading."""
    structure, text = source.structure, source.text
    is_anchored, is_described = start in source.anchored, False
    for block in structure.blocks(start, start + reach):
        is_term = structure.is_term(block)
        # A caption looks like a term too, but it lacks the anchor or the markup.
        is_alike = (
            block[0] in source.anchored if is_anchored else _opens_alike(structure, start, block)
        )
        if structure.is_heading(block[0]) or (is_described and is_term and is_alike):
            return block[0]
        is_described |= not (is_term and is_alike)
    return min(len(text), start + reach)


def _opens_alike(structure: Structure, start: int, block: Span) -> bool:
    ours, theirs = structure.unquoted(start), structure.unquoted(block[0])
    if ours - start != theirs - block[0]:
        return ours - start > theirs - block[0]  # a quoted entry ends at any term further out
    one, other = structure.text[ours : ours + 1], structure.text[theirs : theirs + 1]
    return one == other or (one.isalnum() and other.isalnum() and one.isupper() == other.isupper())


def entry_around(source: Source, block: Span) -> Span | None:
    """The short entry whose description has this block."""
    structure, start = source.structure, block[0]
    while start > 2 and block[1] - start < _NEAR:
        earlier = structure.block_at(start - 3, LONGEST_BLOCK)
        if structure.is_heading(start := earlier[0]):
            return None
        if structure.is_term(earlier) and (end := entry_end(source, start, 3000)) >= block[1]:
            return start, end
    return None


def paragraph(structure: Structure, match: Span) -> Span:
    """The row, item or paragraph that holds a match, with whatever a final colon leads into."""
    text, (at, match_end) = structure.text, match
    start, end = structure.block_at(at, LONGEST_BLOCK)
    line = max(start, text.rfind("\n", start, at) + 1)
    if not structure.code_at(at):
        if text.startswith("|", line):
            start, end = line, _before(text, "\n", at, end)
        elif item := _ITEM.match(text, line, end):
            # An item goes on for as long as its lines are indented, past blank ones too.
            unindented = re.compile(rf"(?<!\n)\n++(?! {{{min(len(item[1]), 40) + 1}}})")
            reach = min(len(text), line + LONGEST_BLOCK)
            below = unindented.search(text, at, reach + 50)
            start, end = line, below.start() if below else end if reach < len(text) else reach
    if text.endswith((":", "："), start, end):
        for _, led_to in structure.blocks(end, end + LONGEST_BLOCK):
            end = led_to if led_to - start < _NEAR else end
            break
    if end - start >= LONGEST_BLOCK:
        start, end = _near(text, match, (start, end))
    return start, max(end, min(match_end, start + 2 * LONGEST_BLOCK))


def table_head(text: str, row: int) -> Span | None:
    """The lines that name the columns of the row at this offset."""
    if not text.startswith("|", row):
        return None
    gap = text.rfind("\n\n", max(0, row - _LONGEST_TABLE), row)
    head = _TABLE_HEAD.match(text, gap + 2 if gap >= 0 else 0, row)
    return head.span() if head and (gap >= 0 or row < _LONGEST_TABLE) else None


def _near(text: str, match: Span, block: Span) -> Span:
    start, end = max(block[0], match[0] - _BEFORE), min(block[1], match[1] + _AFTER)
    for separator in ("\n", ". ", "。", " "):
        if start > block[0] and (at := text.find(separator, start, match[0])) >= 0:
            start = at + len(separator)
            break
    for separator in ("\n", ". ", "。", " "):
        if end < block[1] and (at := text.rfind(separator, match[1] + _AFTER // 2, end)) >= 0:
            return start, at + len(separator)
    return start, end


def _before(text: str, mark: str, start: int, end: int) -> int:
    return at if (at := text.find(mark, start, end)) >= 0 else end
