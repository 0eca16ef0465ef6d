"""DrawingML, which Word, Excel and PowerPoint share: text, charts and diagrams."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from didread.content.formats.office import writing
from didread.content.formats.office.reading import local

_MOST_POINTS = 32_000  # of one series in a chart
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def text(holder: Any) -> str:
    """The paragraphs of a shape or a cell, with their indents and numbers."""
    lines = []
    counts: dict[int, int] = {}
    for paragraph in holder.iter("{*}p"):
        look = paragraph.find("{*}pPr")
        level = min(int(look.get("lvl", 0)), 9) if look is not None else 0
        numbering = paragraph.find("{*}pPr/{*}buAutoNum")
        if words := "".join(_runs(paragraph)):
            counts = {k: n for k, n in counts.items() if k < level + (numbering is not None)}
            if numbering is not None:
                counts[level] = counts.get(level, int(numbering.get("startAt", 1)) - 1) + 1
                kind = numbering.get("type", "")
                stop = ")" if "Paren" in kind else "."
                words = f"{writing.ordinal(counts[level], kind)}{stop} {words}"
        lines.append("  " * level + words)
    return "\n".join(lines)


def _runs(paragraph: Any) -> Iterator[str]:
    line = writing.Line()
    for run in paragraph:
        match local(run):
            case "br":
                yield "\n"
            case "r" | "fld":
                words, look = run.findtext("{*}t") or "", run.find("{*}rPr")
                if look is None:
                    yield line.spell(words)
                    continue
                face = look.find("{*}sym" if "\uf020" <= words[:1] <= "\uf0ff" else "{*}latin")
                rise = float(look.get("baseline", "0").rstrip("%"))
                font = "" if face is None else face.get("typeface", "")
                words = line.spell(words, font=font, height=(rise > 0) - (rise < 0))
                yield (
                    words if look.get("strike", "noStrike") == "noStrike" else writing.struck(words)
                )
            case "m" | "AlternateContent":
                yield from map(_equation, run.iter("{*}oMath"))


def _equation(equation: Any) -> str:
    """As TeX. anydoc converts one only as part of a document."""
    import anydoc
    from lxml import etree

    body = f"<w:body><w:p>{etree.tostring(equation, encoding='unicode')}</w:p></w:body>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{_WORD}">{body}</w:document>')
    return " ".join(anydoc.to_markdown_bytes(file.getvalue(), "docx").split())


def diagram(data: Any) -> str:
    labels = (" ".join(text(point).split()) for point in data.iter("{*}pt"))
    return "\n".join(f"- {label}" for label in labels if label)


def chart(space: Any) -> str:
    """Its titles, and its data as a table."""
    titles = (text(title).strip() for title in space.iter("{*}title"))
    return "\n\n".join(filter(None, (*titles, writing.table(_chart_rows(space)))))


def _chart_rows(space: Any) -> Iterator[list[str]]:
    labels = None
    for series in space.iter("{*}ser"):
        if labels != (labels := _points(series, "cat", "xVal")):
            yield ["", *labels]
        name = " ".join(each.text or "" for each in series.iterfind("{*}tx//{*}v"))
        yield [name, *_points(series, "val", "yVal")]


def _points(series: Any, *axes: str) -> list[str]:
    """A point with no value is left out of the XML, and the others must keep their places."""
    points: dict[int, str] = {}
    for axis in axes:
        for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):  # a label may have several levels
            index = int(point.get("idx"))
            points[index] = f"{point.findtext('{*}v') or ''} {points.get(index, '')}".strip()
    return [points.get(n, "") for n in range(min(max(points, default=-1) + 1, _MOST_POINTS))]
