"""A figure that a page does hold, but of something else.

"It took 12 minutes" is not borne out by a page that says "it took 17 minutes" and has a 12 in
another paragraph. The words on each side of a number tell which one a claim is about.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from didread.checking.evidence.numbers import Number, numbers_in, spelled_numbers_in
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.checking.evidence.terms import terms_in
from didread.text import words

_LONGEST_CLAIM = 600  # characters; more than that follows no one passage
_REACH = 70
_TERMS_A_SIDE = 5
_LEAST_SHARE = 0.2  # of the claim's words around the figure, that the other number must have
_LEAST_LEAD = 2
_WIDE_REACH = 300
_LEAST_WEIGHT = 1.2  # of the claim's words, that a passage must hold to be the one it follows
_LEAST_HELD = 0.4
_STRAY_WEIGHT = 0.1  # one common word
_MOST_PLACES = 40  # a number that is commoner than this could be about anything

_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")

_Place = tuple[Number, str]  # and the text that it stands in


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

    def is_outdone(self, places: Iterable[_Setting], other: _Setting) -> bool:
        """Whether another number's setting is more like this one than any of its own places."""
        return len(self.shared(other)) >= _LEAST_SHARE * len(self.shared(self)) and all(
            self.likeness(place) + _LEAST_LEAD <= self.likeness(other)
            # In "Basic costs $10 a month, and Pro $25", one word is enough to tell them apart.
            and self.shared(place) <= self.shared(other)
            and self.shared(place.nearest()) <= self.shared(other.nearest())
            for place in places
        )


def is_mixed_up(number: Number, claim: str, page: Shown) -> bool:
    """Whether another number stands in the claim's own words, and this one nowhere does."""
    if len(claim) > _LONGEST_CLAIM:
        return False
    text = fold_in_place(claim)
    before = claim[max(0, number.start - _REACH // 2) : number.start]
    around = f"{before} {claim[number.end :][:_REACH]}"
    passage = fold_in_place(page.closest(around))
    stated = {reading.value for each in _all_numbers(text) for reading in each.readings}
    places, others = [], []
    for found in _all_numbers(passage):
        if _rounds_to(found, number):
            places.append((found, passage))
        elif _is_same_kind(found, number) and found.readings[0].value not in stated:
            others.append(_Setting.of(found, passage))
    if not others:
        return False
    places += [(found, page.folded) for found in page.numbers.places_of(number)]
    if len(places) > _MOST_PLACES or (not places and number.digits[0].isdigit()):
        return False  # with no place, it was converted or rounded from another
    # "12 miles" says nothing of 12 minutes.
    places = [(n, at) for n, at in places if not (n.unit and number.unit) or n.unit == number.unit]
    ours = _Setting.of(number, text)
    other = max(filter(ours.neighbours_shared, others), key=ours.likeness, default=None)
    if other and ours.is_outdone((_Setting.of(*place) for place in places), other):
        return True
    is_of_one_thing = number.unit or any(ours.after[:1] == o.after[:1] != [] for o in others)
    return bool(is_of_one_thing) and _stands_apart(Wanted(around), passage, places)


def _stands_apart(claim: Wanted, passage: str, places: list[_Place]) -> bool:
    """In a paraphrase or a table the nearest words differ, but the passage is still plain."""
    held = set(terms_in(passage))
    weight = claim.weight_in(held)
    if weight < max(_LEAST_WEIGHT, _LEAST_HELD * claim.total):
        return False
    for found, text in places:
        before = text[max(0, found.start - _WIDE_REACH) : found.start].rpartition("\n")[2]
        after = text[found.end : found.end + _WIDE_REACH].partition("\n")[0]
        near = set(terms_in(f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"))
        if claim.weight_in(near) > weight / 2 or claim.weight_in(near - held) > _STRAY_WEIGHT:
            return False
    return True


def _all_numbers(text: str) -> list[Number]:
    """But for "one", which is seldom a figure."""
    return [*numbers_in(text), *(n for n in spelled_numbers_in(text) if n.readings[0].value > 1)]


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
