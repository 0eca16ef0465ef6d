"""A figure that a page does hold, but of something else.

"It took 12 minutes" is not borne out by a page that says "it took 17 minutes" and has a 12 in
another paragraph. The words on each side of a number tell which one a claim is about.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from didread.checking.evidence.numbers import Number, numbers_in
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.text import words

_LONGEST_CLAIM = 600  # characters; more than that follows no one passage
_REACH = 70
_TERMS_A_SIDE = 5
_LEAST_SHARE = 0.3  # of the claim's words around the figure, that the other number must have
_LEAST_LEAD = 2
_MOST_PLACES = 20  # a number that is commoner than this could be about anything

_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")


class _Setting(NamedTuple):
    """The terms around a number, nearest first."""

    before: list[str]
    after: list[str]

    @classmethod
    def of(cls, number: Number, text: str) -> _Setting:
        before = _SENTENCE_END.split(text[max(0, number.start - _REACH) : number.start])[-1]
        after = _SENTENCE_END.split(text[number.end : number.end + _REACH])[0]
        return cls(words.terms(before)[::-1][:_TERMS_A_SIDE], words.terms(after)[:_TERMS_A_SIDE])

    def nearest(self) -> _Setting:
        return _Setting(self.before[:1], self.after[:1])

    def shared(self, other: _Setting) -> set[str]:
        return {*self.before, *self.after} & {*other.before, *other.after}

    def neighbours_shared(self, other: _Setting) -> int:
        return sum(ours[:1] == theirs[:1] != [] for ours, theirs in zip(self, other, strict=True))

    def likeness(self, other: _Setting) -> int:
        return len(self.shared(other)) + self.neighbours_shared(other)


def is_mixed_up(number: Number, claim: str, page: Shown) -> bool:
    """Whether another number stands in the claim's own words, and this one nowhere does."""
    if len(claim) > _LONGEST_CLAIM:
        return False
    text = fold_in_place(claim)
    ours = _Setting.of(number, text)
    before = claim[max(0, number.start - _REACH // 2) : number.start]
    passage = fold_in_place(page.closest(f"{before} {claim[number.end :][:_REACH]}"))
    stated = {reading.value for each in numbers_in(text) for reading in each.readings}
    places, others = [], []
    for found in numbers_in(passage):
        if _rounds_to(found, number):
            places.append(_Setting.of(found, passage))
        elif _is_same_kind(found, number) and found.readings[0].value not in stated:
            others.append(_Setting.of(found, passage))
    other = max(filter(ours.neighbours_shared, others), key=ours.likeness, default=None)
    if not other or len(ours.shared(other)) < _LEAST_SHARE * len(ours.shared(ours)):
        return False
    elsewhere = page.numbers.places_of(number)
    if not (0 < len(places) + len(elsewhere) <= _MOST_PLACES):
        return False
    places += [_Setting.of(found, page.folded) for found in elsewhere]
    return all(
        ours.likeness(place) + _LEAST_LEAD <= ours.likeness(other)
        # In "Basic costs $10 a month, and Pro $25", one word is enough to tell them apart.
        and ours.shared(place) <= ours.shared(other)
        and ours.shared(place.nearest()) <= ours.shared(other.nearest())
        for place in places
    )


def _rounds_to(found: Number, number: Number) -> bool:
    return any(
        exact.step < rough.step and abs(exact.value - rough.value) < rough.step
        for exact in found.readings
        for rough in number.readings
        if not rough.is_year
    )


def _is_same_kind(found: Number, number: Number) -> bool:
    return (
        bool(found.readings)
        and found.unit == number.unit
        and found.readings[0].is_year == number.readings[0].is_year
    )
