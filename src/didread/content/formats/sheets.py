"""A document's pages as one text, with a heading for each, and a note of the unread ones."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from didread.content.formats import ocr
from didread.content.formats.layout import hyphens
from didread.content.formats.registry import can_recognise
from didread.content.formats.texts import tidy
from didread.text.words import count
from didread.values.codes import Code
from didread.values.results import Page

_MOST_RANGES_NAMED = 10


class Sheet(NamedTuple):
    text: str
    unread: bool = False  # it shows writing, or may, that its text does not give
    recognised: bool = False
    has_picture: bool = False  # a large one beside its text, which is not read


def joined(sheets: list[Sheet], total: int, stopped: Code | None) -> Page:
    """`stopped` is why the reading ended early, if it did."""
    texts = hyphens.rejoined([sheet.text for sheet in sheets])
    parts = [_marked(n, *each) for n, each in enumerate(zip(texts, sheets, strict=True), 1)]
    starts = accumulate((len(part) + 2 for part in parts[:-1]), initial=0)
    unread = [n for n, sheet in enumerate(sheets, 1) if sheet.unread]
    recognised = [n for n, sheet in enumerate(sheets, 1) if sheet.recognised and sheet.text]
    pictured = [n for n, sheet in enumerate(sheets, 1) if sheet.has_picture and not sheet.unread]
    reason = "time" if stopped is Code.DEADLINE else "a usable text layer"
    notes = (
        f"Read as far as page {len(sheets):,} of {total:,}." if len(sheets) < total else "",
        f"Not read, for lack of {reason}: {_named(unread)}." if unread else "",
        ocr.ADVICE if unread and not can_recognise() else "",
        f"{ocr.CAUTION}: {_named(recognised)}." if recognised else "",
        f"Not read: the pictures on {_named(pictured)}." if pictured else "",
    )
    return Page(
        code=stopped or (Code.UNREAD_PARTS if unread else None),
        text="\n\n".join(parts),
        note=" ".join(filter(None, notes)),
        doubt="Much of this document was not read." if 2 * len(unread) >= len(sheets) else None,
        anchors={f"page={n}": start for n, start in enumerate(starts, 1)},
    )


def _marked(number: int, text: str, sheet: Sheet) -> str:
    mark = ocr.MARK if sheet.recognised and text else ""
    return "\n\n".join(filter(None, (f"## Page {number}", mark, tidy(text))))


def _named(numbers: list[int]) -> str:
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][-1] == number - 1:
            ranges[-1][1:] = [number]
        else:
            ranges.append([number])
    named = ", ".join("-".join(map(str, each)) for each in ranges[:_MOST_RANGES_NAMED])
    more = " and others" if len(ranges) > _MOST_RANGES_NAMED else ""
    return f"{count(len(numbers), 'page')} ({named}{more})"
