"""An Excel file, as a table for each sheet."""

from __future__ import annotations

import functools
import io
import re
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from didread.content.formats import symbols
from didread.content.formats.office import binary, cells, drawings, writing
from didread.content.formats.office.reading import Reading, attribute

# Excel itself writes an empty value only in a cell of text.
_NO_VALUE = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<(?:\w{1,9}:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMATTED_RUN = re.compile(rb'vertAlign|rFont val="(?:Symbol|Wingdings)|strike')
_HEIGHTS = {"superscript": 1, "subscript": -1}


def blocks(reading: Reading) -> Iterator[str]:
    if b"schemas.openxmlformats.org/spreadsheetml" not in reading.part("xl/workbook.xml"):
        yield from binary.blocks(reading)  # .xlsb, or the strict dialect
        return
    mended = {
        name: _with_runs_spelled(reading.tree(name))
        for name in reading.archive.namelist()
        if name.startswith(("xl/sharedStrings", "xl/worksheets/sheet"))
        and b"<r>" in (xml := reading.part(name))
        and _FORMATTED_RUN.search(xml)
    }
    file = io.BytesIO(reading.rewritten(mended) if mended else reading.data)
    load = functools.partial(openpyxl.load_workbook, file, read_only=True, keep_links=False)
    book = load(data_only=True)
    with_formulas = functools.cache(load)
    reading.left_out["chart"] += len(book.chartsheets)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            reading.left_out["hidden sheet"] += 1
            continue
        xml, rows = reading.part(sheet._worksheet_path), _rows(sheet)
        # A file that a program wrote has formulas with no values, which would read as empty cells.
        if _NO_VALUE.search(xml):
            rows = map(_filled_in, rows, _rows(with_formulas()[sheet.title]))
        if b"mergeCell " in xml:
            rows = _with_tall_cells(rows, _MERGED.findall(xml))
        if found := list(filter(None, (writing.table(rows), *_beside(sheet, reading)))):
            yield from (f"## {sheet.title}", *found)


def _with_runs_spelled(tree: Any) -> Any:
    for string in tree.iter("{*}si", "{*}is"):
        line = writing.Line()
        for run in string.iterfind("{*}r"):
            if (words := run.find("{*}t")) is not None:
                font = attribute(run.find("{*}rPr/{*}rFont"), "val") or ""
                height = _HEIGHTS.get(attribute(run.find("{*}rPr/{*}vertAlign"), "val") or "", 0)
                words.text = line.spell(words.text or "", font=font, height=height)
                strike = run.find("{*}rPr/{*}strike")
                if strike is not None and strike.get("val") not in ("0", "false"):
                    words.text = writing.struck(words.text)
    return tree


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # a wrong declared size would cut the sheet, or pad it
    return ([_shown(cell) for cell in row] for row in sheet.iter_rows())


def _shown(cell: Any) -> str:
    if (value := cell.value) is None:
        return ""
    text, font = cells.text(value, cell.number_format), cell.font
    if isinstance(value, str):
        text = symbols.in_font(text, font.name or "")
    return writing.struck(text) if font.strike else text


def _filled_in(values: list[str], formulas: list[str]) -> list[str]:
    return [value or formula for value, formula in zip(values, formulas, strict=True)]


def _with_tall_cells(rows: Iterator[list[str]], ranges: list[bytes]) -> Iterator[list[str]]:
    """A cell that spans rows is in each."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for each in ranges:
        left, top, _, bottom = range_boundaries(each.decode())
        starting.setdefault(top, []).append((left - 1, bottom))
    hanging: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows, 1):
        if hanging and any(row):
            hanging = {column: held for column, held in hanging.items() if held[1] >= number}
            for column, (text, _) in hanging.items():
                row += [""] * (column + 1 - len(row))
                row[column] = text
        for column, bottom in starting.get(number, ()):
            if bottom > number and column < len(row) and len(row[column]) <= writing.LONGEST_REPEAT:
                hanging[column] = row[column], bottom
        yield row


def _beside(sheet: Any, reading: Reading) -> Iterator[str]:
    """Its comments and text boxes."""
    for kind, name in reading.related(sheet._worksheet_path).values():
        if kind == "comments":
            tree = reading.tree(name)
            authors = {str(n): each.text for n, each in enumerate(tree.iter("{*}author"))}
            for comment in tree.iter("{*}comment"):
                said = "".join(each.text or "" for each in comment.iter("{*}t"))
                author = authors.get(comment.get("authorId"))
                yield f"{comment.get('ref')}: {writing.comment(said, author)}"
        elif kind == "drawing":
            tree = reading.tree(name)
            yield from (drawings.text(shape).strip() for shape in tree.iter("{*}sp"))
            reading.left_out["picture"] += sum(1 for _ in tree.iter("{*}pic"))
            for drawn, part in reading.related(name).values():
                reading.left_out["chart"] += drawn.startswith("chart")
                if drawn == "diagramData":
                    yield drawings.diagram(reading.tree(part))
        elif kind in ("oleObject", "package"):
            reading.left_out["embedded file"] += 1
