"""An OpenDocument file, rewritten so that its text says what its formatting shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import anydoc

from didread.content.formats.office import converted, writing
from didread.content.formats.office.reading import Reading, Refused, attribute, local
from didread.values.codes import Code

Look = dict[str, str]  # a style's properties, by name

_SPACE = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_TEXT, _DRAW = _SPACE % "text", _SPACE % "drawing"
_DEEPEST_STYLE = 20


def blocks(reading: Reading) -> Iterator[str]:
    if b"encryption-data" in reading.part("META-INF/manifest.xml"):
        raise Refused(Code.ENCRYPTED)
    if (kind := anydoc.format_from_bytes(reading.data)) is None:
        raise Refused(Code.UNSUPPORTED_TYPE)
    content, common = reading.tree("content.xml"), reading.tree("styles.xml")
    looks = _looks([*common.iterfind("{*}styles/{*}style"), *content.iter("{*}style")])
    for comment in list(content.iter("{*}annotation")):
        said = " ".join("".join(each.itertext()) for each in comment.iter(_TEXT + "p"))
        remark = writing.comment(said, comment.findtext("{*}creator"))
        is_inline = local(comment.getparent()) in ("p", "h", "span", "a")
        comment.clear(keep_tail=True)
        comment.tag, comment.text = _TEXT + ("span" if is_inline else "p"), f" {remark}"
        if local(parent := comment.getparent()) == "table-cell":
            parent.append(comment)  # after the cell's own value
    for paragraph in list(content.iter(_TEXT + "p", _TEXT + "h")):
        _spell(paragraph, {}, looks, writing.Line())
    for section in content.iter(_TEXT + "section"):
        if section.get(_TEXT + "display") == "none":
            section[:] = []
    _number_slides(content, looks, reading)
    for sheet in content.findall("{*}body/{*}spreadsheet/{*}table"):
        if _look(sheet, looks).get("display") == "false":
            sheet.getparent().remove(sheet)
            reading.left_out["hidden sheet"] += 1
    if next(content.iter(_TEXT + "changed-region"), None) is not None:
        reading.remarks.append("Its tracked changes are shown as if accepted.")
    yield from converted.blocks(reading.rewritten({"content.xml": content}), kind, reading)
    for margin in ("header", "footer") if kind == "odt" else ():
        texts = (" ".join(" ".join(e.itertext()).split()) for e in common.iter("{*}" + margin))
        yield from (
            f"{margin.capitalize()}: {t}" for t in dict.fromkeys(texts) if writing.is_telling(t)
        )


def _looks(styles: list[Any]) -> dict[str | None, Look]:
    named = {attribute(style, "name"): style for style in styles}
    looks: dict[str | None, Look] = {}
    for name, style in named.items():
        look: Look = {}
        for _ in range(_DEEPEST_STYLE):
            look = {k.rpartition("}")[2]: v for part in style for k, v in part.items()} | look
            if (style := named.get(attribute(style, "parent-style-name") or "")) is None:
                break
        looks[name] = look
    return looks


def _look(element: Any, looks: dict[str | None, Look]) -> Look:
    return looks.get(attribute(element, "style-name") or "", {})


def _spell(element: Any, outer: Look, looks: dict[str | None, Look], line: writing.Line) -> None:
    look = outer | _look(element, looks)
    if look.get("display") == "none":
        element.clear(keep_tail=True)
        return
    position = look.get("text-position", "0")
    height = -1 if position.startswith(("sub", "-")) else 0 if position.startswith("0") else 1
    font = re.sub(r"(?<=\w)\d$|'", "", look.get("font-name") or look.get("font-family", ""))
    element.text = line.spell(element.text or "", font=font, height=height)
    for child in element:
        if local(child) in ("span", "a"):
            _spell(child, look, looks, line)
        child.tail = line.spell(child.tail or "", font=font, height=height)


def _number_slides(content: Any, looks: dict[str | None, Look], reading: Reading) -> None:
    for number, slide in enumerate(content.findall(f".//{_DRAW}page"), 1):
        if _look(slide, looks).get("visibility") == "hidden":
            slide.getparent().remove(slide)
            reading.left_out["hidden slide"] += 1
            continue
        role = _SPACE % "presentation" + "class"
        for frame in slide.iterfind(_DRAW + "frame"):
            if frame.get(role) == "title":
                del frame.attrib[role]
        slide.insert(0, frame := slide.makeelement(_DRAW + "frame", {role: "title"}))
        frame.append(box := slide.makeelement(_DRAW + "text-box"))
        box.append(title := slide.makeelement(_TEXT + "p"))
        title.text = f"Slide {number}"
