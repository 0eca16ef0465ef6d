"""One walk over the tree cuts it into blocks of Markdown, and notes what encloses each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from turbohtml import Element, Node, Text

from didread.content import codeblocks, inline, tables
from didread.content.hidden import TooMuch
from didread.content.inline import BREAK, MARKS, SEAM
from didread.content.links import Links

MOST_MARKUP = 30_000_000  # a long base address is repeated in every link
_LONGEST_INDENT = 40
_SHORTEST_PROSE = 60

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = frozenset({"ul", "ol", "menu"})
_BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header"}
    | {"hgroup", "hr", "legend", "li", "main", "nav", "noscript", "p", "pre", "section", "summary"}
    | {"table", "tbody", "td", "textarea", "tfoot", "th", "thead", "tr", *_HEADINGS, *_LISTS}
)
_MENUS = _LISTS | {"nav"}
_SHAPED = frozenset({"li", "blockquote", "pre", "table", *_HEADINGS, *_LISTS})
_SPACED = _BLOCK_TAGS | {"button", "label", "time", "input", "img", "svg"}


class Kind(IntEnum):
    PROSE = 0
    ITEM = 1
    HEADING = 2
    CODE = 3
    TABLE = 4


@dataclass(slots=True)
class Box:
    """A run of blocks, and the elements that hold exactly that run, innermost first."""

    start: int
    end: int
    elements: list[Element]
    parent: Box | None = None


@dataclass(slots=True)
class Block:
    markdown: str
    text: str  # with no markup
    kind: Kind
    linked: int  # characters inside links
    inlines: list[Element]
    in_list: bool
    pictures: int  # since the block before

    @property
    def prose(self) -> int:
        """How many of its characters are running text, and neither link nor label."""
        unlinked = len(self.text) - self.linked
        return unlinked if unlinked >= _SHORTEST_PROSE else 0


@dataclass(slots=True)
class Layout:
    blocks: list[Block] = field(default_factory=list)
    leaves: list[Box] = field(default_factory=list)  # one for each block
    groups: list[Box] = field(default_factory=list)  # children before their parents
    tab_sets: list[list[slice]] = field(default_factory=list)  # the blocks of each panel


def cut(body: Element, links: Links, tab_sets: list[list[Element]]) -> Layout:
    cutter = _Cutter(links)
    cutter.walk(body)
    layout = cutter.layout
    if tab_sets:
        boxes = (*layout.leaves, *layout.groups)
        runs = {element: slice(box.start, box.end) for box in boxes for element in box.elements}
        layout.tab_sets = [[runs[panel] for panel in tabs if panel in runs] for tabs in tab_sets]
    return layout


def joined(blocks: Iterable[Block]) -> str:
    pieces: list[str] = []
    in_list = False
    for block in blocks:
        pieces += "\n" if in_list and block.kind is Kind.ITEM else "\n\n", block.markdown
        in_list = block.in_list
    return "".join(pieces[1:])


@dataclass(slots=True)
class _Span:
    """An open inline element, and where its content starts."""

    element: Element
    mark: str
    start: int
    spent: bool = False  # a link around several blocks is written on one of them


class _Cutter:
    def __init__(self, links: Links) -> None:
        self.layout = Layout()
        self._links = links
        self._room = MOST_MARKUP
        self._orphans: list[Box] = []  # boxes whose parent is still open
        # The block under way.
        self._written: list[str] = []
        self._plain: list[str] = []
        self._inlines: list[Element] = []
        self._linked = self._pictures = 0
        # What encloses it.
        self._spans: dict[str, _Span] = {}
        self._heading = 0
        self._indents = [""]
        self._bullet = ""  # the indent of an item's first line, until that line is written
        self._numbers: list[int | None] = []  # the next number of each open list

    def walk(self, root: Element, *, one_line: bool = False) -> None:
        """Without recursion, so that the caller's stack does not limit the page's depth."""
        written, plain, spans, blocks = self._written, self._plain, self._spans, self.layout.blocks
        stack: list[tuple[Iterator[Node], Element, str, int]] = []
        children: Iterator[Node] = iter(root if one_line else [root])
        after_element = False
        while True:
            for node in children:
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
                    if tag in _BLOCK_TAGS and not one_line:
                        if written:
                            self._end_block()
                        stack.append((children, node, tag, len(blocks)))
                        children = self._open_block(node, tag) if tag in _SHAPED else iter(node)
                    else:
                        stack.append((children, node, tag, -1))
                        children = self._open_inline(node, tag, after_element, one_line)
                    after_element = False
                    break
            else:
                if not stack:
                    return
                children, element, tag, first = stack.pop()
                if first >= 0:
                    self._close_block(element, tag, first)
                elif tag in MARKS and (span := spans.get(MARKS[tag])) and span.element is element:
                    self._write_span(spans.pop(span.mark))
                elif written and tag in _SPACED:
                    self._add(" ")
                after_element = first < 0

    def _add(self, text: str) -> None:
        self._written.append(text)
        self._plain.append(text)

    def _open_inline(
        self, element: Element, tag: str, after_element: bool, one_line: bool
    ) -> Iterator[Node]:
        if tag == "br":
            if not one_line and BREAK in self._plain[-2:] and not self._plain[-1].strip("\0 \n\t"):
                self._end_block()
            else:
                self._add(BREAK)
            return iter(())
        if tag in _SPACED:
            if (sign := inline.stand_in(element, tag)) != " " or self._written:
                self._add(sign)
            self._pictures += tag == "img"
            if tag == "svg":
                return iter(())
        elif after_element and self._written and "`" not in self._spans:
            self._add(SEAM)
        self._inlines.append(element)
        if (mark := MARKS.get(tag)) and mark not in self._spans and "`" not in self._spans:
            is_anchor = tag == "a" and element.attr("href") is None
            if not is_anchor and not (self._heading and mark == "**"):
                self._spans[mark] = _Span(element, mark, len(self._written))
        return iter(element)

    def _write_span(self, span: _Span) -> None:
        written = self._written
        if span.spent or not (raw := "".join(written[span.start :])):
            return
        before = written[span.start - 1] if span.start else ""
        marked = inline.marked(span.mark, raw, span.element, before, self._links)
        written[span.start :] = [marked]
        self._room -= len(marked) - len(raw)
        if self._room < 0:
            raise TooMuch(MOST_MARKUP, "characters of link addresses")

    def _open_block(self, element: Element, tag: str) -> Iterator[Node]:
        if tag == "li":
            self._open_item(element)
        elif tag in _HEADINGS:
            self._heading = _HEADINGS[tag]
        elif tag in _LISTS:
            self._numbers.append(_whole_number(element.attr("start"), 1) if tag == "ol" else None)
        elif tag == "blockquote":
            self._bullet = self._bullet and self._bullet + "> "
            self._indent("> ")
        elif tag == "pre":
            # Never indented, even in a list: what stands between the fences is the code itself.
            if code := codeblocks.source(element):
                self._append(codeblocks.fenced(code, element), code, Kind.CODE)
            return iter(())
        elif tag == "table" and tables.holds_data(element):
            self._write_table(element)
            return iter(())
        return iter(element)

    def _open_item(self, item: Element) -> None:
        marker = "- "
        if self._numbers and (number := self._numbers[-1]) is not None:
            number = _whole_number(item.attr("value"), number)
            marker, self._numbers[-1] = f"{number}. ", number + 1
        self._bullet = self._indents[-1] + marker
        self._indent(" " * len(marker))

    def _indent(self, more: str) -> None:
        indent = self._indents[-1]
        self._indents.append(indent + more if len(indent) < _LONGEST_INDENT else indent)

    def _close_block(self, element: Element, tag: str, first: int) -> None:
        if self._written:
            self._end_block()
        if tag == "li" or tag == "blockquote":
            self._indents.pop()
            self._bullet = ""
        elif tag in _HEADINGS:
            self._heading = 0
        elif tag in _LISTS:
            self._numbers.pop()
        end, orphans = len(self.layout.blocks), self._orphans
        if end == first:
            return
        if end - first > 2 and tag in _MENUS and self._is_menu(tag, first):
            self._fuse(first)
        if orphans[-1].start == first:
            orphans[-1].elements.append(element)
            return
        group = Box(first, end, [element])
        while orphans and orphans[-1].start >= first:
            orphans.pop().parent = group
        orphans.append(group)
        self.layout.groups.append(group)

    def _is_menu(self, tag: str, first: int) -> bool:
        blocks = self.layout.blocks[first:]
        if tag == "nav":
            return not any(block.prose for block in blocks)
        return all(block.kind is Kind.ITEM and block.linked > 0.9 * len(block.text) for block in blocks)

    def _fuse(self, first: int) -> None:
        """Half of a page's blocks are items of menus, and a menu is kept or left as a whole."""
        layout = self.layout
        parts = layout.blocks[first:]
        text = " ".join([part.text for part in parts])
        kind = Kind.ITEM if parts[0].kind is Kind.ITEM else Kind.PROSE
        menu = Block(joined(parts), text, kind, len(text), parts[0].inlines, parts[-1].in_list, 0)
        for boxes in (layout.leaves, layout.groups, self._orphans):
            while boxes and boxes[-1].start >= first:
                boxes.pop()
        del layout.blocks[first:]
        self._place(menu)

    def _write_table(self, table: Element) -> None:
        texts = []
        around, self._spans = self._spans, {}

        def one_line(cell: Element) -> str:
            self.walk(cell, one_line=True)
            texts.append(inline.tidy("".join(self._plain)))
            line = inline.tidy("".join(self._written)).replace("\n", " ")
            self._written.clear()
            self._plain.clear()
            return line

        if (caption := table.select_one("caption")) and (title := one_line(caption)):
            self._append(inline.escaped(title), texts.pop(), Kind.PROSE)
        if markdown := tables.markdown(table, one_line):
            self._append(markdown, " ".join(texts), Kind.TABLE)
        self._spans = around

    def _end_block(self) -> None:
        raw = "".join(self._plain)
        if not raw.isspace() and (text := inline.tidy(raw)):
            for span in reversed(self._spans.values()):
                self._write_span(span)
                span.spent = span.mark == "["
            marked = "".join(self._written)
            if markdown := text if marked == raw else inline.tidy(marked):
                self._append_prose(markdown, text)
        self._written.clear()
        self._plain.clear()
        self._inlines, self._linked = [], 0
        for span in self._spans.values():
            span.start = 0

    def _append_prose(self, markdown: str, text: str) -> None:
        kind, indent = Kind.ITEM if self._bullet else Kind.PROSE, self._indents[-1]
        if self._heading:
            kind, markdown = Kind.HEADING, "#" * self._heading + " " + markdown.replace("\n", " ")
        else:
            markdown = inline.escaped(markdown)
        if indent:
            markdown = (self._bullet or indent) + markdown.replace("\n", "\n" + indent)
        self._append(markdown, text, kind)

    def _append(self, markdown: str, text: str, kind: Kind) -> None:
        if "[" in self._spans:
            self._inlines.append(self._spans["["].element)
        in_list = bool(self._numbers) and kind < Kind.CODE
        self._place(Block(markdown, text, kind, self._linked, self._inlines, in_list, self._pictures))
        self._inlines, self._linked, self._pictures, self._bullet = [], 0, 0, ""

    def _place(self, block: Block) -> None:
        layout = self.layout
        leaf = Box(len(layout.blocks), len(layout.blocks) + 1, [])
        layout.blocks.append(block)
        layout.leaves.append(leaf)
        self._orphans.append(leaf)


def _whole_number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
