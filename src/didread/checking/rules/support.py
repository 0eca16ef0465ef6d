"""Passages that share few words with the text that they are said to come from."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from didread.checking.answer.layout import BLANK
from didread.checking.attribution.claims import Basis, Claim
from didread.checking.case import Case
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.sources import Source, printed
from didread.checking.verdict import Finding, Kind, finding

_WELL_BACKED = 0.9  # then nothing else is compared
_ELSEWHERE = 0.45
_UNSEEN = 0.55
_WEAK = 0.3  # each sentence of an unsupported passage is under this
# The passage as a whole must be under this, by how plainly it is said to come from the pages.
_UNSUPPORTED = {
    Basis.NONE: 0.04,
    Basis.PARAGRAPH: 0.05,
    Basis.CARRIED: 0.05,
    Basis.CITED: 0.05,
    Basis.SAID: 0.13,
    Basis.NAMED: 0.13,
}
_LEAST_WEIGHT = 4.0
_MOST_CUT = 4  # pages whose unseen part is compared


def check_support(case: Case) -> Iterator[Finding]:
    says = case.document.wording.says
    weak: list[Claim] = []
    for claim in case.claims:
        if claim.is_advice or not claim.is_comparable:
            continue
        if claim.support(claim.pages[:1]) >= _WELL_BACKED:
            continue
        own = claim.pages if claim.basis >= Basis.NAMED else claim.compared
        if not own or not all(page.was_read for page in claim.pages):
            continue
        if claim.support(own) >= _WELL_BACKED:
            continue
        found = _backed_elsewhere(case, claim, own)
        is_doubted = found or claim.support(claim.compared) < _WEAK
        if is_doubted and not says("absent", claim.sentence.words):  # which no page could back
            if found:
                yield found
            else:
                weak.append(claim)
    for run in _runs(weak):
        if found := _unsupported(case, run):
            yield found


def _backed_elsewhere(case: Case, claim: Claim, own: list[Source]) -> Finding | None:
    wanted, page = claim.wanted, claim.best_of(own)
    cited = claim.overlap(page)
    if own[1:]:  # a sentence may draw a little on each of its pages
        together = wanted.weight_in(*(each.shown.vocabulary for each in own)) / wanted.total
        cited = cited._replace(whole=together)
    others = [other for other in claim.compared if other not in own]
    cut = [each for each in _maybe_cut(case, claim) if each.is_cut][:_MOST_CUT]
    chances = [
        (scorer.elsewhere(wanted, cited, claim.overlap(other)) - _ELSEWHERE, "another page,", other)
        for other in others
    ] + [
        (scorer.elsewhere(wanted, cited, rest) - _UNSEEN, "the unseen part of", other)
        for other in cut
        for rest in [other.unseen.index.overlap(wanted)]
    ]
    margin, where, other = max(chances, key=lambda chance: chance[0], default=(-1, "", page))
    if margin < 0:
        return None
    shown = (
        f"the shown text of {printed(page.url)}" if claim.basis >= Basis.NAMED else "what was shown"
    )
    problem = f"is much closer to {where} {printed(other.url)} than to {shown}"
    place = case.document.place_of([claim.sentence])
    subject = case.document.opening(place)
    return finding(Kind.SUPPORT_ELSEWHERE, subject, problem, url=page.url, place=place)


def _maybe_cut(case: Case, claim: Claim) -> list[Source]:
    return list(dict.fromkeys([*claim.compared, *case.shelf.read[-_MOST_CUT:]]))


def _runs(claims: list[Claim]) -> Iterator[list[Claim]]:
    """Sentences that follow one another in one paragraph."""
    for _, in_block in groupby(claims, key=lambda claim: claim.sentence.block):
        numbered = enumerate(in_block)
        for _, run in groupby(numbered, key=lambda pair: pair[1].sentence.index - pair[0]):
            yield [claim for _, claim in run]


def _unsupported(case: Case, run: list[Claim]) -> Finding | None:
    basis = max((claim.basis for claim in run), key=_UNSUPPORTED.__getitem__)
    if basis is Basis.NONE and not (run[1:] and case.is_all_from_the_pages):
        return None
    text = " ".join(claim.sentence.statement for claim in run).replace(BLANK, "")
    wanted = Wanted(text, case.record.prompt.vocabulary)
    if wanted.total < _LEAST_WEIGHT:
        return None
    pages = list(dict.fromkeys(page for claim in run[:3] for page in claim.compared))
    texts = [*(page.shown for page in pages), case.record.search_text, case.record.prompt]
    chances = (scorer.support(wanted, shown.index.overlap(wanted)) for shown in texts)
    if any(chance >= _UNSUPPORTED[basis] for chance in chances):
        return None
    page = next((page for claim in run for page in claim.pages), None)
    if not (page or case.shelf.is_all_indexed):
        return None
    place = case.document.place_of([claim.sentence for claim in run])
    where = f"the shown text of {printed(page.url)}" if page else "anything that was shown"
    subject, problem = case.document.opening(place), f"has little in common with {where}"
    return finding(Kind.UNSUPPORTED, subject, problem, url=page.url if page else None, place=place)
