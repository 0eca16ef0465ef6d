"""One walk over the tree cuts it into blocks and writes each as Markdown.

Any choice of blocks then joins into a text, so the main text and the whole text are written alike.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from turbohtml import Element, Node, Text

from didread.content.html import codeblocks, inline, menus, tables
from didread.content.html.inline import MARKS, SEAM
from didread.content.html.layout import (
    EMBEDDED,
    OUTERMOST,
    SHORTEST_PROSE,
    TAB_PANEL,
    Block,
    BlockKind,
    Layout,
    joined,
)
from didread.content.html.lines import Line, is_seamless
from didread.content.html.links import Links
from didread.content.html.lists import Numbering

_LONGEST_INDENT = 40
_DEEPEST_MENU = 30  # each level that might be one looks at all within it

_HEADINGS = {f"h{level}": f"{'#' * level} " for level in range(1, 7)}
_LISTS = frozenset({"ul", "ol", "menu"})
_MENUS = menus.LISTS | menus.DECLARED | {"div"}
# Blocks that Markdown has a form for. The others only end a paragraph.
_SHAPED = frozenset({"li", "blockquote", "pre", "table", *_HEADINGS, *_LISTS})
_BLOCKS = _SHAPED | (
    {"address", "article", "aside", "body", "caption", "center", "dd", "details", "dialog", "div"}
    | {"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr"}
    | {"legend", "main", "nav", "noscript", "p", "section", "summary", "tbody", "td", "textarea"}
    | {"tfoot", "th", "thead", "tr", TAB_PANEL, EMBEDDED}
)
_SPACED = _BLOCKS | {"button", "label", "time", "input", "img", "svg"}
# Looking a member up on its enum is slow enough to show.
_PROSE, _ITEM, _HEADING, _CODE, _TABLE, _PICTURE, _MENU = BlockKind
_NO_CHILDREN: Iterator[Node] = iter(())
_INLINE = -1  # in place of the number of an element's first block


def cut(body: Element, links: Links, *, fuses_menus: bool = True) -> Layout:
    cutter = _Cutter(links, _MENUS if fuses_menus else frozenset())
    cutter.walk(iter([body]), _BLOCKS)
    return cutter.layout


def write_menus(layout: Layout, kept: Sequence[bool], links: Links) -> None:
    for at, menu in layout.menus.items():
        in_full = kept[at] and joined(cut(menu, links, fuses_menus=False).blocks)
        layout.blocks[at].markdown = in_full or menus.in_brief(menu, links)
    layout.menus.clear()


class _Cutter:
    def __init__(self, links: Links, menu_tags: frozenset[str]) -> None:
        self.layout = Layout()
        self._menu_tags = menu_tags
        self._line = Line(links)
        # What encloses the line under way.
        self._heading = ""
        self._indents = [""]
        self._bullet = ""  # the indent of an item's first line, until that line is written
        self._lists: list[Numbering | None] = []

    def walk(self, nodes: Iterator[Node], block_tags: frozenset[str]) -> None:
        """Without recursion, so that the caller's stack does not limit the page's depth."""
        line, layout, menu_tags = self._line, self.layout, self._menu_tags
        written, plain, spans = line.written, line.plain, line.spans
        blocks, anchors = layout.blocks, layout.anchors
        stack: list[tuple[Iterator[Node], Element, str, int, str, str | None]] = []
        closed: Element | None = None  # the inline element that ended just here
        while True:
            for node in nodes:
                if type(node) is Text:
                    text = node.data
                    if written or not text.isspace():
                        if closed is not None and text[:1].isdigit() and not is_seamless(closed):
                            line.add(SEAM)
                        written.append(text)
                        plain.append(text)
                        if "[" in spans:
                            line.linked += len(text.strip())
                    closed = None
                elif type(node) is Element:
                    tag, name = node.tag, node.attr("id")
                    if tag in block_tags:
                        if written:
                            self._end_block()
                        classes = node.attr("class") or ""
                        stack.append((nodes, node, tag, len(blocks), classes, name))
                        if name:
                            anchors.setdefault(name, len(blocks))
                        may_be_menu = tag in menu_tags and (
                            tag != "div"
                            or "menu" in classes
                            or "nav" in classes
                            or "foot" in classes
                        )
                        if may_be_menu and len(stack) < _DEEPEST_MENU and self._fuse(node, tag):
                            nodes = _NO_CHILDREN
                        else:
                            nodes = self._open_shaped(node, tag) if tag in _SHAPED else iter(node)
                    elif tag == "br":
                        if line.break_ends_it() and block_tags:
                            self._end_block()
                        continue
                    else:
                        if name:
                            anchors.setdefault(name, len(blocks))
                        if tag == "a" and (name := node.attr("name")):
                            anchors.setdefault(name, len(blocks))
                        if tag in _SPACED:
                            line.draw(node, tag)
                            if tag in ("img", "svg", "input"):
                                continue
                        else:
                            line.open(node, tag, closed is not None)
                        stack.append((nodes, node, tag, _INLINE, "", None))
                        nodes = iter(node)
                    closed = None
                    break
            else:
                if not stack:
                    return
                nodes, element, tag, first, classes, name = stack.pop()
                if first == _INLINE:
                    closed = element
                    if tag in MARKS:
                        line.close(element, tag)
                    elif written and tag in _SPACED:
                        line.add(" ")
                    continue
                closed = None
                if written:
                    self._end_block()
                if tag in _SHAPED:
                    self._close_shaped(tag)
                if len(blocks) > first and tag != "body":
                    name = name or element.attr("itemprop") or ""
                    layout.enclose(first, tag, f" {tag} {classes[:90]} {name[:60]}")

    def _fuse(self, element: Element, tag: str) -> bool:
        """Make one block of the element, if it is a menu."""
        if self._indents[-1] or self._line.spans or not (text := menus.text_of(element, tag)):
            return False
        if tag in _LISTS:
            self._lists.append(None)
        line, link = self._line, element.select_one("a[href]")
        line.linked, line.address = len(text), ((link and link.attr("href")) or "")[:100]
        self.layout.menus[len(self.layout.blocks)] = element
        self._append("", text, _MENU)
        return True

    def _open_shaped(self, element: Element, tag: str) -> Iterator[Node]:
        if tag == "li":
            numbering = self._lists[-1] if self._lists else None
            marker = numbering.mark(element) if numbering else "- "
            self._bullet = self._indents[-1] + marker
            self._indent(" " * len(marker))
        elif tag in _HEADINGS:
            self._heading, self._line.is_bold = _HEADINGS[tag], True
        elif tag in _LISTS:
            self._lists.append(Numbering.of(element))
        elif tag == "blockquote":
            self._bullet = self._bullet and self._bullet + "> "
            self._indent("> ")
        elif tag == "pre":
            for target in element.select("[id], a[name]"):
                name = target.attr("id") or target.attr("name") or ""
                self.layout.anchors.setdefault(name, len(self.layout.blocks))
            # Never indented, even in a list: what stands between the fences is the code itself.
            if code := codeblocks.source(element):
                fenced = codeblocks.fenced(code, element)
                self._append(
                    f"~~\n{fenced}\n~~" if "~~" in self._line.spans else fenced, code, _CODE
                )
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
            self._heading, self._line.is_bold = "", False
        elif tag in _LISTS:
            self._lists.pop()

    def _write_table(self, table: Element) -> None:
        line, texts, around = self._line, [], dict(self._line.spans)
        line.spans.clear()

        def one_line(cell: Element) -> str:
            self.walk(iter(cell), frozenset())
            markdown, text = line.take()
            texts.append(text)
            markdown = markdown.replace("\n", " ")
            return f"~~{markdown}~~" if markdown and "~~" in around else markdown

        if (caption := table.select_one("caption")) and (title := one_line(caption)):
            self._append(inline.escaped(title), texts.pop() or title, _PROSE)
        markdown, insets = tables.written(table, one_line)
        if markdown:
            for name, inset in insets.items():
                if self.layout.anchors.setdefault(name, at := len(self.layout.blocks)) == at:
                    self.layout.insets[name] = inset
            self._append(markdown, " ".join(texts).strip() or markdown, _TABLE)
        line.spans.update(around)

    def _end_block(self) -> None:
        line = self._line
        markdown, text = line.take()
        if not text and line.picture:
            text, kind = line.picture, _PICTURE
        elif not (text and markdown):
            line.forget()
            return
        elif self._heading:
            kind, markdown = _HEADING, self._heading + markdown.replace("\n", " ")
        else:
            kind = _ITEM if self._bullet else _PROSE
            markdown = inline.escaped(markdown)
        if indent := self._indents[-1]:
            markdown = (self._bullet or indent) + markdown.replace("\n", "\n" + indent)
        self._append(markdown, text, kind)

    def _append(self, markdown: str, text: str, kind: BlockKind) -> None:
        line, layout = self._line, self.layout
        at, unlinked = len(layout.blocks), len(text) - line.linked
        prose = unlinked if unlinked >= SHORTEST_PROSE and kind is not _PICTURE else 0
        in_list = bool(self._lists) and kind < _CODE
        block = Block(
            at, at + 1, "", 0, OUTERMOST, markdown, text, kind, line.linked, prose,
            line.inlines, line.names, line.address, in_list, line.pictures,
        )  # fmt: skip
        layout.blocks.append(block)
        layout.orphans.append(block)
        line.forget()
        line.pictures, self._bullet = 0, ""
