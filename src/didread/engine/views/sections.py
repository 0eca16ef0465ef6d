"""One stretch of a page: from an offset, or from where a URL's fragment leads."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qs, unquote

from didread.engine.views import entries
from didread.engine.views.excerpts import View
from didread.engine.views.matching import plain
from didread.engine.views.source import Source
from didread.text.markdown import without_link_targets
from didread.text.words import fold, one_line
from didread.values.results import quoted

_LEAST_SECTION = 200  # one that is shorter is only a label for what follows
_AROUND_A_PLACE = 3000
_NOT_IN_A_SLUG = re.compile(r"[\W_]+")
_LINE = re.compile(r"L([0-9]{1,7})(?:C[0-9]+)?(?:-L?[0-9C]+)?")


def window(source: Source, offset: int, limit: int, end: int | None = None) -> View:
    """From `offset` to `end`, or to a boundary within `limit`."""
    text = source.text
    if offset >= len(text):
        return View("", note=past_the_end(source))
    end = len(text) if end is None else end
    if end > offset + limit:
        end = boundary(text, offset, offset + limit)
        # Code that would be split goes whole into the next window.
        if "```" in text[offset:end] and (code := source.structure.code_at(end - 1)):
            end = code[0] if offset + limit // 4 < code[0] and end < code[1] else end
    page = source.page_at(offset) if offset else None
    note = f"It begins on page {page}." if page else ""
    return View(text[offset:end], ((offset, end),), note, window=(offset, end))


def past_the_end(source: Source) -> str:
    return f"The offset is past the end: the page has {len(source.text)} characters."


def boundary(text: str, start: int, limit: int) -> int:
    """The last end of a block before `limit`; failing that of a line, a sentence or a word."""
    floor = start + (limit - start) // 4
    for separator in ("\n\n", "\n", ". ", "。", " "):
        if (at := text.rfind(separator, floor, limit)) > start:
            return at + len(separator)
    return limit


def section(source: Source, fragment: str, limit: int) -> View:
    """The section, entry or page that the fragment names; else the start, which says so."""
    name, _, directives = fragment.partition(":~:")
    start = _quoted_in(source, directives)
    if start is None and name:
        start = _named(source, name)
    if start is None or start >= len(source.text):
        missing = (
            f"The fragment {quoted('#' + one_line(unquote(fragment), 60))} is missing from the"
            f" page's {'main ' * bool(source.page.whole_text and not source.is_whole)}text,"
            " so this is the start of the page."
        )
        return replace(window(source, 0, limit), note=missing)
    # A class has its methods, whose ids begin with its own.
    members = (at for id_, at in source.page.anchors.items() if id_.startswith(f"{unquote(name)}."))
    last = 0 if source.is_whole else source.placed(max(members, default=0))
    end = max(_end(source, at, limit) for at in {start, max(start, last)})
    return window(source, start, limit, end if start else None)


def _end(source: Source, start: int, limit: int) -> int:
    structure, text = source.structure, source.text
    block = start, structure.block_at(start, entries.LONGEST_BLOCK)[1]
    if structure.is_heading(start) and not source.page_at(start):
        end = entries.section_end(source, start)
        # A heading with nothing under it is only a label for what follows.
        return end if end > block[1] + 2 else len(text)
    if structure.is_term(block) and not source.page_at(start):
        return entries.entry_end(source, start, limit + 1)
    if page := source.page_at(start):
        after = source.page.anchors.get(f"page={page + 1}")
        end = len(text) if after is None else source.placed(after)
        return end if end > start + _LEAST_SECTION else len(text)
    reach = start + _AROUND_A_PLACE
    return len(text) if reach >= len(text) else boundary(text, start, reach)


def _named(source: Source, fragment: str) -> int | None:
    name, anchors = unquote(fragment), source.page.anchors
    # A PDF's fragment may go on with a zoom or a view. GitHub puts a prefix on its ids.
    pages = (f"page={n.lstrip('0')}" for n in parse_qs(name.lower()).get("page", ()))
    for spelling in (
        fragment,
        name,
        f"user-content-{name}",
        name.removeprefix("nameddest="),
        *pages,
    ):
        if spelling in anchors:
            return source.placed(anchors[spelling])
    if slug := _slug(name.removeprefix("nameddest=")):
        for heading in source.headings:
            if _slug(without_link_targets(heading.title[:400])) == slug:
                return heading.offset
        for spelling, offset in anchors.items():
            if spelling.lower() == name.lower():
                return source.placed(offset)
    if not source.page.title and (line := _LINE.fullmatch(name)):
        *before, last = source.text.split("\n", max(0, int(line[1]) - 1))
        return len(source.text) - len(last) if len(before) + 1 == int(line[1]) else None
    return 0 if name.lower() == "top" else None


def _slug(title: str) -> str:
    return _NOT_IN_A_SLUG.sub("", fold(title))


def _quoted_in(source: Source, directives: str) -> int | None:
    """The block with the words of `text=[prefix-,]start[,end][,-suffix]`."""
    for directive in directives.split("&")[:5]:
        if not directive.startswith("text="):
            continue
        parts = directive.removeprefix("text=").split(",")
        prefix = unquote(parts.pop(0)[:-1]) if parts[0].endswith("-") and parts[1:] else ""
        suffix = unquote(parts[1][1:]) if parts[1:] and parts[1].startswith("-") else ""
        quote = unquote(parts[0])
        for before, after in ((prefix, suffix), (prefix, ""), ("", suffix), ("", "")):
            found = plain(source.text).matches(f"{before} {quote} {after}")
            if match := next(found, None):
                at = max(match[0], match[1] - len(quote) - len(after) - 1)
                return entries.paragraph(source.structure, (at, match[1]))[0]
    return None
