"""One walk over the tree cuts it into blocks and writes each as Markdown.

Any choice of blocks then joins into a text, so the main text and the whole text are written alike.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from turbohtml import Element, Node, Text

from didread.content.html import codeblocks, inline, tables
from didread.content.html.hidden import TooMuch
from didread.content.html.inline import BREAK, MARKS, SEAM
from didread.content.html.layout import Block, BlockKind, Layout, joined
from didread.content.html.links import Links

__all__ = ["cut", "joined", "whole_number"]

MOST_MARKUP = 30_000_000  # a long base address is repeated in every link
_LONGEST_INDENT = 40

_HEADINGS = {f"h{level}": f"{'#' * level} " for level in range(1, 7)}
_LISTS = frozenset({"ul", "ol", "menu"})
_MENUS = _LISTS | {"nav"}
# Blocks that Markdown has a form for. The others only end a paragraph.
_SHAPED = frozenset({"li", "blockquote", "pre", "table", *_HEADINGS, *_LISTS})
_BLOCKS = _SHAPED | (
    {"address", "article", "aside", "body", "caption", "center", "dd", "details", "dialog", "div"}
    | {"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr"}
    | {"legend", "main", "nav", "noscript", "p", "section", "summary", "tbody", "td", "textarea"}
    | {"tfoot", "th", "thead", "tr"}
)
_SPACED = _BLOCKS | {"button", "label", "time", "input", "img", "svg"}
_NO_CHILDREN: Iterator[Node] = iter(())
_INLINE = -1  # in place of the number of an element's first block


def cut(body: Element, links: Links) -> Layout:
    cutter = _Cutter(links)
    cutter.walk(iter([body]), _BLOCKS)
    return cutter.layout


@dataclass(slots=True)
class _Span:
    """An open inline element, and where its content starts."""

    element: Element
    mark: str
    start: int
    spent: bool = False  # a link around several blocks is written on the first


class _Cutter:
    def __init__(self, links: Links) -> None:
        self.layout = Layout()
        self._links = links
        self._room = MOST_MARKUP
        # The block under way.
        self._written: list[str] = []
        self._plain: list[str] = []
        self._inlines: list[Element] = []
        self._linked = self._pictures = 0
        # What encloses it.
        self._spans: dict[str, _Span] = {}
        self._heading = ""
        self._indents = [""]
        self._bullet = ""  # the indent of an item's first line, until that line is written
        self._numbers: list[int | None] = []  # the next number of each open list

    def walk(self, nodes: Iterator[Node], block_tags: frozenset[str]) -> None:
        """Without recursion, so that the caller's stack does not limit the page's depth."""
        written, plain, spans, layout = self._written, self._plain, self._spans, self.layout
        blocks = layout.blocks
        stack: list[tuple[Iterator[Node], Element, str, int]] = []
        after_element = False
        while True:
            for node in nodes:
                if type(node) is Text:
                    text = node.data
                    if written or not text.isspace():
                        written.append(text)
                        plain.append(text)
                        if "[" in spans:
                            self._linked += len(text.strip())
                    after_element = False
                elif type(node) is Element:
                    tag = node.tag
                    if tag in block_tags:
                        if written:
                            self._end_block()
                        stack.append((nodes, node, tag, len(blocks)))
                        nodes = self._open_shaped(node, tag) if tag in _SHAPED else iter(node)
                    elif tag == "br":
                        self._break_line(may_end_block=bool(block_tags))
                        continue
                    else:
                        if after_element and written and tag not in _SPACED and "`" not in spans:
                            self._add(SEAM)
                        stack.append((nodes, node, tag, _INLINE))
                        nodes = self._open_inline(node, tag)
                    after_element = False
                    break
            else:
                if not stack:
                    return
                nodes, element, tag, first = stack.pop()
                if after_element := first == _INLINE:
                    if tag in MARKS and (span := spans.get(MARKS[tag])) and span.element is element:
                        self._write_span(spans.pop(span.mark))
                    elif written and tag in _SPACED:
                        self._add(" ")
                    continue
                if written:
                    self._end_block()
                if tag in _SHAPED:
                    self._close_shaped(tag)
                if count := len(blocks) - first:
                    if count > 2 and tag in _MENUS:
                        layout.fuse_menu(first, declared=tag == "nav")
                    layout.enclose(first, element)

    def _add(self, text: str) -> None:
        self._written.append(text)
        self._plain.append(text)

    def _break_line(self, *, may_end_block: bool) -> None:
        """Two breaks in a row are how old pages end a paragraph."""
        if may_end_block and "".join(self._plain[-2:]).rstrip().endswith(BREAK):
            self._end_block()
        else:
            self._add(BREAK)

    def _open_inline(self, element: Element, tag: str) -> Iterator[Node]:
        spans = self._spans
        if tag in _SPACED:
            if (sign := inline.stand_in(element, tag)) != " " or self._written:
                self._add(sign)
            self._pictures += tag == "img"
            if tag == "svg":
                return _NO_CHILDREN
        self._inlines.append(element)
        if (mark := MARKS.get(tag)) and mark not in spans and "`" not in spans:
            is_anchor = tag == "a" and element.attr("href") is None
            if not is_anchor and not (self._heading and mark == "**"):
                spans[mark] = _Span(element, mark, len(self._written))
        return iter(element)

    def _write_span(self, span: _Span) -> None:
        written, start = self._written, span.start
        if span.spent or len(written) == start:
            return
        raw, before = "".join(written[start:]), written[start - 1] if start else ""
        marked = inline.marked(span.mark, raw, span.element, before, self._links)
        written[start:] = [marked]
        self._room -= len(marked) - len(raw)
        if self._room < 0:
            raise TooMuch(MOST_MARKUP, "characters of link addresses")

    def _open_shaped(self, element: Element, tag: str) -> Iterator[Node]:
        if tag == "li":
            marker = "- "
            if self._numbers and (number := self._numbers[-1]) is not None:
                number = whole_number(element.attr("value"), number)
                marker, self._numbers[-1] = f"{number}. ", number + 1
            self._bullet = self._indents[-1] + marker
            self._indent(" " * len(marker))
        elif tag in _HEADINGS:
            self._heading = _HEADINGS[tag]
        elif tag in _LISTS:
            self._numbers.append(whole_number(element.attr("start"), 1) if tag == "ol" else None)
        elif tag == "blockquote":
            self._bullet = self._bullet and self._bullet + "> "
            self._indent("> ")
        elif tag == "pre":
            # Never indented, even in a list: what stands between the fences is the code itself.
            if code := codeblocks.source(element):
                self._append(codeblocks.fenced(code, element), code, BlockKind.CODE)
            return _NO_CHILDREN
        elif tables.holds_data(element):
            self._write_table(element)
            return _NO_CHILDREN
        return iter(element)

    def _indent(self, more: str) -> None:
        indent = self._indents[-1]
        self._indents.append(indent + more if len(indent) < _LONGEST_INDENT else indent)

    def _close_shaped(self, tag: str) -> None:
        if tag in ("li", "blockquote"):
            self._indents.pop()
            self._bullet = ""
        elif tag in _HEADINGS:
            self._heading = ""
        elif tag in _LISTS:
            self._numbers.pop()

    def _write_table(self, table: Element) -> None:
        texts = []
        around, self._spans = self._spans, {}

        def one_line(cell: Element) -> str:
            self.walk(iter(cell), frozenset())
            texts.append(inline.tidy("".join(self._plain)))
            line = inline.tidy("".join(self._written)).replace("\n", " ")
            self._written.clear()
            self._plain.clear()
            return line

        if (caption := table.select_one("caption")) and (title := one_line(caption)):
            self._append(inline.escaped(title), texts.pop() or title, BlockKind.PROSE)
        if markdown := tables.markdown(table, one_line):
            self._append(markdown, " ".join(texts).strip() or markdown, BlockKind.TABLE)
        self._spans = around

    def _end_block(self) -> None:
        raw, spans = "".join(self._plain), self._spans
        if text := inline.tidy(raw):
            for span in reversed(spans.values()) if spans else ():
                self._write_span(span)
                span.spent = span.mark == "["
            marked = "".join(self._written)
            if markdown := text if marked == raw else inline.tidy(marked):
                self._append_prose(markdown, text)
        self._written.clear()
        self._plain.clear()
        self._inlines, self._linked = [], 0
        for span in spans.values() if spans else ():
            span.start = 0

    def _append_prose(self, markdown: str, text: str) -> None:
        if self._heading:
            kind, markdown = BlockKind.HEADING, self._heading + markdown.replace("\n", " ")
        else:
            kind, markdown = (
                BlockKind.ITEM if self._bullet else BlockKind.PROSE,
                inline.escaped(markdown),
            )
        if indent := self._indents[-1]:
            markdown = (self._bullet or indent) + markdown.replace("\n", "\n" + indent)
        self._append(markdown, text, kind)

    def _append(self, markdown: str, text: str, kind: BlockKind) -> None:
        inlines, in_list = self._inlines, bool(self._numbers) and kind < BlockKind.CODE
        if "[" in self._spans:
            inlines.append(self._spans["["].element)
        self.layout.add(Block(markdown, text, kind, self._linked, inlines, in_list, self._pictures))
        self._inlines, self._linked, self._pictures, self._bullet = [], 0, 0, ""


def whole_number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
