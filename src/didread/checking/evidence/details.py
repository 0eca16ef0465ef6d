"""How well a figure or a name fits the place that a claim gives it.

"It took 12 minutes" is not borne out by a page that says "it took 17 minutes" and has a 12 in
another paragraph. So a detail is compared with its rivals: others of its kind that stand where the
page has the rest of the claim's words.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from didread.checking.answer.layout import BLANK, Span
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.terms import terms_in

_CONTEXT = 160  # characters on each side, by which the passage is found
_REACH = 70  # and by which a detail is told from its neighbours
_TERMS_A_SIDE = 5
_PASSAGES = 2
_MOST_PLACES = 12
_MOST_MENTIONS = 30

_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")


class Mention(NamedTuple):
    """A detail of the same kind in the page."""

    place: Span
    is_same: bool
    is_used: bool = False  # somewhere in the answer, which then has not dropped it
    unlikeness: float = 0.0


MentionsIn = Callable[[Shown, Span], Iterable[Mention]]


class _Setting(NamedTuple):
    """The terms around a detail, nearest first."""

    before: list[str]
    after: list[str]

    @classmethod
    def of(cls, place: Span, text: str) -> _Setting:
        before = _SENTENCE_END.split(text[max(0, place[0] - _REACH) : place[0]])[-1]
        after = _SENTENCE_END.split(text[place[1] : place[1] + _REACH])[0]
        return cls(terms_in(before)[::-1][:_TERMS_A_SIDE], terms_in(after)[:_TERMS_A_SIDE])

    def likeness(self, other: _Setting) -> int:
        shared = {*self.before, *self.after} & {*other.before, *other.after}
        sides = zip(self, other, strict=True)
        return len(shared) + sum(ours[:1] == theirs[:1] != [] for ours, theirs in sides)


class _Fit(NamedTuple):
    standing: float = 0.0  # the two below, as one
    closeness: float = 0.0  # of the claim's other words
    likeness: int = 0  # of the words beside it
    mention: Mention = Mention((0, 0), is_same=False, is_used=True, unlikeness=9)


def fit(
    place: Span, claim: str, pages: list[Shown], mentions_in: MentionsIn, is_doubted: bool = False
) -> Features | None:
    """None if the detail stands where it should and nothing fits better, unless `is_doubted`."""
    start, end = place
    around = f"{claim[max(0, start - _CONTEXT) : start]} {claim[end : end + _CONTEXT]}"
    wanted, setting = Wanted(around.replace(BLANK, "")), _Setting.of(place, claim)

    def fit_of(mention: Mention, page: Shown) -> _Fit:
        closeness = page.index.closeness(wanted, page.passage_at(mention.place[0]))
        likeness = setting.likeness(_Setting.of(mention.place, page.folded))
        return _Fit(closeness + likeness / 10, closeness, likeness, mention)

    fits: list[_Fit] = []
    best = 0.0
    for page in pages if wanted.total else ():
        ranked = page.index.ranked(wanted, _PASSAGES)
        best = max([best, *(page.index.closeness(wanted, number) for number in ranked)])
        found = {m for number in ranked for m in mentions_in(page, page.surroundings(number))}
        fits += (fit_of(mention, page) for mention in sorted(found)[:_MOST_MENTIONS])
        leader = max(fits, key=lambda f: (f.standing, f.mention.is_same), default=_Fit())
        if leader.mention.is_same and not is_doubted:
            return None
    places = [(Mention(at, True), p) for p in pages for at in _places_of(claim[start:end], p)]
    fits += (fit_of(*each) for each in places if wanted.total)
    own = max((each for each in fits if each.mention.is_same), default=_Fit())
    rivals = [each for each in fits if not each.mention.is_same]
    rival = max(rivals, default=_Fit())
    dropped = max((each for each in rivals if not each.mention.is_used), default=_Fit())
    return {
        "context": wanted.total,
        "passage": best,
        "places": len(places),
        "own_closeness": own.closeness,
        "own_likeness": own.likeness,
        "own_shortfall": best - own.closeness,
        "rival_lead": rival.standing - own.standing,
        "dropped_closeness": dropped.closeness,
        "dropped_likeness": dropped.likeness,
        "dropped_lead": dropped.standing - own.standing,
        "dropped_unlikeness": dropped.mention.unlikeness,
    }


def _places_of(written: str, page: Shown) -> Iterator[Span]:
    if written in page.folded:
        whole = re.finditer(rf"{re.escape(written)}(?![^\W_]|[.,]\d)", page.folded)
        alone = (m.span() for m in whole if not page.folded[m.start() - 1 : m.start()].isalnum())
        yield from islice(alone, _MOST_PLACES)
