"""Each place where some words stand, shown with the whole entry, row or paragraph."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

from didread.engine.views import entries, json_paths
from didread.engine.views.excerpts import Excerpt, View, fitting, joined, share
from didread.engine.views.matching import plain
from didread.engine.views.source import Source
from didread.engine.views.structure import Structure
from didread.text.markdown import without_link_targets
from didread.text.spans import Span
from didread.values.results import NOWHERE

_MOST_PLACES = 1000
_LONGEST_ENTRY = 6000
_SHORT_ENTRY = 900  # is shown whole even if the match is only in its description
_ROOM_FOR_MENTIONS = 700  # beside an entry on the very thing that was sought
_MOST_OTHER_WORDS = 3  # as in "class pathlib.Path" or "KeepAlive Directive"
_WORD = re.compile(r"[^\W\d][\w\\-]*+")
_REST_OF_A_NAME = re.compile(r"[^(=\[<\n]{0,200}")
_WORD_ENDS = re.compile(r"(?![\w-]|\\_)")
_BEFORE_A_NAME = re.compile(r"(?:[^(=\[<]*(?:[\s.,:/]|^))?[-*`\[\"'$@]*")


def find(source: Source, needle: str, limit: int, offset: int = 0) -> View:
    """Every place from `offset` on, and any outside the main text."""
    matches = plain(source.text).matches(needle, offset)
    on_it, places = ([], _in_json(source, matches)) if source.is_json else _placed(source, matches)
    outside = _outside(source.rest, plain(source.rest).matches(needle))
    if not (places or outside):
        if offset and any(plain(source.text).matches(needle)):
            return View("", note="The words to find stand only before that offset.")
        return View("", note=NOWHERE, sought=needle)
    shown = fitting(() if offset else on_it, limit)
    room = limit - sum(len(excerpt.written) + 2 for excerpt in shown)
    others = [place for place in places if not any(place.span == s.span for s in shown)] + outside
    if not shown:
        shown = fitting(others, limit)
    elif on_it[0] in shown:
        shown += (e for e in fitting(others, min(room, _ROOM_FOR_MENTIONS)) if e in others)
    total = len(places) + len(outside)
    note = f"This shows {share(len(shown), total, 'matching passage')}"
    note += " or more." if _MOST_PLACES in (len(places), len(outside)) else "."
    if (later := _first_not_shown(source, needle, offset, shown)) is not None:
        note += f" For the next ones, find again from offset {max(1, later)}."
    elif len(shown) < total:
        note += " The others are outside the main text: find with whole=true (--whole)."
    return joined(shown, note)


def _first_not_shown(source: Source, needle: str, offset: int, shown: list[Excerpt]) -> int | None:
    """It may be in a passage that was cut to fit."""
    matches = plain(source.text).matches(needle, offset)
    match = next(matches, None)
    for start, end in sorted(excerpt.span for excerpt in shown if excerpt.source):
        while match and start <= match[0] < end:
            match = next(matches, None)
    return match[0] if match else None


def _placed(source: Source, matches: Iterable[Span]) -> tuple[list[Excerpt], list[Excerpt]]:
    """The entries whose subject is what was sought, and all the places."""
    structure, text = source.structure, source.text
    on_it: list[Excerpt] = []
    places: list[Excerpt] = []
    block, last_header = (0, 0), None
    for match in matches:
        done = places[-1].span[1] if places else 0
        if match[1] <= done and (match[0] < block[1] or places[-1] in on_it[-1:]):
            continue
        block = structure.block_at(match[0], entries.LONGEST_BLOCK)
        heading = source.heading_at(match[0])
        about = heading.title if heading and heading.offset < block[0] else ""
        header, is_named = None, _is_named(text, block, match)
        # The page's own title names no part of it.
        is_title = text.startswith("# ", block[0]) and structure.is_first_heading(block[0])
        if is_named and structure.is_heading(block[0]) and not is_title:
            span = block[0], _own_section_end(source, block)
        elif is_named and structure.is_term(block):
            span = block[0], entries.entry_end(source, block[0], _LONGEST_ENTRY)
        elif match[1] <= done:
            continue
        else:
            is_named, (span, term) = False, _mention(source, block, match)
            about, header = term or about, entries.table_head(text, span[0])
        if header and header == last_header:  # rows of one table name its columns once
            about, header = "", None
        last_header = header or last_header
        if match[1] <= done:  # one of several terms above one description
            span = places.pop().span[0], span[1]
        else:
            span = max(span[0], min(done, match[0])), max(span[1], match[1])
        places.append(Excerpt(source, text, span, match[0], about, header))
        if is_named and span[1] > block[1] + 2:
            on_it.append(places[-1])
        if len(places) == _MOST_PLACES:
            break
    return on_it, places


def _is_named(text: str, block: Span, match: Span) -> bool:
    """Whether the match is most of what the block names, and no argument or value of it."""
    before = without_link_targets(text[block[0] : match[0]])
    is_near = len(before) < 80 and "\n" not in before
    if not (is_near and _BEFORE_A_NAME.fullmatch(before) and _WORD_ENDS.match(text, match[1])):
        return False
    after = _REST_OF_A_NAME.match(text, match[1], block[1])
    other_words = _WORD.findall(before + (after[0] if after else ""))
    return len(other_words) <= _MOST_OTHER_WORDS


def _own_section_end(source: Source, heading: Span) -> int:
    """With its subsections only if it is little without them."""
    start = heading[0]
    end = entries.section_end(source, start, with_subsections=False)
    if end - heading[1] < 100:
        end = entries.section_end(source, start)
    if end - start <= _LONGEST_ENTRY:
        return end
    return max(heading[1], source.text.rfind("\n", start, start + _LONGEST_ENTRY // 2))


def _mention(source: Source, block: Span, match: Span) -> tuple[Span, str]:
    """What to show of a match in running text, and the term that it stands under, if not shown."""
    structure, text = source.structure, source.text
    span = entries.paragraph(structure, match)
    if structure.is_heading(block[0]) or structure.is_term(block):
        following = next(structure.blocks(block[1], block[1] + _SHORT_ENTRY), block)
        fits = following[1] < block[1] + _SHORT_ENTRY and not structure.is_heading(following[0])
        return ((block[0], following[1]) if fits else span), ""
    if not (entry := entries.entry_around(source, block)):
        return span, ""
    if entry[1] - entry[0] <= _SHORT_ENTRY and not text.startswith("|", span[0]):
        return entry, ""
    return span, text[slice(*structure.block_at(entry[0], _SHORT_ENTRY))]


def _in_json(source: Source, matches: Iterator[Span]) -> list[Excerpt]:
    found = json_paths.holding(source.text, matches)
    return [
        Excerpt(source, source.text, span, focus, path)
        for path, span, focus in itertools.islice(found, _MOST_PLACES)
    ]


def _outside(rest: str, matches: Iterable[Span]) -> list[Excerpt]:
    structure: Structure | None = None
    places: list[Excerpt] = []
    for match in matches:
        if not places or match[1] > places[-1].span[1]:
            structure = structure or Structure(rest)
            places.append(Excerpt(None, rest, entries.paragraph(structure, match), match[0]))
            if len(places) == _MOST_PLACES:
                return places
    # A page often has its menu twice, for wide screens and for narrow ones.
    return list({place.written: place for place in places}.values())
