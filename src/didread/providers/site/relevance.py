"""How well a link or a page fits a query. A set of the query's terms is a bit mask."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from didread.text import words

_MOST_TERMS = 16
_SNIPPET = 320
_SENTENCE = 60  # characters, at least
_DISTINCT = 5  # letters from which a stem counts inside a word too, as in "createindex.html"
_DOUBLED = re.compile(r"(?<=\w\w)([bdgmnpt])\1$")  # what "logging" leaves of "log"


class Query:
    def __init__(self, text: str) -> None:
        stems = words.terms(text) or words.fold(text).split()
        self.terms = list(dict.fromkeys(_DOUBLED.sub(r"\1", s) for s in stems))[:_MOST_TERMS]
        self._tests = [(1 << n, term, _as_a_word(term)) for n, term in enumerate(self.terms)]
        self.text = text

    def terms_in(self, folded: str) -> int:
        mask = 0
        for bit, term, pattern in self._tests:
            if term in folded and (pattern is None or pattern.search(folded)):
                mask |= bit
        return mask

    def words_outside(self, mask: int) -> list[str]:
        """The query's own words that have no term in this set."""
        own = ((word, self.terms_in(words.fold(word))) for word in self.text.split())
        return [word for word, terms in own if terms and not terms & mask]


def _as_a_word(term: str) -> re.Pattern[str] | None:
    if len(term) >= _DISTINCT or not term.isascii():
        return None
    literal = re.escape(term)
    ending = rf"{re.escape(term[-1])}?(?:s|es?|ed|ers?|ings?|y|ies|ied|ations?)?(?![a-z])"
    start = rf"{literal}(?<![a-z0-9]{literal})"
    return re.compile(start + (r"(?![0-9])" if term.isdigit() else ending))


class Weights:
    """The share of a query that a set of its terms stands for. A rare term counts for more."""

    def __init__(self, counts: Sequence[int], total: int, read: Sequence[int]) -> None:
        """Of `total` pages, `counts` were linked to by each term. `read` has each text's terms."""
        rarities = []
        for n, count in enumerate(counts):
            # The pages that were read were chosen for these terms, so they have less say.
            share = sum(mask >> n & 1 for mask in read) / (len(read) + 1)
            rarities.append(math.log((total + 2) / (count + 1)) * (1 - share / 2))
        self.each = [rarity / sum(rarities) for rarity in rarities]
        self._known: dict[int, float] = {}

    def __call__(self, mask: int) -> float:
        if mask not in self._known:
            self._known[mask] = sum(w for n, w in enumerate(self.each) if mask >> n & 1)
        return self._known[mask]


@dataclass
class Reading:
    """Where one page has the query's terms."""

    query: Query
    url: str
    title: str
    found: int = 0
    _headings: set[int] = field(default_factory=set)
    _passages: dict[int, str] = field(default_factory=dict)  # the best line with each set of terms
    _worths: dict[int, tuple[bool, int]] = field(default_factory=dict)
    _lines_with: dict[int, int] = field(default_factory=dict)
    _lines: int = 0
    _heading: int = 0
    _term: str = ""  # the line before, if it was short and fitted: what this one may define

    def __post_init__(self) -> None:
        self.found = self._in_title = self.query.terms_in(words.fold(self.title))

    def add(self, line: str) -> None:
        """The next line of the page's own text, as opposed to its menus."""
        self._lines += 1
        mask = self.query.terms_in(words.fold(line))
        if line.startswith("#"):
            self._heading = mask
            self._headings.add(mask)
        if mask:
            self.found |= mask
            self._lines_with[mask] = self._lines_with.get(mask, 0) + 1
        term, self._term = (
            self._term,
            line if mask and len(line) < _SENTENCE and line[0] != "#" else "",
        )
        if term and len(line) >= _SENTENCE and line[0] != "#":
            line, mask = f"{term} {line}", mask | self.query.terms_in(words.fold(term))
        together, worth = mask | self._heading, _worth(line, mask)
        if together and worth > self._worths.get(together, (False, -1)):
            self._passages[together], self._worths[together] = line, worth

    @property
    def heads_it_all(self) -> bool:
        every = len(self.query.terms)
        return any((mask | self._in_title).bit_count() == every for mask in (0, *self._headings))

    def is_a_hit(self, weigh: Weights) -> bool:
        most = 2 * self.found.bit_count() > len(self.query.terms)
        return most or weigh(self.found) >= 0.5

    def score(self, weigh: Weights) -> float:
        """From 0 to 1: its title, its best heading and passage, and how much it says."""
        usual = 2 + self._lines / 100
        counts = (
            sum(lines for mask, lines in self._lines_with.items() if mask >> n & 1)
            for n in range(len(weigh.each))
        )
        said = sum(w * count / (count + usual) for w, count in zip(weigh.each, counts, strict=True))
        heading = max(map(weigh, self._headings), default=0)
        passage = max(map(weigh, self._passages), default=0)
        return (weigh(self._in_title) + heading + passage + said) / 4

    def snippet(self, weigh: Weights) -> str:
        def merit(mask: int) -> tuple[float, int]:
            return weigh(mask), len(self._passages[mask])

        if not self._passages:
            return ""
        line = self._passages[max(self._passages, key=merit)].lstrip("#>-* ")
        starts = range(0, max(1, min(len(line), 100_000) - _SNIPPET // 2), _SNIPPET // 2)
        start = max(starts, key=lambda n: self._merit_of(line[n : n + _SNIPPET - 40], weigh))
        if start:  # at a word
            start = line.rfind(" ", start - 30, start) + 1 or start
        return "…" * bool(start) + words.one_line(line[start : start + 2 * _SNIPPET], _SNIPPET)

    def _merit_of(self, text: str, weigh: Weights) -> float:
        return weigh(self.query.terms_in(words.fold(text)))


def _worth(line: str, own_terms: int) -> tuple[bool, int]:
    """As a snippet: a sentence beats a heading or a word of code."""
    return len(line) >= _SENTENCE and not line.startswith("#"), own_terms.bit_count()
