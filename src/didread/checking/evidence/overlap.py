"""How much of a claim a text holds, and where."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import accumulate, pairwise
from math import fsum
from typing import NamedTuple

from didread.checking.evidence.terms import term_lines, terms_in, weights_of

_MOST_PLACES = 40  # a term that is in more passages than this does not say where a claim is from
_MOST_SEARCHES = 150
_CANDIDATES = 6
_CHOSEN = 3
_ABOVE, _BELOW = 0.8, 0.55  # for each passage between: a heading or a label comes first
_FROM_THE_PROMPT = 0.3  # an answer repeats the question's words, whatever it read


class Wanted:
    """A claim's terms, each with its weight."""

    def __init__(self, claim: str, prompt: Container[str] = ()) -> None:
        self.terms = terms_in(claim)
        self.weights = {
            term: weight * _FROM_THE_PROMPT if term in prompt else weight
            for term, weight in weights_of(self.terms).items()
        }
        self.total = sum(self.weights.values())

    def weight_in(self, *held: Container[str]) -> float:
        found = {term for each in held for term in self.weights if term in each}
        return fsum(map(self.weights.__getitem__, found))


class Overlap(NamedTuple):
    """The shares of a claim's weight that ever smaller parts of a text hold."""

    whole: float = 0.0
    chosen: float = 0.0  # the three passages that together hold most
    window: float = 0.0  # three passages running
    best: float = 0.0  # one passage
    pairs: float = 0.0  # of its neighbouring terms, those that are neighbours there too
    near: frozenset[str] = frozenset()  # its terms that are in or beside the closest passages


class Index:
    """One text's passages, by the terms in them."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._text = term_lines(passages)
        self._lines = self._text.split("\n")
        self.vocabulary = set(self._text.split())
        self._places: dict[str, list[int]] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def terms(self, first: int, last: int | None = None) -> list[str]:
        """Of one passage, or of several running."""
        return "".join(self._lines[max(0, first) : (last or first) + 1]).split()

    def has_run(self, terms: list[str]) -> bool:
        return f" {' '.join(terms)} " in self._text

    def _places_of(self, term: str) -> list[int]:
        """Few terms are asked of most pages, and a search for each is quicker than listing all."""
        if term not in self._places and len(self._places) == _MOST_SEARCHES:
            self._places = defaultdict(list)
            for number, line in enumerate(self._lines):
                for each in set(line.split()):
                    self._places[each].append(number)
        if term not in self._places:
            before = self._text.split(f" {term} ", _MOST_PLACES)[:-1]
            numbers = accumulate(part.count("\n") for part in before)
            self._places[term] = list(dict.fromkeys(numbers))
        return self._places[term][:_MOST_PLACES]

    def ranked(self, wanted: Wanted, most: int = _CANDIDATES) -> list[int]:
        """The passages that share the most with a claim. What few of them have counts more."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in wanted.weights.items():
            if term in self.vocabulary:
                places = self._places_of(term)
                share = weight / len(places) ** 0.25
                for number in places:
                    scores[number] += share
        return sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:most]

    def closeness(self, wanted: Wanted, number: int) -> float:
        """The share of a claim's weight at a passage. What stands some way off counts less."""
        total = 0.0
        for term, weight in wanted.weights.items():
            if term in self.vocabulary:
                places = self._places_of(term)
                at = bisect_right(places, number)
                above = _ABOVE ** (number - places[at - 1]) if at else 0
                below = _BELOW ** (places[at] - number) if at < len(places) else 0
                total += weight * max(above, below)
        return total / wanted.total

    def overlap(self, wanted: Wanted) -> Overlap:
        if not (ranked := self.ranked(wanted)):
            return Overlap()
        weights, terms = wanted.weights, set(wanted.weights)

        def share(held: Iterable[str]) -> float:
            return fsum(map(weights.__getitem__, held)) / wanted.total

        held = [terms.intersection(self._lines[number].split()) for number in ranked]
        chosen = max(held, key=share)
        best = share(chosen)
        for _ in range(_CHOSEN - 1):
            chosen = chosen | max((each - chosen for each in held), key=share)
        windows = [terms.intersection(self.terms(n - 1, n + 1)) for n in ranked[:_CHOSEN]]
        pairs, close = set(pairwise(wanted.terms)), "\n".join(self._lines[n] for n in ranked)
        return Overlap(
            whole=share(terms & self.vocabulary),
            chosen=share(chosen),
            window=max(map(share, windows)),
            best=best,
            pairs=sum(f" {a} {b} " in close for a, b in pairs) / max(1, len(pairs)),
            near=frozenset(chosen.union(*windows)),
        )
