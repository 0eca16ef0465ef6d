"""The passage behind a claim, exactly as it was shown, with what a reader needs to place it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from didread.report.sources import PageRow
from didread.text.markdown import LINK

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"\n\|[ :|-]*-[ :|-]*\|?\n")
_HEADING_MARK = re.compile(r"\A#{1,6} ")
_PDF_PAGE = re.compile(r"^(?:## Page|\[offset \d+, page) (\d+)\b", re.MULTILINE)


@dataclass(frozen=True)
class Excerpt:
    page: PageRow
    text: str
    table: tuple[tuple[str, ...], ...] = ()  # if it is rows of one: the header, and those rows
    sheet: str = ""  # the number of its page in a document


def excerpt(page: PageRow, evidence: str) -> Excerpt:
    for entry in page.entries:
        if (at := entry.text.find(evidence)) >= 0:
            sheets = _PDF_PAGE.findall(entry.text, 0, at)
            table = _rows_at(entry.text, at, at + len(evidence.rstrip()))
            return Excerpt(page, _unlinked(evidence), table, sheets[-1] if sheets else "")
    return Excerpt(page, _unlinked(evidence))


def _rows_at(text: str, start: int, end: int) -> tuple[tuple[str, ...], ...]:
    start, end = text.rfind("\n", 0, start) + 1, f"{text}\n".find("\n", end)
    rows = text[start:end].split("\n")
    if not all(row.startswith("|") for row in rows):
        return ()
    rule = _RULE.search(text, text.rfind("\n\n", 0, start) + 1, end + 1)
    header = text[text.rfind("\n", 0, rule.start()) + 1 : rule.start()] if rule else ""
    body = (row for row in rows if row != header and not _RULE.match(f"\n{row}\n"))
    return tuple(map(_cells, [header, *body]))


def _cells(row: str) -> tuple[str, ...]:
    cells = _CELL_BORDER.split(_unlinked(row).strip().removesuffix("|"))[1:]
    return tuple(cell.strip().replace("\\|", "|") for cell in cells)


def _unlinked(text: str) -> str:
    """All other marks stay, since `2**8` is not bold."""
    return LINK.sub(r"\1", _HEADING_MARK.sub("", text))
