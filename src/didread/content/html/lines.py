"""The text of the block under way, both as Markdown and plain, with its open inline elements."""

from __future__ import annotations

import re
from dataclasses import dataclass

from turbohtml import Element

from didread.content.html import icons, inline
from didread.content.html.inline import BREAK, MARKS, SEAM
from didread.content.html.links import Links

# These may cover part of a number, or have a mark of their own. Others set their digits apart.
_SEAMLESS = frozenset({"mark", "font", "em", "u", "ins", "wbr", "sup", "sub"})

# Word processors cut text into runs wherever it was edited, even within a number.
_RUN_CLASS = re.compile(r"[cs]\d{1,3}(?: c\d{1,3})*|(?:Normal)?TextRun .*")
_RUN_STYLE = re.compile(r"mso-|font-family|letter-spacing|\dpt")
_SET_APART = re.compile(r"margin|padding|display|float|position|vertical-align: ?(?!base| )")

_NAMED_INLINES = 3
_ADDRESS = 100  # characters


def is_seamless(element: Element) -> bool:
    """Whether digits that touch this element's are part of the same number."""
    if element.tag != "span":
        return element.tag in _SEAMLESS
    if _SET_APART.search(style := element.attr("style") or ""):
        return False
    if classes := element.attr("class"):
        return _RUN_CLASS.fullmatch(classes) is not None
    return "lang" in element.attrs or _RUN_STYLE.search(style) is not None


@dataclass(slots=True)
class _Span:
    """An open inline element, and where its content starts."""

    element: Element
    start: int
    spent: bool = False  # a link around several blocks is written on the first


class Line:
    def __init__(self, links: Links) -> None:
        self._links = links
        self.written: list[str] = []
        self.plain: list[str] = []
        self.spans: dict[str, _Span] = {}  # by mark
        self.is_bold = False  # already, as a heading is
        # What the model is told of it: see `Block`.
        self.linked = self.inlines = self.pictures = 0
        self.names = self.address = self.picture = ""

    def forget(self) -> None:
        self.linked = self.inlines = 0
        self.names = self.picture = ""
        if "[" not in self.spans:
            self.address = ""

    def add(self, text: str) -> None:
        self.written.append(text)
        self.plain.append(text)

    def break_ends_it(self) -> bool:
        """Add a line break. Two in a row are how old pages end a paragraph."""
        is_second = "".join(self.plain[-2:]).rstrip().endswith(BREAK)
        self.add(BREAK)
        return is_second

    def open(self, element: Element, tag: str, follows_another: bool) -> None:
        written, spans = self.written, self.spans
        classes = element.attr("class")
        if written and "`" not in spans:
            last = written[-1]
            if last[-1:].isdigit():
                # Two of a seamless tag side by side are still two things, unlike two runs.
                follows_another = (follows_another and tag != "span") or not is_seamless(element)
            if follows_another and last is not SEAM:
                self.add(SEAM)
        if classes and not len(element):
            self._draw_icon(element)
        self.inlines += 1
        if self.inlines <= _NAMED_INLINES:
            self.names += f" {tag} {classes[:40]}" if classes else f" {tag}"
        if (mark := MARKS.get(tag)) and mark not in spans and ("`" not in spans or mark == "~~"):
            if tag == "a":
                if (href := element.attr("href")) is None:
                    return
                self.address = self.address or href[:_ADDRESS]
            elif self.is_bold and mark == "**":
                return
            spans[mark] = _Span(element, len(written))

    def close(self, element: Element, tag: str) -> None:
        mark = MARKS[tag]
        if (span := self.spans.get(mark)) and span.element is element:
            del self.spans[mark]
            self._write(mark, span)

    def draw(self, element: Element, tag: str) -> None:
        """Write what stands for a picture, a control, or a block that begins within a line."""
        if tag == "img":
            self._draw_picture(element)
        elif tag == "input":
            self.written.append(icons.check_box(element))
            self.plain.append(" ")
        elif tag == "li":
            self.add(f"{BREAK}• ")
        elif self.written:
            self.add(" ")
        if tag == "svg":
            self._draw_icon(element)

    def _draw_icon(self, icon: Element) -> None:
        if "[" not in self.spans and (sign := icons.tick_or_cross(icon)):
            self.written.append(f" {sign} ")

    def _draw_picture(self, picture: Element) -> None:
        self.pictures += 1
        alt, link = picture.attr("alt") or "", self.spans.get("[")
        if 0 < len(alt) <= 2 and not alt.isascii():  # an emoji
            self.add(alt)
        elif alt := icons.description(picture, link.element if link else None, bool(self.plain)):
            self.picture = alt
            self.written.append(f" ![{alt}]() ")
            self.plain.append(" ")
        elif self.written:
            self.add(" ")

    def take(self) -> tuple[str, str]:
        """End the line, and return its Markdown and its plain text."""
        raw, spans = "".join(self.plain), self.spans
        text = inline.tidy(raw)
        if spans:
            for mark, span in reversed(spans.items()):
                if text:
                    self._write(mark, span)
                    span.spent = mark == "["
                span.start = 0
        marked = "".join(self.written)
        self.written.clear()
        self.plain.clear()
        return text if marked == raw else inline.tidy(marked), text

    def _write(self, mark: str, span: _Span) -> None:
        written, start = self.written, span.start
        if not span.spent and len(written) > start:
            raw, before = "".join(written[start:]), written[start - 1] if start else ""
            marked = inline.marked(mark, raw, span.element, before, self._links)
            if before[-1:] == "!" and marked[:1] == "[":  # together they would open a picture
                written[start - 1], marked = before[:-1], f"[!{marked[1:]}"
            written[start:] = [marked]
