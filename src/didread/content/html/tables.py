"""Tables of data as Markdown. A table that only lays out a page is read as its cells' blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from turbohtml import Element

from didread.content.html.hidden import visible
from didread.text.words import one_line

_LONGEST_DATUM = 600  # in a table with no header cells
_LONGEST_REPEAT = 100
_LONGEST_ICON_NAME = 30
_FILLERS_PER_CELL = 10  # spans may not blow a small table up into a huge one


def holds_data(table: Element) -> bool:
    if table.attr("role") in ("presentation", "none") or table.select_one("table, h1, article"):
        return False
    rows = [_cells(row) for row in table.iter_elements("tr")]
    if max(map(len, rows), default=0) < 2:
        return False
    listings = list(table.iter_elements("pre"))
    if table.select_one("th, thead"):
        return not any("\n" in pre.text.strip() or pre.select_one("br") for pre in listings)
    if len(rows) < 2 or listings or table.select_one("h2, h3, blockquote, form"):
        return False
    return all(len(cell.text.strip()) <= _LONGEST_DATUM for row in rows for cell in row)


def markdown(table: Element, written: Callable[[Element], str]) -> str:
    """`written` gives an element's content as one line."""
    rows = [row for row in _grid(table, written) if any(row)]
    if not rows:
        return ""
    width = max(map(len, rows))
    head = rows[0] + [""] * (width - len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *rows[1:]))


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if isinstance(cell, Element) and cell.tag in ("td", "th")]


def _grid(table: Element, written: Callable[[Element], str]) -> Iterator[list[str]]:
    """Each row with its cells in their true columns. A cell that spans rows is in each."""
    hanging: dict[int, tuple[str, int]] = {}  # column: text, and the last row that it covers
    fillers = 1000
    for number, element in enumerate(table.iter_elements("tr")):
        row: list[str] = []
        for cell in (*_cells(element), None):
            while fillers > 0 and (above := hanging.get(len(row))) and above[1] >= number:
                row.append(above[0])
                fillers -= 1
            if cell is None:
                break
            text = (written(cell) or _icon_name(cell)).replace("|", r"\|")
            across = min(_span(cell, "colspan"), max(1, fillers))
            fillers += _FILLERS_PER_CELL - across
            spread = [text, *[""] * (across - 1)]
            if (down := _span(cell, "rowspan")) > 1:
                for column, part in enumerate(spread, len(row)):
                    hanging[column] = part * (len(part) <= _LONGEST_REPEAT), number + down - 1
            row += spread
        yield row


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 5 else 1


def _icon_name(cell: Element) -> str:
    """What a tick or a flag stands for, in a cell that has nothing else."""
    icon = cell.select_one("img[alt], [aria-label], [title]")
    name = icon and (icon.attr("alt") or icon.attr("aria-label") or icon.attr("title"))
    return one_line(visible(name)) if name and len(name) <= _LONGEST_ICON_NAME else ""
