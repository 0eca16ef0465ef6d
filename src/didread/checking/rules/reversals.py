"""A clause that follows one passage closely, but with a "not" put in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from didread.checking.case import Case
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.checking.evidence.sources import printed
from didread.checking.evidence.terms import terms_in
from didread.checking.verdict import Finding, Kind, finding
from didread.checking.wording import Wording, as_words

_FEWEST_TERMS = 3
_SAME_WORDS = 0.65  # of the clause's weight
_DENIED_TERMS = 2
_LONGEST_PASSAGE = 300

_OPPOSITE = re.compile(r"\b(?:un|non|dis|i[mn])-?(\w+)")


def reversed_claims(case: Case) -> Iterator[Finding]:
    wording = case.document.wording
    for claim in case.claims:
        words = claim.sentence.words
        if claim.language != "en" or not claim.is_comparable or not wording.says("denial", words):
            continue
        if (
            claim.is_own
            or wording.says("absent", words)
            or not (own := claim.pages or claim.compared)
        ):
            continue
        statement, start = claim.sentence.statement, 0
        joints = wording.find("contrast", fold_in_place(statement))
        for end, following in (*joints, (len(statement), 0)):
            clause = as_words(statement[start:end])
            page = claim.best_of(own)
            if _is_reversed(clause, page.shown, case.record.prompt.vocabulary, wording):
                place = claim.sentence.start + start, claim.sentence.start + end
                problem = f"denies what the closest passage of {printed(page.url)} affirms"
                subject = case.document.opening(place)
                yield finding(Kind.REVERSED, subject, problem, url=page.url, place=place)
            start = following


def _is_reversed(clause: str, page: Shown, prompt: set[str], wording: Wording) -> bool:
    denials = list(wording.find("denial", clause))
    if len(denials) != 1 or wording.says("supposing", clause):
        return False
    start, end = denials[0]
    wanted = Wanted(f"{clause[:start]} {clause[end:]}".replace("LINK", ""), prompt)
    denied = terms_in(clause[end:].replace("LINK", ""))[:_DENIED_TERMS]
    if len(wanted.weights) < _FEWEST_TERMS or not denied:
        return False
    close = [
        number
        for number in page.index.ranked(wanted, 3)
        if wanted.weight_in(page.index.terms(number)) >= _SAME_WORDS * wanted.total
    ]
    return bool(close) and all(_affirms(page.passage(n), denied, wording) for n in close)


def _affirms(passage: str, denied: list[str], wording: Wording) -> bool:
    text = as_words(passage)
    if len(text) > _LONGEST_PASSAGE or not set(denied) <= set(terms_in(text)):
        return False
    # "Unsafe" denies safety, and "non-porous" does not.
    opposites = {term for word in _OPPOSITE.findall(text) for term in terms_in(word)}
    return not (wording.says("negative", text) or opposites.intersection(denied))
