"""What a page has and its text lacks, in words for the model."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import compress, takewhile
from typing import TypeVar

from didread.content.html.layout import Block, BlockKind, Layout
from didread.content.selection import Choice
from didread.values.codes import Code
from didread.values.results import Failure, Page

Found = TypeVar("Found", Page, Failure)

_MUCH = 1000  # characters
_MUCH_HIDDEN = 2000
_MOST_FRAMES = 50
_MOSTLY_HIDDEN = "Most of the page's prose is hidden and was left out. A script may reveal it."
_SOME_HIDDEN = "Paragraphs that the page hides from its readers were left out."
_UNFINISHED = "Part of the content is still a placeholder, which a script would fill in."

# An address stands in a note, outside the fence, only if it has no room for a sentence.
_PLAIN_ADDRESS = re.compile(r"https?://[\w.:/?=&%~+,-]{1,300}", re.ASCII)
_LONGEST_OWN_PART = 60  # beyond what it shares with the page's address
_MOST_OWN_WORDS = 6

_WAITING = re.compile(
    r"(?:^|\| |: )\W{0,3}(?:(?i:loading|fetching|please wait|wird geladen|lädt|chargement|cargando"
    r"|carregando|caricamento|загрузка|読み込み中|加载中)(?:[ ,]{1,2}\w{1,20}){0,4} ?"
    r"(?P<dots>\.\.\.|…)"
    r"|Loading|Please wait)[*_]{0,2}(?= \||$)"
)
_UNFILLED = re.compile(r"`[^`]*+`|(\{\{ ?[a-zA-Z_$][^{}=\n]{0,80}\}\})")
_OF_TEMPLATES = re.compile(
    r"placeholder|(?:the|a) variable(?! \w)|merge (?:tag|field)|(?:your|the) [\w-]{0,12} ?template"
)
_WIDGET = re.compile(r"like|comment|disqus|shar[ei]|advert|\bads?\b|related|more", re.IGNORECASE)
_LONGEST_WAIT = 80


def of_blocks(layout: Layout, choice: Choice) -> tuple[str, int]:
    """The note on the blocks that were left out, and how much prose is in them.

    Menus go unmentioned, unless so little was kept that they may have been the point.
    """
    shown = sum(len(block.text) for block in compress(layout.blocks, choice.kept))
    rest = [block for block, keep in zip(layout.blocks, choice.kept, strict=True) if not keep]
    missed, prose = sum(len(block.text) for block in rest), sum(block.prose for block in rest)
    much_prose = prose >= max(_MUCH, shown / 5)
    unseen = _SOME_HIDDEN if layout.hidden_prose >= max(_MUCH, shown / 2) else ""
    if not (much_prose or choice.may_lack_content) and missed < max(_MUCH, 4 * shown):
        return unseen, 0
    note = (
        f"This is the main content. About {max(100, round(missed, -2)):,} more characters, such as"
        f" {'paragraphs set apart from it' if choice.may_lack_content else 'comments'}, menus and"
        " side panels, were left out: ask with whole=true (--whole) for all the text."
    )
    return f"{note} {unseen}".rstrip(), prose


def with_unread_parts(
    result: Page | Failure, frames: list[str], next_page: str | None
) -> Page | Failure:
    """Name the next page and the frames. A code that is already there stays."""
    if isinstance(result, Failure):
        is_empty = result.code in (Code.EMPTY_PAGE, Code.NEEDS_JS)
        plain = [each for each in frames[:3] if is_empty and _is_plain(each, result.url)]
        return _noted(result, f"It has frames: {' '.join(plain)}") if plain else result
    if next_page:
        if _is_plain(next_page, result.url):
            result = _noted(result, f"The next page is {next_page} and was not read.")
        else:
            result = _noted(result, "The next page was not read; the text ends with its address.")
            last = f"\n\n[Next page]({next_page})"
            whole_text = result.whole_text and result.whole_text + last
            result = replace(result, text=result.text + last, whole_text=whole_text)
        result = replace(result, code=result.code or Code.MORE_PAGES)
    if any(f"]({address})" in result.text for address in frames[:_MOST_FRAMES]):
        result = _noted(result, 'Frames were not read: each is a link named "Embedded page".')
        result = replace(result, code=result.code or Code.UNREAD_PARTS)
    return result


def _noted(result: Found, note: str) -> Found:
    return replace(result, note=f"{note} {result.note}".rstrip())


def _is_plain(address: str, page_url: str) -> bool:
    shared = sum(takewhile(bool, map(str.__eq__, address, page_url)))
    own = address[shared:]
    is_brief = (
        len(own) <= _LONGEST_OWN_PART
        and len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", own)) <= _MOST_OWN_WORDS
    )
    return is_brief and _PLAIN_ADDRESS.fullmatch(address) is not None


def doubt(layout: Layout, choice: Choice, scripted: bool) -> str | None:
    """Why a browser might find more."""
    hidden = layout.hidden_prose
    if hidden > _MUCH_HIDDEN and hidden > 2 * sum(block.prose for block in layout.blocks):
        return _MOSTLY_HIDDEN
    return _UNFINISHED if _has_placeholder(layout.blocks, choice.kept, scripted) else None


def _has_placeholder(blocks: list[Block], kept: list[bool], scripted: bool) -> bool:
    """One among the content counts even if it was left out, as a word by itself often is."""
    unfilled = False
    for block in [each for each in blocks if _may_be_placeholder(each.text)]:
        at = block.start
        if block.kind in (BlockKind.CODE, BlockKind.MENU):
            continue
        may_wait = len(block.text) <= _LONGEST_WAIT or block.kind is BlockKind.TABLE
        if may_wait and (waiting := _WAITING.search(block.markdown)):
            # A manual may well have a section or a row that is called "Loading".
            is_plain = waiting["dots"] or (scripted and block.kind is BlockKind.PROSE)
            if is_plain and _is_among_content(blocks, kept, at):
                return True
        elif "{{" in block.text and _is_among_content(blocks, kept, at):
            is_explained = _OF_TEMPLATES.search(_UNFILLED.sub("", block.text))
            unfilled |= any(_UNFILLED.findall(block.markdown)) and not is_explained
    return unfilled and not _is_about_templates(blocks)


def _may_be_placeholder(text: str) -> bool:
    return "{{" in text or "…" in text or "..." in text or text.endswith(("Loading", "wait"))


def _is_among_content(blocks: list[Block], kept: list[bool], at: int) -> bool:
    block = blocks[at]
    words = block.text[:_LONGEST_WAIT] if block.text.startswith("Loading") else ""
    if _WIDGET.search(f"{block.names} {block.inline_names} {words}"):
        return False
    if kept[at] or at == 0:
        return kept[at]
    if not any(kept[max(0, at - 2) : at]):
        return False
    parents = {each.parent for each in blocks[max(0, at - 2) : at] if kept[each.start]}
    return any(kept[at + 1 : at + 3]) or block.parent in parents


def _is_about_templates(blocks: list[Block]) -> bool:
    return any("{{" in b.text and (b.kind is BlockKind.CODE or "`{{" in b.markdown) for b in blocks)
