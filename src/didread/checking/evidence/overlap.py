"""How much of a claim a text holds, and where."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from didread.checking.evidence.terms import terms_in, weights_of

_MOST_PLACES = 40  # a term that is in more passages than this does not say where a claim is from
_CANDIDATES = 8
_CHOSEN = 3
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
        return sum(w for term, w in self.weights.items() if any(term in each for each in held))


class Overlap(NamedTuple):
    """The shares of a claim's weight that ever smaller parts of a text hold."""

    whole: float = 0.0
    chosen: float = 0.0  # the three passages that together hold most
    window: float = 0.0  # three passages running
    best: float = 0.0  # one passage
    pairs: float = 0.0  # of its neighbouring terms, those that are neighbours there too


class Index:
    """One text's passages, by the terms in them."""

    def __init__(self, passages: Iterable[str]) -> None:
        self.passages = list(map(terms_in, passages))
        self._places: dict[str, list[int]] = defaultdict(list)
        for number, passage in enumerate(self.passages):
            for term in set(passage):
                self._places[term].append(number)

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return {pair for passage in self.passages for pair in pairwise(passage)}

    def ranked(self, wanted: Wanted, most: int = _CANDIDATES) -> list[int]:
        """The passages that share the most with a claim. What few of them have counts more."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in wanted.weights.items():
            if places := self._places.get(term):
                share = weight / len(places) ** 0.25
                for number in places[:_MOST_PLACES]:
                    scores[number] += share
        return nlargest(most, sorted(scores), key=scores.__getitem__)

    def overlap(self, wanted: Wanted) -> Overlap:
        if not (ranked := self.ranked(wanted)):
            return Overlap()
        weights, terms = wanted.weights, set(wanted.weights)

        def share(held: Iterable[str]) -> float:
            return sum(map(weights.__getitem__, held)) / wanted.total

        held = [terms.intersection(self.passages[number]) for number in ranked]
        chosen: set[str] = set()
        for _ in range(_CHOSEN):
            chosen |= max((each - chosen for each in held), key=share)
        windows = (self.passages[max(0, number - 1) : number + 2] for number in ranked[:_CHOSEN])
        pairs = set(pairwise(wanted.terms))
        return Overlap(
            whole=share(filter(self._places.__contains__, terms)),
            chosen=share(chosen),
            window=max(share(terms & set().union(*window)) for window in windows),
            best=max(map(share, held)),
            pairs=len(pairs & self._pairs) / max(1, len(pairs)),
        )
