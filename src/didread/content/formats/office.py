"""Word, Excel and PowerPoint files as Markdown, through the `office` extra."""

from __future__ import annotations

import functools
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from didread.content import limits
from didread.content.formats import cells
from didread.content.formats.registry import OLE, Body
from didread.content.formats.texts import tidy
from didread.content.html.hidden import TooMuch
from didread.content.html.page import fragment_as_markdown
from didread.errors import MissingExtra
from didread.text.words import one_line
from didread.values.codes import Code
from didread.values.results import Failure, Page

_MOST_POINTS = 32_000  # of one series in a chart
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_RUN = re.compile(rb"<w:r(?: [^<>]*[^<>/])?>(?:[^<]++|<(?!/?w:r[ >]))*+</w:r>")
_PARAGRAPH = re.compile(_RUN.pattern.replace(b"w:r", b"w:p"))
_STYLES = "word/styles.xml"
_STYLE = re.compile(rb'<w:style [^<>]*?w:styleId="([^"]*)"(?:[^<]++|<(?!/?w:style[ >]))*+')
_STYLED = re.compile(rb'<w:[pr]Style w:val="([^"]*)"')
_VANISHES = re.compile(rb'<w:vanish(?: w:val="(?:1|true|on)")? ?/>')
# Excel itself writes an empty value only in a cell of text.
_NO_VALUE = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')
_PICTURES = re.compile(r"/media/[^/]+\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|mp[34]|wav|mov)$", re.I)


def read(body: Body) -> Page | Failure:
    data = body.data
    if data.startswith(OLE):
        return Failure(code=Code.ENCRYPTED if _ENCRYPTED in data else Code.UNSUPPORTED_TYPE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            folders = {name.partition("/")[0] for name in archive.namelist()}
            reader = next((_READERS[name] for name in _READERS if name in folders), None)
            if not reader or "[Content_Types].xml" not in folders:
                return Failure(code=Code.UNSUPPORTED_TYPE)
            most_markup = limits.SHEET_BYTES if reader is _excel else limits.MARKUP_BYTES
            return _too_large(archive.infolist(), most_markup) or _collected(
                reader(io.BytesIO(data))
            )
    except ImportError:
        return Failure(code=Code.UNSUPPORTED_TYPE, note=str(MissingExtra("office")))
    except (TooMuch, MemoryError):
        raise
    except Exception:  # these libraries report a damaged file with errors of every kind
        return Failure(code=Code.UNREADABLE)


def _too_large(members: list[zipfile.ZipInfo], most_markup: int) -> Failure | None:
    """The declared sizes can be trusted, since `zipfile` gives no more of a member than that."""
    if len(members) > limits.ZIP_MEMBERS:
        return limits.refusal(limits.ZIP_MEMBERS, "parts")
    if sum(each.file_size for each in members) > limits.DOCUMENT_BYTES:
        return limits.refusal(limits.DOCUMENT_BYTES, "bytes, unzipped")
    markup = sum(each.file_size for each in members if not _PICTURES.search(each.filename))
    return (
        limits.refusal(most_markup, "bytes of markup, unzipped") if markup > most_markup else None
    )


def _collected(lines: Iterable[str]) -> Page | Failure:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line) + 1) > limits.DOCUMENT_CHARS:
            break
    if not (text := tidy("\n".join(kept))):
        return Failure(code=Code.EMPTY_PAGE)
    heading = re.match("# (.+)", text)
    code = Code.TOO_LARGE if size > limits.DOCUMENT_CHARS else None
    return Page(text=text, title=one_line(heading[1]) if heading else "", code=code)


