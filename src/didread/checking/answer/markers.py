"""Markers such as [1], and the list of sources that gives them their addresses."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from didread.checking.answer.layout import (
    BLANK,
    CODE,
    LINK,
    AnswerBlock,
    Shape,
    Span,
    is_within,
    masked,
)
from didread.checking.answer.links import Form, Link
from didread.checking.wording import Wording, as_words

_LONGEST_RANGE = 50

_NUMBERS = r"\d{1,3}(?: ?[-–—,，、;] ?\^?\d{1,3}){0,30}+"
_MARKER = re.compile(
    rf"(?:\\?\[){{1,2}}\0*+(?:(?:\^|(?i:sources?|refs?\.?|cite|citation|web):? ?)?"
    rf"(?P<numbers>{_NUMBERS})(?:, pp?\. ?[\d–-]+)?|(?P<name>\^?[^\[\]\n\0]{{1,80}}+))"
    r"(?:\\?\]\0*+){1,2}"
    rf"|[【［〔](?P<wide>{_NUMBERS})(?:[:†][^】\n]{{0,60}})?[】］〕]"
    rf"|(?<![^\n])(?:Source|Reference) (?P<worded>\d{{1,3}})(?=:)"
)
_ROW_NUMBER = re.compile(r" *\[?(\d{1,3})\]? *\|")
_AUTHOR_AND_YEAR = re.compile(
    r"\b(?P<author>[A-Z][^\W\d]{1,30}+)(?: et al\.?| (?:and|&) [A-Z]\w{1,30})?(?:, | \(| )"
    r"(?P<year>(?:19|20)\d\d)[a-z]?(?=[);])"
)
_ENTRY_AUTHOR = re.compile(r"\W*([A-Z][^\W\d]+)\b.{0,200}?\b((?:19|20)\d\d)\b")
_IDENTIFIER = re.compile(rf"(?:[A-Za-z_][\w.]*|{CODE}\0*)$", re.ASCII)
_ENDS_A_CLAUSE = re.compile(rf"(?:\\?\[\w{{1,9}}\\?\]){{0,30}}[ \0]*(?:$|[\n.,;:!?|)。，；{LINK}])")


@dataclass
class Markers:
    prose: str  # with the markers masked
    links: list[Link] = field(default_factory=list)
    unlisted: dict[str, Span] = field(default_factory=dict)  # where each is first used
    entries: list[Span] = field(default_factory=list)


def find_markers(
    prose: str, blocks: list[AnswerBlock], links: list[Link], quoted: list[Span], wording: Wording
) -> Markers:
    """Also notes on each block whether it lists sources."""
    _note_source_lists(prose, blocks, wording)
    matches = {b: list(_MARKER.finditer(prose, b.start, b.end)) for b in blocks}
    listing = _Listing(prose, links)
    uses = [use for block in blocks for use in listing.take_entries(block, matches[block])]
    listing.take_numbered(blocks, {name for use in uses for name in _names(use)})
    found = Markers(prose, entries=listing.entries)
    masks = [(*label, "") for label in listing.labels]
    for use in uses:
        names = _names(use)
        listed = [name for name in names if name in listing]
        if not names or not _is_marker(use, len(listed) == len(names), bool(listing), wording):
            continue
        if not listed and is_within(use.start(), quoted):
            continue  # the source's own footnote
        start, end = use.span()
        addresses = [url for name in listed for url in listing.addresses(name, start)]
        found.links += [Link(url, Form.MARKER, start, end, start) for url in addresses or [""]]
        masks.append((start, end, LINK))
        for name in names:
            if name not in listing:
                found.unlisted.setdefault(name, (start, end))
    for link in listing.authors_and_years(blocks):
        found.links.append(link)
        masks.append((link.mark, link.end, LINK))
    found.prose = masked(prose, masks)
    return found


def _note_source_lists(prose: str, blocks: list[AnswerBlock], wording: Wording) -> None:
    under_heading = False
    for block in blocks:
        text = prose[block.start : block.end]
        title, _, rest = text.partition("\n")
        if len(title) < 80 and LINK not in title and wording.says("sources", as_words(title)):
            under_heading = True
            block.lists_sources = bool(rest)
        elif under_heading:
            is_entry = block.shape in (Shape.ITEM, Shape.ROW) or LINK in text
            block.lists_sources = under_heading = is_entry and block.shape is not Shape.HEADING


class _Listing:
    """The entries of an answer's lists of sources, by the name that a marker would use."""

    def __init__(self, prose: str, links: list[Link]) -> None:
        self.entries: list[Span] = []
        self.labels: list[Span] = []
        self._prose = prose
        self._links = [link for link in links if link.form is not Form.IN_CODE]
        self._marks = [link.mark for link in self._links]
        self._by_name: dict[str, list[Span]] = defaultdict(list)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def take_entries(self, block: AnswerBlock, matches: list[re.Match[str]]) -> list[re.Match[str]]:
        """Take the markers that open an entry, and return those that cite."""
        labels: list[re.Match[str]] = []
        uses: list[re.Match[str]] = []
        for match in matches:
            is_label = self._opens_entry(match, block, follows_entry=bool(labels))
            (labels if is_label else uses).append(match)
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            self.labels.append(label.span())
            entry = label.start(), following.start() if following else block.end
            for name in _names(label):
                self._add(name, entry)
        return uses

    def _opens_entry(self, match: re.Match[str], block: AnswerBlock, follows_entry: bool) -> bool:
        before = self._prose[max(block.start, match.start() - 40) : match.start()]
        after = self._prose[match.end() : min(block.end, match.end() + 300)]
        if match["worded"]:
            return True
        if match["name"] and not after.startswith(":"):
            return False
        if match["name"] and not match["name"].startswith("^"):
            return not before and after[1:].lstrip().startswith(LINK)
        if not before.strip(f" *_{BLANK}"):
            return bool(after.strip(f" .{BLANK}")) and not re.match(r"[\[【]\d{1,3}[\]】]", after)
        follows_colon = before.rstrip(" *_").endswith((":", "：")) and len(before) < 40
        has_address = LINK in after.partition("[")[0]
        starts_with_address = after.lstrip(" :").startswith(LINK) and before[-1] in " ("
        return has_address and (follows_entry or follows_colon or starts_with_address)

    def take_numbered(self, blocks: list[AnswerBlock], used: set[str]) -> None:
        """Numbered items and rows are entries too, unless they are the steps of a recipe."""
        wanted = used - self._by_name.keys()
        numbered = [(self._number(block), block) for block in blocks]
        listed = {number for number, block in numbered if block.lists_sources}
        for number, block in numbered:
            span = block.start, block.end
            may_be_entry = number in wanted and number not in listed and self._links_in(span)
            if number and (block.lists_sources or may_be_entry):
                self._add(number, span)
        for link in self._links:  # [1](https://…) gives a later [1] its address
            if link.label in wanted and link.label not in self:
                self._by_name[link.label].append((link.start, link.end))

    def _number(self, block: AnswerBlock) -> str:
        cell = block.shape is Shape.ROW and _ROW_NUMBER.match(self._prose, block.start)
        return cell[1] if cell else block.number

    def _add(self, name: str, entry: Span) -> None:
        self._by_name[name].append(entry)
        self.entries.append(entry)

    def _links_in(self, span: Span) -> list[Link]:
        return self._links[bisect_left(self._marks, span[0]) : bisect_left(self._marks, span[1])]

    def addresses(self, name: str, place: int) -> list[str]:
        """Sections may each have a list, so the next entry of that name is the one meant."""
        entries = self._by_name[name]
        links = self._links_in(entries[min(bisect_left(entries, (place,)), len(entries) - 1)])
        written_out = [link for link in links if link.form in (Form.LINKED, Form.BARE)]
        # Beside a page's address, a bare site is only the name of its publisher.
        pages = [link for link in written_out if link.url.rstrip("/").count("/") > 2]
        return [link.url for link in (pages or written_out or links)[:3]]

    def authors_and_years(self, blocks: list[AnswerBlock]) -> Iterator[Link]:
        works = {}
        for block in blocks:
            entry = block.lists_sources and _ENTRY_AUTHOR.match(self._prose, block.start, block.end)
            if entry and (links := self._links_in((block.start, block.end))):
                works[entry.groups()] = links[-1].url
        for block in blocks:
            if works and not block.lists_sources:
                for use in _AUTHOR_AND_YEAR.finditer(self._prose, block.start, block.end):
                    if url := works.get(use.groups()):
                        yield Link(url, Form.MARKER, *use.span(), mark=use.start("year"))


