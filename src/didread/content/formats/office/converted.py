"""anydoc's model of a document as Markdown. Its own has escapes, which would hide quotations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import anydoc

from didread.content.formats import symbols
from didread.content.formats.listings import as_prose, fenced
from didread.content.formats.office import writing
from didread.content.formats.office.reading import Reading, Refused
from didread.values.codes import Code

_CODES: dict[type[Exception], Code] = {
    anydoc.EncryptedError: Code.ENCRYPTED,
    anydoc.UnsupportedError: Code.UNSUPPORTED_TYPE,
    anydoc.ResourceLimitError: Code.OVER_LIMIT,
}
_LONGEST_NESTED = 300  # characters for each row
_HEADING = re.compile("^#{1,6} ")


def blocks(data: bytes, kind: anydoc.Format | None, reading: Reading) -> Iterator[str]:
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.ConvertError as error:
        raise Refused(_CODES.get(type(error), Code.UNREADABLE)) from error
    writer = _Writer(reading, has_speaker_notes=kind in ("ppt", "odp"))
    yield from writer.blocks(document.blocks)
    for note in document.notes:
        if number := writer.note_numbers.get(note.id):
            yield f"[^{number}]: {' '.join(writer.blocks(note.blocks))}"


def _in_a_cell(block: str) -> str:
    if not block.startswith("| "):
        return _HEADING.sub("", block)
    head, *rows = block.split("\n")
    return "; ".join(row.strip("| ").replace(" | ", ", ") for row in (head, *rows[1:]))


class _Writer:
    def __init__(self, reading: Reading, *, has_speaker_notes: bool) -> None:
        self._reading, self._has_speaker_notes = reading, has_speaker_notes
        self.note_numbers: dict[str, int] = {}

    def blocks(self, blocks: list[Any]) -> Iterator[str]:
        return filter(None, map(self._block, blocks))

    def _block(self, block: Any) -> str:
        match block.kind:
            case "heading":
                title = " ".join(self._inlines(block.content).split())
                return title and f"{'#' * block.level} {title}"
            case "paragraph":
                return as_prose(self._inlines(block.content).strip())
            case "list":
                return "\n".join(self._items(block.list))
            case "table":
                return self._table(block.table)
            case "block_quote" if self._has_speaker_notes:
                notes = [
                    each for each in self.blocks(block.blocks) if each not in ("*", "<number>")
                ]
                return "Notes: " + "\n".join(notes) if notes else ""
            case "block_quote":
                return "> " + "\n\n".join(self.blocks(block.blocks)).replace("\n", "\n> ")
            case "code_block":
                return fenced(block.text)
            case "math":
                return f"$${block.text}$$"
        return ""

    def _items(self, items: Any) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            counted = (
                "-" if items.marker == "bullet" else f"{writing.ordinal(number, items.marker)}."
            )
            marker = item.marker_label or counted
            text = "\n".join(self.blocks(item.blocks))
            yield f"{marker} " + text.replace("\n", "\n" + " " * (len(marker) + 1))

    def _table(self, table: Any) -> str:
        grid = table.grid
        texts = [
            [list(self.blocks(slot.cell.blocks)) if slot.cell else [] for slot in row]
            for row in grid
        ]
        parts = [part for row in texts for cell in row for part in cell]
        # A table that holds long tables lays out a page.
        nested = sum(len(part) for part in parts if part.startswith("| "))
        if table.kind == "layout" or nested > _LONGEST_NESTED * (len(grid) - 1):
            return "\n\n".join(parts)
        rows = [[" ".join(map(_in_a_cell, cell)) for cell in row] for row in texts]
        for slots, row in zip(grid, rows, strict=True):
            for column, slot in enumerate(slots):
                if slot.origin_col == column:
                    above = rows[slot.origin_row][column]
                    row[column] = above * (len(above) <= writing.LONGEST_REPEAT)
        return writing.table(rows)

    def _inlines(self, inlines: list[Any]) -> str:
        texts = []
        for is_struck, group in groupby(
            inlines, lambda each: bool(each.style and each.style.strike)
        ):
            text = "".join(map(self._inline, group))
            texts.append(writing.struck(text) if is_struck else text)
        return "".join(texts)

    def _inline(self, inline: Any) -> str:
        match inline.kind:
            case "text":
                return symbols.without_private_use(inline.text)
            case "link":
                text, target = self._inlines(inline.content), inline.target.value
                is_web = target.startswith(("http://", "https://", "mailto:"))
                address = target.replace(" ", "%20").replace(")", "%29").replace("(", "%28")
                return (
                    f"[{text}]({address})" if is_web and text.strip() not in ("", target) else text
                )
            case "image":
                self._reading.left_out["picture"] += 1
            case "note_ref":
                numbers = self.note_numbers
                return f"[^{numbers.setdefault(inline.note_id, len(numbers) + 1)}]"
            case "line_break":
                return "\n"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return "☒ " if inline.checked else "☐ "
        return ""
