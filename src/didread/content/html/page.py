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
    hidden,
    metadata,
    presentation,
)
from didread.content.html.layout import Layout, joined
from didread.content.html.links import Links
from didread.content.parsed import Parsed
from didread.content.selection import main_blocks
from didread.text.words import one_line
from didread.values.results import Page

_MUCH = 1000  # characters
_MUCH_HIDDEN = 2000
_MOSTLY_HIDDEN = "Most of the page's prose is hidden and was left out. A script may reveal it."


def read(body: Body) -> Parsed:
    url = body.url
    document = tree(body.content, body.charset)
    evidence = walls.inspect(document, body.content, url)
    declared = metadata.read(document)
    layout = visible_blocks(document, url)
    kept = main_blocks(layout, declared, url)
    page = Page(
        url=url,
        requested_url=body.requested_url,
        title=declared.title or _first_heading(layout),
        author=declared.author,
        date=declared.date,
        language=declared.language,
        text=joined(compress(layout.blocks, kept)),
        whole_text="" if all(kept) else joined(layout.blocks),
        note=_note(layout, kept),
    )
    parsed = walls.judge(page, evidence)
    if isinstance(result := parsed.result, Page) and _is_mostly_hidden(layout):
        doubted = replace(result, doubt=result.doubt or _MOSTLY_HIDDEN)
        return replace(parsed, result=doubted, may_need_js=evidence.scripted)
    return parsed


def read_xhtml(body: Body) -> Parsed:
    return read(replace(body, content=as_html(decode(body.content, body.charset))))


def _is_mostly_hidden(layout: Layout) -> bool:
    """Some pages keep their content out of sight until a script shows it."""
    hidden_prose = layout.hidden_prose
    return hidden_prose > _MUCH_HIDDEN and hidden_prose > 2 * sum(b.prose for b in layout.blocks)


def tree(body: bytes | str, encoding: str | None) -> Document:
    try:
        return turbohtml.parse(
            body,
            encoding=encoding,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,  # left as templates, where a walk can find them
        )
    except LookupError:
        return tree(body, None)


def visible_blocks(document: Document, url: str) -> Layout:
    """All that a person could see on the page. This uses the tree up."""
    deferred.open_shadow_trees(document)
    deferred.place_streamed(document)
    formulas.to_tex(document)
    hidden_prose = hidden.remove(document)
    tab_sets = deferred.label_tabs(document)
    codeblocks.mark_up(document)
    presentation.spell_out(document)
    body = document.select_one("body") or Element("body")
    layout = blocks.cut(body, Links(url, document.base_url(url)))
    layout.locate_tabs(tab_sets)
    layout.hidden_prose = hidden_prose
    return layout


def fragment_as_markdown(markup: str, url: str) -> str:
    """For HTML that is all content, such as a feed's entry."""
    return joined(visible_blocks(tree(markup, None), url).blocks) if markup else ""


def _first_heading(layout: Layout) -> str:
    return next((one_line(b.text) for b in layout.blocks if b.markdown.startswith("# ")), "")


def _note(layout: Layout, kept: list[bool]) -> str:
    """Menus go unmentioned, unless so little was kept that they may have been the point."""
    shown = sum(len(block.text) for block in compress(layout.blocks, kept))
    rest = [block for block, keep in zip(layout.blocks, kept, strict=True) if not keep]
    missed = sum(len(block.text) for block in rest)
    much_prose = sum(block.prose for block in rest) >= max(_MUCH, shown / 5)
    if not much_prose and missed < max(_MUCH, 4 * shown):
        return ""
    return (
        f"This is the main content. About {round(missed, -2):,} more characters, such as menus,"
        " comments and side panels, were left out: ask with whole=true (--whole) for all the text."
    )