def _names(marker: re.Match[str]) -> list[str]:
    if marker["name"]:
        return [marker["name"].lower().removeprefix("^")]
    names: list[str] = []
    numbers = marker["numbers"] or marker["wide"] or marker["worded"]
    for first, last in re.findall(r"(\d+)(?: ?[-–—] ?(\d+))?", numbers):
        if not 0 <= int(last or first) - int(first) <= _LONGEST_RANGE:
            return []
        names += map(str, range(int(first), int(last or first) + 1))
    return names


def _is_marker(use: re.Match[str], is_listed: bool, has_list: bool, wording: Wording) -> bool:
    """Tell a marker from an index, an interval, an array or words in brackets."""
    if use["name"]:
        return is_listed or re.fullmatch(r"\^[\w-]+", use["name"]) is not None
    if is_listed or "^" in use[0] or "cit" in use[0].lower():
        return True
    numbers = [int(number) for number in _names(use)]
    if 0 in numbers or numbers != sorted(set(numbers)):
        return False
    before = use.string[max(0, use.start() - 40) : use.start()]
    ends_clause = _ENDS_A_CLAUSE.match(use.string, use.end()) is not None
    if glued := _IDENTIFIER.search(re.sub(r"(?:\[\w+\])+$", "", before)):
        is_word = re.fullmatch(r"[A-Za-z][a-z]{2,}|[A-Z]{2,}s?|\w+\.", glued[0]) is not None
        is_variable = wording.says("variable", glued[0].lower())
        return is_word and not is_variable and (ends_clause or has_list or glued[0][-1] == ".")
    cues = ["before_value", *(["before_values"] if len(numbers) > 1 or not has_list else [])]
    if any(wording.says(cue, as_words(before)) for cue in cues):
        return False
    if len(numbers) > 1 or before[-1:].isdigit():
        return (ends_clause or has_list) and numbers[-1] - numbers[0] < 20
    return True
