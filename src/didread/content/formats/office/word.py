"""A Word file, rewritten so that its text says what its formatting shows."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from typing import Any

from didread.content.formats import symbols
from didread.content.formats.office import converted, drawings, writing
from didread.content.formats.office.reading import Reading, attribute, local

Look = dict[str, Any]  # the elements of a run's properties, by name

_STORIES = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARGINS = re.compile(r"word/(header|footer)\d*\.xml")
_HEADING = re.compile(r"Heading([1-6])")
_HEIGHTS = {"superscript": 1, "subscript": -1}
_CHART = "\ufdd0"  # a code point that Unicode keeps for a program's own use
_DEEPEST_STYLE = 20


def blocks(reading: Reading) -> Iterator[str]:
    names = reading.archive.namelist()
    mender = _Mender(reading)
    trees = {name: mender.mended(name) for name in names if _STORIES.fullmatch(name)}
    for block in converted.blocks(reading.rewritten(trees), "docx", reading):
        for n, part in enumerate(block.split(_CHART)):
            yield mender.charts.pop(part, "") if n % 2 else part
    margins = (
        f"{found[1].capitalize()}: {text}"
        for name in sorted(names, key=lambda name: "footer" in name)
        if (found := _MARGINS.fullmatch(name))
        and writing.is_telling(text := _text(mender.mended(name)))
    )
    yield from dict.fromkeys(margins)


def _text(element: Any) -> str:
    for spare in list(element.iter("{*}Fallback")):
        spare.clear()
    pieces = (each.text or " " for each in element.iter("{*}t", "{*}p", "{*}tab", "{*}br"))
    return " ".join("".join(pieces).split())


def _value(parent: Any, path: str) -> str | None:
    return attribute(parent.find(path), "val")


def _is_on(switch: Any) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class _Mender:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        styles = reading.tree("word/styles.xml").iter("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self.charts: dict[str, str] = {}
        self._looks: dict[str | None, Look] = {}
        comments = reading.tree("word/comments.xml").iter("{*}comment")
        self._comments = {attribute(comment, "id"): comment for comment in comments}

    def mended(self, name: str) -> Any:
        tree = self._reading.tree(name)
        if next(tree.iter("{*}del", "{*}ins", "{*}moveTo"), None) is not None:
            self._reading.remarks.append("Its tracked changes are shown as if accepted.")
        for paragraph in list(tree.iter("{*}p")):
            self._mend_paragraph(paragraph)
        self._mend_charts(tree, name)
        for part in ("altChunk", "OLEObject"):
            self._reading.left_out["embedded file"] += sum(1 for _ in tree.iter("{*}" + part))
        return tree

    def _mend_charts(self, tree: Any, name: str) -> None:
        """Each becomes a mark, which the table of its data replaces in the Markdown."""
        related = self._reading.related(name)
        for drawing in list(tree.iter("{*}drawing")):
            link = attribute(drawing.find("*/{*}graphic/{*}graphicData/{*}chart"), "id")
            if link in related:
                chart = drawings.chart(self._reading.tree(related.pop(link)[1]))
                self._reading.left_out["chart"] += "|" not in chart
                self.charts[key := str(len(self.charts))] = chart
                _write(drawing, f"{_CHART}{key}{_CHART}", drawing.tag.removesuffix("drawing"))

    def _look(self, style: str | None, depth: int = 0) -> Look:
        if style not in self._looks:
            element = self._styles.get(style)
            if element is None or depth > _DEEPEST_STYLE:
                return {}
            inherited = self._look(_value(element, "{*}basedOn"), depth + 1)
            self._looks[style] = inherited | {local(e): e for e in element.iterfind("{*}rPr/*")}
        return self._looks[style]

    def _mend_paragraph(self, paragraph: Any) -> None:
        space = paragraph.tag[:-1]
        named = paragraph.find(f"{space}pPr/{space}pStyle")
        style = attribute(named, "val")
        if style and style not in self._styles and (level := _HEADING.fullmatch(style)):
            # Word knows its own styles without their being defined.
            outline = {f"{space}val": str(int(level[1]) - 1)}
            named.addnext(paragraph.makeelement(f"{space}outlineLvl", outline))
        line, inherited = writing.Line(), self._look(style)
        for run in list(paragraph.iter(f"{space}r")):
            parent = run.getparent()
            if parent is None or next(run.iterancestors(paragraph.tag), None) is not paragraph:
                continue  # in a text box, which has paragraphs of its own
            has_look = len(run) and run[0].tag == f"{space}rPr"
            own = {local(each): each for each in run[0]} if has_look else {}
            look = inherited | self._look(attribute(own.get("rStyle"), "val")) | own
            if _is_on(look.get("vanish")):
                parent.remove(run)
            else:
                self._mend_run(run, look, line, space)

    def _mend_run(self, run: Any, look: Look, line: writing.Line, space: str) -> None:
        font = attribute(look.get("rFonts"), "ascii") or ""
        height = _HEIGHTS.get(attribute(look.get("vertAlign"), "val") or "", 0)
        if re.fullmatch(r"[4-9]|\d\d", attribute(look.get("position"), "val") or ""):
            height = 1  # raised by hand, in half points
        for child in list(run):
            match local(child):
                case "t":
                    if (
                        text := line.spell(child.text or "", font=font, height=height)
                    ) != child.text:
                        _write(child, text, space)
                case "noBreakHyphen":
                    _write(child, line.spell("-", height=height), space)
                case "ptab":
                    _write(child, " ", space)
                case "sym":
                    sign = chr(int(attribute(child, "char") or "FFFD", 16))
                    sign = symbols.in_font(sign, attribute(child, "font") or "")
                    _write(child, line.spell(sign, height=height), space)
                case "commentReference":
                    if (said := self._comments.pop(attribute(child, "id"), None)) is not None:
                        remark = writing.comment(_text(said), attribute(said, "author"))
                        _write(child, f" {remark}", space)
                case "fldChar" if (choice := _chosen(child)) is not None:
                    run.addprevious(shown := run.makeelement(run.tag))
                    shown.append(text := copy.copy(child))
                    _write(text, choice, space)
                    child.remove(child.find("{*}ffData"))


def _chosen(field: Any) -> str | None:
    """What an older kind of form field shows, which is nowhere in the text."""
    if (box := field.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return "☒" if _is_on(box.find("{*}default") if state is None else state) else "☐"
    if (menu := field.find("{*}ffData/{*}ddList")) is not None:
        entries = [attribute(entry, "val") or "" for entry in menu.iterfind("{*}listEntry")]
        at = int(_value(menu, "{*}result") or _value(menu, "{*}default") or 0)
        return "".join(entries[at : at + 1])
    return None


def _write(element: Any, text: str, space: str) -> None:
    element.clear()
    element.tag, element.text = f"{space}t", text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
