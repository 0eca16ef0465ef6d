"""A PowerPoint file, slide by slide."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from pptx.package import Package

from didread.content.formats.office import drawings, writing
from didread.content.formats.office.reading import Reading, attribute, local


def blocks(reading: Reading) -> Iterator[str]:
    # `pptx.Presentation` would refuse a slide show or a template, which differ only in name.
    deck = Package.open(io.BytesIO(reading.data)).presentation_part.presentation
    # The library renames the slides' parts when they are first asked for.
    names = [
        deck.part.related_part(each.rId).partname[1:]
        for each in deck.element.iterfind("{*}sldIdLst/*")
    ]
    authors = {
        author.get("id"): author.get("name")
        for name in ("ppt/commentAuthors.xml", "ppt/authors.xml")
        for author in reading.tree(name)
    }
    for number, (slide, name) in enumerate(zip(deck.slides, names, strict=True), 1):
        if slide.element.get("show") in ("0", "false"):
            reading.left_out["hidden slide"] += 1
            continue
        # A shape with an equation comes with a picture of it for older programs.
        for either in list(slide.element.iterfind(".//{*}spTree//{*}AlternateContent")):
            if local(either.getparent()) != "p":
                for shape in either.findall("{*}Choice/*"):
                    either.addprevious(shape)
        related = reading.related(name)
        found = [block for block in _shapes(slide.shapes, related, reading) if block.strip()]
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        if notes is not None and (said := drawings.text(notes.element)).strip():
            found.append(f"Notes: {said}")
        for kind, part in related.values():
            for comment in reading.tree(part).iter("{*}cm") if kind == "comments" else ():
                said = comment.findtext("{*}text") or drawings.text(comment)
                found.append(writing.comment(said, authors.get(comment.get("authorId"))))
        if found:
            yield from (f"## Slide {number}", *found)


def _shapes(shapes: Any, related: dict[str, tuple[str, str]], reading: Reading) -> Iterator[str]:
    drawn = (shape for shape in shapes if local(shape.element) != "contentPart")
    for shape in sorted(drawn, key=lambda shape: (shape.top or 0, shape.left or 0)):
        element = shape.element
        if attribute(element.find("*/{*}cNvPr"), "hidden") in ("1", "true"):
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, related, reading)
        elif local(element) == "pic":
            reading.left_out["picture"] += 1
        elif (content := element.find("{*}graphic/{*}graphicData/*")) is None:
            yield drawings.text(element)
        elif local(content) == "tbl":
            yield writing.table(_rows(content))
        elif local(content) == "relIds":
            yield drawings.diagram(reading.tree(related[attribute(content, "dm") or ""][1]))
        elif local(content) == "chart":
            yield (
                chart := drawings.chart(reading.tree(related[attribute(content, "id") or ""][1]))
            )
            reading.left_out["chart"] += "|" not in chart
        else:
            reading.left_out["embedded file"] += 1


def _rows(table: Any) -> Iterator[list[str]]:
    above: dict[int, str] = {}
    for row in table.iterfind("{*}tr"):
        texts = []
        for column, cell in enumerate(row.iterfind("{*}tc")):
            if cell.get("hMerge") in ("1", "true"):
                texts.append("")
            elif cell.get("vMerge") in ("1", "true"):
                texts.append(above.get(column, ""))
            else:
                texts.append(text := drawings.text(cell))
                above[column] = text * (len(text) <= writing.LONGEST_REPEAT)
        yield texts