def _word(file: io.BytesIO) -> Iterator[str]:
    import mammoth

    converted = mammoth.convert_to_html(
        _without_hidden_runs(file),
        style_map="p[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    yield from fragment_as_markdown(converted.value, "").split("\n")


def _without_hidden_runs(file: io.BytesIO) -> io.BytesIO:
    """Word does not show these, and mammoth would."""
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        styles = source.read(_STYLES) if _STYLES in source.namelist() else b""
        hiding = {style[1] for style in _STYLE.finditer(styles) if _VANISHES.search(style[0])}

        def unless_styled_away(part: re.Match[bytes]) -> bytes:
            return b"" if hiding and hiding.intersection(_STYLED.findall(part[0])) else part[0]

        def unless_hidden(run: re.Match[bytes]) -> bytes:
            return b"" if _VANISHES.search(run[0]) else unless_styled_away(run)

        for name in source.namelist():
            if not _PICTURES.search(name):
                xml = _RUN.sub(unless_hidden, source.read(name))
                target.writestr(name, _PARAGRAPH.sub(unless_styled_away, xml) if hiding else xml)
    return copy


def _excel(file: io.BytesIO) -> Iterator[str]:
    import openpyxl

    load = functools.partial(openpyxl.load_workbook, file, read_only=True, keep_links=False)
    formulas = None if _was_calculated(file) else load()
    for sheet in load(data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet)
            if formulas:
                rows = map(_filled_in, rows, _rows(formulas[sheet.title]))
            if table := _table(rows):
                yield from (f"## {sheet.title}", "", *table, "")


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # a wrong declared size would cut the sheet, or pad it
    return (
        [cells.text(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()
    )


def _filled_in(values: list[str], formulas: list[str]) -> list[str]:
    return [value or formula for value, formula in zip(values, formulas, strict=True)]


def _was_calculated(file: io.BytesIO) -> bool:
    """A file that a program wrote has formulas with no values, which would read as empty cells."""
    with zipfile.ZipFile(file) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return not any(_NO_VALUE.search(archive.read(name)) for name in sheets)


def _powerpoint(file: io.BytesIO) -> Iterator[str]:
    import pptx

    for number, slide in enumerate(pptx.Presentation(file).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        blocks = [block for block in _shapes(slide.shapes) if block.strip()]
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            blocks.append(f"Notes: {notes.text}")
        if blocks:
            yield "\n\n".join((f"## Slide {number}", *blocks)).replace("\v", "\n") + "\n"


def _shapes(shapes: Any) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            yield "\n".join("  " * each.level + each.text for each in shape.text_frame.paragraphs)
        elif getattr(shape, "has_table", False):
            yield "\n".join(_table([cell.text for cell in row.cells] for row in shape.table.rows))
        elif getattr(shape, "has_chart", False):
            yield "\n".join(_table(_chart_rows(shape.chart)))


def _chart_rows(chart: Any) -> Iterator[list[str]]:
    """From the XML, since the library knows only some kinds of chart."""
    labels = None
    for series in chart.element.xpath(".//c:ser"):
        if labels != (labels := _points(series, "c:cat|c:xVal")):
            yield ["", *labels]
        yield [" ".join(series.xpath("c:tx//c:v/text()")), *_points(series, "c:val|c:yVal")]


def _points(series: Any, axis: str) -> list[str]:
    """A point with no value is left out of the XML, and the others must keep their places."""
    points = {int(each.get("idx")): each[0].text or "" for each in series.xpath(f"({axis})//c:pt")}
    return [points.get(n, "") for n in range(min(max(points, default=-1) + 1, _MOST_POINTS))]


def _table(rows: Iterable[list[str]]) -> list[str]:
    """Markdown lines, without the empty rows. It stops once there is more than a page may hold."""
    lines: list[str] = []
    width = size = 0
    for row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            texts = (" ".join(cell.split()).replace("|", "\\|") for cell in row)
            lines.append(f"| {' | '.join(texts)} |")
            if len(lines) == 1:
                first_width = len(row)
            width, size = max(width, len(row)), size + len(lines[-1])
        if size > limits.DOCUMENT_CHARS:
            break
    if not lines:
        return []
    # Markdown drops the cells that lie beyond the first row's.
    return [lines[0] + "  |" * (width - first_width), "|" + " --- |" * width, *lines[1:]]


_READERS: dict[str, Callable[[io.BytesIO], Iterable[str]]] = {
    "word": _word,
    "xl": _excel,
    "ppt": _powerpoint,
}
