"""The doubtful passages, put to the user's judge. It can add findings, and clears none."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nsmallest

from didread.checking.attribution.claims import Basis, Claim
from didread.checking.case import Case
from didread.checking.evidence.passages import Shown, letters
from didread.checking.evidence.sources import Source
from didread.checking.judging import Doubt, Ruling, ask
from didread.checking.verdict import Finding, Kind, finding

_MOST_DOUBTS = 20
_SETTLED = 0.8
_MOST_PAGES = 3
_EVIDENCE = 2500  # characters; three sentences hold all of a claim's evidence only half the time
_WHOLE_PAGE = 4 * _EVIDENCE  # across languages, where overlap cannot choose passages
_SHORTEST_SPAN = 8  # letters


def judged_claims(case: Case) -> Iterator[Finding]:
    if not case.judge:
        return
    chances = {
        claim: claim.support(pages) if claim.shares_a_language else 0.0
        for claim in case.claims
        if claim.wanted.total and (pages := _pages(claim)) and case.is_from_the_pages(claim)
    }
    doubtful = (claim for claim, chance in chances.items() if chance < _SETTLED)
    claims = nsmallest(_MOST_DOUBTS, doubtful, key=lambda c: (c.basis is Basis.NONE, chances[c]))
    doubts = [_doubt(claim, case) for claim in claims]
    for claim, doubt, ruling in zip(claims, doubts, ask(case.judge, doubts), strict=True):
        if ruling and (found := _finding(case, claim, doubt, ruling)):
            yield found


def _pages(claim: Claim) -> list[Source]:
    pages = claim.pages if claim.basis >= Basis.NAMED else claim.compared
    return [page for page in pages if page.is_held][:_MOST_PAGES]


def _doubt(claim: Claim, case: Case) -> Doubt:
    pages = _pages(claim)
    start, end = case.document.place_of([claim.sentence])
    return Doubt(
        claim=case.document.text[start:end],
        evidence="\n\n".join(_evidence(claim, page.shown, len(pages)) for page in pages),
        urls=tuple(page.url for page in pages),
    )


def _evidence(claim: Claim, shown: Shown, pages: int) -> str:
    room = (_EVIDENCE if claim.shares_a_language else _WHOLE_PAGE) // pages
    ranked = shown.index.ranked(claim.wanted)
    if len(shown.text) <= room or not (ranked and claim.shares_a_language):
        return shown.text[:room]
    chosen: set[int] = set()
    for number in ranked:
        new = {number - 1, number, number + 1} - chosen - {-1, len(shown.index)}
        room -= sum(len(shown.passage(n)) for n in new)
        if room < 0 and chosen:
            break
        chosen |= new
    parts = (("" if n - 1 in chosen else "\n") + shown.passage(n) for n in sorted(chosen))
    return "\n".join(parts).strip()


def _finding(case: Case, claim: Claim, doubt: Doubt, ruling: Ruling | Exception) -> Finding | None:
    start, end = case.document.place_of([claim.sentence])
    subject, url = case.document.opening((start, end)), doubt.urls[0]
    if isinstance(ruling, Exception):
        flaw = f"the judge failed ({type(ruling).__name__})"
    elif not (flaw := _flaw(ruling, doubt)):
        if ruling.supported:
            return None
        if ruling.words:
            start += doubt.claim.index(ruling.words)
            end = start + len(ruling.words)
        verb = "contradicted by" if ruling.spans else "not backed by"
        problem = f"is {verb} the shown text, says the judge"
        return finding(Kind.DISPUTED, subject, problem, url=url, place=(start, end))
    return finding(
        Kind.CANNOT_CHECK, subject, f"was not judged: {flaw}", url=url, place=(start, end)
    )


def _flaw(ruling: Ruling, doubt: Doubt) -> str:
    evidence = Shown(doubt.evidence)
    if not all(len(letters(s)) >= _SHORTEST_SPAN and evidence.has_words([s]) for s in ruling.spans):
        return "the judge quoted words that are not in the evidence"
    if ruling.supported:
        return "" if ruling.spans else "the judge showed no passage that backs it"
    if ruling.words not in doubt.claim or not (ruling.words or ruling.spans):
        return "the judge did not quote the words at fault"
    return ""
