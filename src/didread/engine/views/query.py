"""The passages that best match a question, by BM25, in all of a page's visible text."""

from __future__ import annotations

import bisect
import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from didread.engine.views import entries
from didread.engine.views.excerpts import Excerpt, View, fitting, joined
from didread.engine.views.matching import Plain, plain
from didread.engine.views.sections import boundary
from didread.engine.views.source import Source
from didread.engine.views.structure import Structure
from didread.text import words
from didread.text.spans import Span
from didread.values.results import NOTHING_ON, NOTHING_ON_THE_QUERY

_PASSAGE = 800
_SHORTEST_PASSAGE = 60
_MOST_PASSAGES = 8
_USUAL_SIZE = 3500  # more passages than this seldom add the answer
_MOST_TERMS = 40
_CLOSE = 0.6  # of the best score
_TITLE_WEIGHT = 2  # a word of its heading or term counts as so many in the passage
_OUTSIDE_WEIGHT = 0.5  # a menu repeats the words of the text


@dataclass(frozen=True, slots=True)
class _Passage:
    span: Span
    title: Span | None  # the heading or term that it begins with or goes on from


class _Index:
    """A text's passages, and where each is in its plain form."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = plain(text)
        self.passages = list(_passages(Structure(text)))
        self._starts = [passage.span[0] for passage in self.passages]

    def counts(self, term: str, *, anywhere: bool) -> Counter[int]:
        """How often each passage has the term, its title included."""
        counts: Counter[int] = Counter()
        text, at = self.plain.text, 0
        pattern = re.compile(re.escape(term)) if anywhere else _as_a_word(term)
        while found := pattern.search(text, at):
            origin, at = self.plain.origin(found.start()), found.end()
            number = max(0, bisect.bisect_right(self._starts, origin) - 1)
            title = self.passages[number].title
            counts[number] += 1
            if title and origin < title[1] and counts[number] <= _TITLE_WEIGHT:
                counts[number] += _TITLE_WEIGHT
                for later in range(number + 1, min(number + 8, len(self.passages))):
                    counts[later] += self.passages[later].title == title
            if counts[number] > 8:  # more adds next to nothing, so a flood of them costs little
                at = max(at, self.plain.place_of(self.passages[number].span[1]))
        return +counts


_index = lru_cache(maxsize=4)(_Index)


def passages(source: Source, query: str, limit: int) -> View:
    indexes = [_index(text) for text in (source.text, source.rest)]
    typed = Plain(query).text
    terms = list(dict.fromkeys(words.terms(typed) or typed.split()))[:_MOST_TERMS]
    total = sum(len(index.passages) for index in indexes)
    scores: dict[tuple[int, int], float] = {}
    for term in terms:
        counts = [index.counts(term, anywhere=False) for index in indexes]
        if not any(counts):  # it may be part of a compound or of an identifier
            counts = [index.counts(term, anywhere=True) for index in indexes]
        holders = sum(map(len, counts))
        rarity = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
        for side, index in enumerate(indexes):
            weight = rarity * (_OUTSIDE_WEIGHT if side and counts[0] else 1)
            for number, n in counts[side].items():
                start, end = index.passages[number].span
                gain = weight * n / (n + 0.6 + 0.6 * (end - start) / _PASSAGE)
                scores[side, number] = scores.get((side, number), 0) + gain
    if not scores:
        return View("", note=NOTHING_ON_THE_QUERY, sought=query)
    best = heapq.nlargest(_MOST_PASSAGES, scores, key=scores.__getitem__)
    close = [key for key in best if scores[key] >= scores[best[0]] * _CLOSE]
    excerpts = [_excerpt(source, indexes[side], n, terms, side) for side, n in close]
    shown = _adjoined(fitting(excerpts, min(limit, _USUAL_SIZE)))
    note = f"This shows the {words.count(len(shown), 'passage')} closest to the query."
    if absent := _absent(query, indexes):
        note += f" {NOTHING_ON}{words.one_line(', '.join(absent))}."
    return joined(shown, note, " ".join(absent))


def _adjoined(excerpts: list[Excerpt]) -> list[Excerpt]:
    """Passages that follow each other on one page need one label."""
    runs: list[Excerpt] = []
    for excerpt in sorted(excerpts, key=lambda each: (each.source is None, each.span)):
        last, source, start = runs[-1] if runs else None, excerpt.source, excerpt.span[0]
        follows = last and last.source is source and start - last.span[1] <= 2
        if (
            last
            and follows
            and (not source or source.page_at(start) == source.page_at(last.span[0]))
        ):
            runs[-1] = replace(last, span=(last.span[0], excerpt.span[1]))
        else:
            runs.append(excerpt)
    return runs


def _excerpt(source: Source, index: _Index, number: int, terms: list[str], side: int) -> Excerpt:
    passage, text = index.passages[number], index.text
    start, end = passage.span
    stretch = index.plain.place_of(start), index.plain.place_of(end)
    found = [at for term in terms if (at := index.plain.text.find(term, *stretch)) >= 0]
    focus = index.plain.origin(sorted(found)[len(found) // 2]) if found else start
    if side:
        return Excerpt(None, text, passage.span, focus)
    heading = source.heading_at(start)
    about = heading.title if heading and heading.offset < start else ""
    if passage.title and passage.title[0] < start and text[passage.title[0]] != "#":
        about = text[slice(*passage.title)]
    return Excerpt(source, text, passage.span, focus, about, entries.table_head(text, start))


def _absent(query: str, indexes: list[_Index]) -> list[str]:
    """The words of which not even a part of a longer word is there."""
    return [
        word
        for word in dict.fromkeys(words.words_in(query)[:20])
        if (terms := words.terms(Plain(word).text))
        and not any(term in index.plain.text for term in terms for index in indexes)
    ]


def _as_a_word(term: str) -> re.Pattern[str]:
    if words.is_unspaced(term[0]):
        return re.compile(re.escape(term))
    # The look-behind comes last, so that the engine can skip ahead to the literal.
    starts_a_word = rf"{re.escape(term)}(?<![^\W_{words.UNSPACED}].{{{len(term)}}})"
    return re.compile(starts_a_word + (r"(?![0-9])" if term.isdigit() else r"[a-z]{0,7}(?![a-z])"))


def _passages(structure: Structure) -> Iterator[_Passage]:
    """Runs of blocks of about a paragraph's length. A heading or a term begins a new one."""
    text = structure.text
    start = end = 0
    title: Span | None = None
    has_body = False
    for block in structure.blocks(0, len(text)):
        is_title = structure.is_heading(block[0]) or structure.is_term(block)
        is_full = block[1] - start > _PASSAGE and not text.endswith(":", start, end)
        is_over = (is_title or is_full) and end - start >= _SHORTEST_PASSAGE
        if (has_body and is_over) or end - start > 2 * _PASSAGE:
            yield _Passage((start, end), title)
            start, has_body = block[0], False
        if is_title and not has_body:
            title = (start if title and title[0] >= start else block[0]), block[1]
        has_body |= not is_title
        end = block[1]
        while end - start > 2 * _PASSAGE:
            cut = boundary(text, max(start, block[0]), max(start, block[0]) + _PASSAGE)
            if cut >= end:
                break
            yield _Passage((start, cut), title)
            start = cut
    if end > start:
        yield _Passage((start, end), title)
