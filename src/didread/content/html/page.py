"""HTML to a page: its main content as Markdown, its whole text, and what it says of itself."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

import turbohtml
from turbohtml import Document, Element

from didread.content import walls
from didread.content.formats.detect import as_html
from didread.content.formats.registry import Body
from didread.content.formats.texts import decode
from didread.content.html import (
    blocks,
    codeblocks,
    deferred,
    formulas,
    frames,
    hidden,
    metadata,
    omissions,
    pagers,
    presentation,
    sheets,
)
from didread.content.html.classes import Classes
from didread.content.html.layout import EMBEDDED, LANDMARKS, BlockKind, Layout, joined
from didread.content.html.links import MOST_MARKUP, Links
from didread.content.parsed import Parsed
from didread.content.selection import main_blocks
from didread.text.words import one_line
from didread.values.results import Page

_COPIED = (
    "a",
    "b",
    "big",
    "code",
    "em",
    "font",
    "i",
    "nobr",
    "s",
    "small",
    "strike",
    "strong",
    "tt",
    "u",
)
_STRIDE = 53


def read(body: Body) -> Parsed:
    url = body.url
    document = tree(body.content, body.charset)
    evidence = walls.inspect(document, body.content, url)
    declared = metadata.read(document)
    links = Links(url, document.base_url(url))
    next_page = pagers.next_page(document, url, links)
    layout = visible_blocks(document, links)
    choice = main_blocks(layout, declared, url)
    blocks.write_menus(layout, choice.kept, links)
    offsets: dict[int, int] = {}
    note, left_out = omissions.of_blocks(layout, choice)
    page = Page(
        url=url,
        requested_url=body.requested_url,
        title=declared.title or _first_heading(layout),
        author=declared.author,
        date=declared.date,
        language=declared.language,
        text=joined(compress(layout.blocks, choice.kept), offsets),
        whole_text="" if all(choice.kept) else joined(layout.blocks),
        anchors=layout.anchors_in(offsets),
        note=note,
        left_out=left_out,
    )
    # A page of nothing but pictures and frames is judged as the empty page that it is.
    parsed = walls.judge(
        page if _has_words(layout) else replace(page, text="", whole_text=""), evidence
    )
    result = omissions.with_unread_parts(parsed.result, layout.frames, next_page)
    if isinstance(result, Page) and (doubt := omissions.doubt(layout, choice, evidence.scripted)):
        doubted = replace(result, doubt=result.doubt or doubt)
        return replace(parsed, result=doubted, may_need_js=evidence.scripted)
    return parsed.holding(result)


def read_xhtml(body: Body) -> Parsed:
    return read(replace(body, content=as_html(decode(body.content, body.charset))))


def tree(body: bytes | str, encoding: str | None) -> Document:
    try:
        document = turbohtml.parse(
            body,
            encoding=encoding,
            positions=False,
            allow_declarative_shadow_roots=False,  # left as templates, where a walk can find them
        )
    except LookupError:
        return tree(body, None)
    _refuse_copies(document, len(body))
    is_a_guess = document.encoding_confidence == "tentative" and document.encoding != "UTF-8"
    return tree(decode(body, None), None) if is_a_guess and not body.isascii() else document


def _refuse_copies(document: Document, size: int) -> None:
    """The parser copies an unclosed link, attributes and all, into every paragraph after it."""
    sample = list(document.iter_elements(_COPIED))[_STRIDE::_STRIDE] if size > 50_000 else ()
    room = (size + MOST_MARKUP) // _STRIDE
    for element in sample:
        if (room := room - sum(len(element.attr(name) or "") for name in element.attrs)) < 0:
            raise hidden.TooMuch(MOST_MARKUP, "characters of link addresses")


def visible_blocks(document: Document, links: Links) -> Layout:
    """All that a person could see on the page. This uses the tree up."""

    def inner_page(markup: str) -> Element:
        inner = tree(markup, None)
        sheets.apply(inner, Classes(inner))
        return _body(inner).remove("style")

    deferred.open_shadow_trees(document)
    deferred.place_streamed(document)
    sheets.apply(document, classes := Classes(document))
    formulas.to_tex(document)
    unread = frames.open_or_name(document, links, inner_page)
    hidden_prose = hidden.remove(document, classes)
    deferred.label_tabs(document, classes)
    codeblocks.mark_up(document, classes)
    presentation.spell_out(document, classes)
    layout = blocks.cut(_body(document), links)
    layout.hidden_prose, layout.frames = hidden_prose, unread
    return layout


def fragment_as_markdown(markup: str, url: str) -> str:
    """For HTML that is all content, such as a feed's entry."""
    if not markup:
        return ""
    document = tree(markup, None)
    layout = visible_blocks(document, links := Links(url, document.base_url(url)))
    blocks.write_menus(layout, [True] * len(layout.blocks), links)
    return joined(layout.blocks)


def _body(document: Document) -> Element:
    return document.select_one("body") or document.select_one("frameset") or Element("body")


def _has_words(layout: Layout) -> bool:
    return any(
        block.kind is not BlockKind.PICTURE and not block.landmarks & LANDMARKS[EMBEDDED]
        for block in layout.blocks
    )


def _first_heading(layout: Layout) -> str:
    return next((one_line(b.text) for b in layout.blocks if b.markdown.startswith("# ")), "")
