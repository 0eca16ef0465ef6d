"""Words that may be at fault, for a learned model to weigh."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import log
from typing import NamedTuple

from didread.checking.answer.layout import Span
from didread.checking.case import Case
from didread.checking.evidence import scorer
from didread.checking.verdict import Finding, Kind

# Each claim is a chance of a false alarm, so a long answer takes better odds.
_USUAL_CLAIMS, _MOST_CLAIMS = 20, 100


class Suspect(NamedTuple):
    fault: str  # the name of the model
    place: Span
    features: scorer.Features
    finding: Callable[[], Finding]
    is_plain: bool = False  # then it is reported whatever the model says


def reported(suspects: Iterable[Suspect], case: Case) -> Iterator[Finding]:
    """Once for each place, and once for each name."""
    least, done = odds_needed(case), set[object]()
    for suspect in suspects:
        if suspect.is_plain or scorer.doubt(suspect.fault, suspect.features) >= least:
            found = suspect.finding()
            if (
                key := found.subject if found.kind is Kind.NAME_NOT_FOUND else found.start
            ) not in done:
                done.add(key)
                yield found


def odds_needed(case: Case) -> float:
    return log(min(max(len(case.claims), _USUAL_CLAIMS), _MOST_CLAIMS) / _USUAL_CLAIMS)
