"""Tables of data as Markdown. A table that only lays out a page is read as its cells' blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import accumulate

from turbohtml import Element

from didread.content.html import icons

_LONGEST_DATUM = 600  # in a table with no header cells
_LONGEST_REPEAT = 100
_AS_LEFT, _AS_ABOVE = "(as left)", "(as above)"  # in place of a longer one
_TARGETS = "[id], a[name]"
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


def written(table: Element, one_line: Callable[[Element], str]) -> tuple[str, dict[str, int]]:
    """The Markdown, and where in it the row of each id starts. `one_line` writes a cell."""
    rows = [(element, row) for element, row in _grid(table, one_line) if any(row)]
    if not rows:
        return "", {}
    width, head = max(len(row) for _, row in rows), rows[0][1]
    head += [""] * (width - len(head))
    lines = [f"| {' | '.join(row)} |" for _, row in rows]
    lines[0] += f"\n|{' --- |' * width}"
    insets: dict[str, int] = {}
    if table.select_one(_TARGETS):
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        for (element, _), start in zip(rows, starts, strict=False):
            for target in (element, *element.select(_TARGETS)):
                if name := target.attr("id") or target.attr("name"):
                    insets.setdefault(name, start)
    return "\n".join(lines), insets


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if isinstance(cell, Element) and cell.tag in ("td", "th")]


def _grid(
    table: Element, one_line: Callable[[Element], str]
) -> Iterator[tuple[Element, list[str]]]:
    """Each row with its cells in their true columns. A cell that spans several is in each."""
    hanging: dict[int, tuple[str, int]] = {}  # column: text, and the last row that it covers
    fillers = 1000
    legend = icons.Legend()
    for number, element in enumerate(table.iter_elements("tr")):
        row: list[str] = []
        cells = _cells(element)
        for cell in (*cells, None):
            while fillers > 0 and (above := hanging.get(len(row))) and above[1] >= number:
                row.append(above[0])
                fillers -= 1
            if cell is None:
                break
            text = (one_line(cell) or legend.sign_in(cell)).replace("|", r"\|")
            across = min(_span(cell, "colspan"), max(1, fillers))
            fillers += _FILLERS_PER_CELL - across
            is_short = len(text) <= _LONGEST_REPEAT
            # A cell that has its row to itself is a heading within the table.
            again = "" if len(cells) == 1 and not row else text if is_short else _AS_LEFT
            spread = [text, *[again] * (across - 1)]
            if (down := _span(cell, "rowspan")) > 1:
                for column, part in enumerate(spread, len(row)):
                    hanging[column] = part if is_short else _AS_ABOVE, number + down - 1
            row += spread
        yield element, row


def _span(cell: Element, name: str) -> int:
    if (value := cell.attr(name)) is None:
        return 1
    if (value := value.strip()) == "0" and name == "rowspan":
        value = "9999"  # to the end of the table
    return max(1, int(value)) if value.isdecimal() and len(value) < 5 else 1
