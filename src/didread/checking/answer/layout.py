"""An answer's shape: its code, its blocks and its quotation marks.

Markup is masked and never removed, so a place in the masked text is a place in the answer.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from didread.text.words import COLOUR_CODE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Span = tuple[int, int]

# What masks are made of. A link or a piece of code leaves one mark; the rest of it is BLANK.
BLANK, LINK, CODE = "\0", "\ue000", "\ue001"

# With the colour codes of an answer that was saved from a terminal.
_INVISIBLE = re.compile(f"[{LINK}{CODE}\u200b\u2060\u00ad]|{COLOUR_CODE}")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\ufeff]")
_MAY_HOLD_CODE = re.compile(r"```|~~~|(?:\A|\n[ >]*\n)[ >]*?(?:    |\t)")
_INDENTED_PROSE = re.compile(r"\s*(?:[-*+] |\d+[.)] |\[\^?\d+\]|https?://\S+\s*$)")
_BLOCK_START = re.compile(
    r"[ \t\0]*+(?:(?P<HEADING>#{1,6} )|(?P<QUOTE>>[> ]*)|(?P<ROW>\|)"
    r"|(?P<ITEM>[-*+•·][ \t]++|・|(?=[*_]{0,2}(?:\\?\[\^?[\w-]{1,20}\\?\](?![(\[])|[【［]\d))"
    r"|\(?(?P<number>\d{1,3})(?:[.)][ \t]++|[、．）]|\.(?=[^\d\s]))))?"
)
_LONGEST_QUOTATION = 1500
_QUOTATION = re.compile(
    "|".join(
        f"{opening}(?:{inside}){{1,{_LONGEST_QUOTATION}}}+{closing}"
        for opening, inside, closing in (
            ("“", '[^“”"]', '[”"]'),
            ("„", '[^„“”"]', '[“”"]'),
            ("«", "[^«»]", "»"),
            ("»", "[^«»]", "«"),
            ("「", "[^「」]", "」"),
            ("『", "[^『』]", "』"),
            (r'"(?<![A-Za-z\d]")(?!\s)', '[^"]', '"'),
            (r"‘(?<!\w‘)", r"[^‘’]|’(?=\w)", "’"),
            (r"'(?<![^\s(:*]')(?=[^\W\d])", r"[^'\n]|(?<=\w)'(?=\w)", "'"),
        )
    )
)


class Shape(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    QUOTE = auto()
    ROW = auto()


@dataclass(eq=False, slots=True)
class AnswerBlock:
    shape: Shape
    start: int  # after any bullet
    end: int
    number: str = ""  # of a numbered item
    lists_sources: bool = False


def masked(text: str, masks: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span replaced by a mark and then blanks."""
    parts: list[str] = []
    done = 0
    for start, end, mark in sorted(masks):
        if start >= done:
            parts += text[done:start], mark.ljust(end - start, BLANK)
            done = end
    return "".join(parts) + text[done:]


def without_code_blocks(answer: str) -> str:
    text = _SPACE.sub(" ", answer.replace("\r\n", " \n").replace("\r", "\n"))
    text = _INVISIBLE.sub(lambda unseen: BLANK * len(unseen[0]), text)
    if not _MAY_HOLD_CODE.search(text):  # most answers, which then never load the parser
        return text
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    masks = []
    tokens = _commonmark().parse(text)
    for token in tokens:
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        first, last = token.map
        if token.type == "code_block":
            code = [n for n in range(first, last) if not _INDENTED_PROSE.match(lines[n])]
        elif len(tokens) == 1 and token.info.strip() in ("markdown", "md", "json"):
            code = [first]  # the whole answer, wrapped
        else:
            code = list(range(first, last))
        masks += [(starts[n], starts[n + 1] - 1, "") for n in code]
    return masked(text, masks)


@cache
def _commonmark() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Its inline rules keep no places, so links are found by `links`.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])


def blocks(prose: str) -> list[AnswerBlock]:
    found: list[AnswerBlock] = []
    start, is_open = 0, False
    for line in prose.split("\n"):
        opening = _BLOCK_START.match(line)
        assert opening is not None
        shape = Shape[opening.lastgroup] if opening.lastgroup else Shape.PARAGRAPH
        if shape is Shape.PARAGRAPH and line.count(" | ") > 1 and LINK not in line:
            shape = Shape.ROW
        end = start + len(line.rstrip())
        if not line[opening.end() :].strip(f" \t{BLANK}-=*_|:"):
            is_open = False
        elif is_open and _continues(found[-1].shape, shape):
            found[-1].end = end
        else:
            found.append(AnswerBlock(shape, start + opening.end(), end, opening["number"] or ""))
            is_open = shape not in (Shape.HEADING, Shape.ROW)
        start += len(line) + 1
    return found


def _continues(block: Shape, line: Shape) -> bool:
    return line is (Shape.QUOTE if block is Shape.QUOTE else Shape.PARAGRAPH)


def quotation_marks(prose: str, block: AnswerBlock) -> Iterator[Span]:
    """Each outermost pair, with the marks included."""
    return (match.span() for match in _QUOTATION.finditer(prose, block.start, block.end))


def is_within(place: int, spans: list[Span]) -> bool:
    """Whether a place is past the start and before the end of one of some ordered spans."""
    before = bisect_left(spans, (place,))
    return before > 0 and place < spans[before - 1][1]
