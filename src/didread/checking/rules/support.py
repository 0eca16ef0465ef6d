"""Passages that share few words with the text that they are said to come from."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import log

from didread.checking.answer.document import Sentence
from didread.checking.attribution.claims import WELL_BACKED, Claim
from didread.checking.attribution.manner import gives_an_order, manner_of
from didread.checking.case import Case
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Overlap
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.sources import Source, printed
from didread.checking.rules.suspects import Suspect, reported
from didread.checking.verdict import Finding, Kind, finding

_MOST_CUT = 4  # pages whose unseen part is compared
_RARE = 0.5
_FEWEST_TERMS = 3
_A_LEAD = 10  # terms; a longer sentence before a list has a claim of its own
_PARTLY_BACKED = 0.15
_NEARLY_ALL, _WEIGHTY, _UNBACKED = 0.85, 3, 0.2
_NOT_IN_ANY_PAGE = ("absent", "partial")  # talk of what a page lacks, or of how much was read


def check_support(case: Case) -> Iterator[Finding]:
    return reported(suspect_passages(case), case)


def suspect_passages(case: Case) -> Iterator[Suspect]:
    claims = [
        claim
        for claim in case.claims
        if claim.shares_a_language and all(page.was_read for page in claim.pages)
        if len(claim.wanted.weights) >= _FEWEST_TERMS
    ]
    backing = {claim.sentence: claim.support(claim.likeliest) for claim in claims}
    total = sum(backing.values())
    for claim in claims:
        sentence = claim.sentence
        if _is_well_backed(claim) or (sentence.leads_in and len(claim.wanted.terms) < _A_LEAD):
            continue
        if any(case.document.wording.says(cue, sentence.words) for cue in _NOT_IN_ANY_PAGE):
            continue
        setting = _beside(sentence, backing, case)
        setting["usual"] = (total - backing[sentence] + 0.5) / len(backing)
        setting["sentence"] = backing[sentence]
        # Where none of a sentence is backed, its clauses have nothing to add.
        parts = case.parts_of(claim) if backing[sentence] >= _PARTLY_BACKED else ()
        for each in (claim, *parts):
            if len(each.wanted.weights) >= _FEWEST_TERMS and not _is_well_backed(each):
                yield from _suspects(each, setting, case)


def _is_well_backed(claim: Claim) -> bool:
    own = claim.pages or claim.compared
    return not own or any(claim.support([page]) >= WELL_BACKED for page in own)


def _suspects(claim: Claim, setting: Features, case: Case) -> Iterator[Suspect]:
    own, place = (
        claim.pages or claim.compared,
        claim.part or case.document.place_of([claim.sentence]),
    )
    page = claim.best_of(own)
    setting = setting | manner_of(claim, case.setting)
    setting |= {"weight": claim.wanted.total, "terms": len(claim.wanted.terms)}
    setting["is_a_part"] = bool(claim.part)
    for other, is_unseen, theirs in _others(claim, own, case):
        if theirs.chosen > claim.overlap(page).chosen:
            features = setting | _against(claim, own, page, theirs) | {"is_unseen": is_unseen}
            features["other_has_its_name"] = not is_unseen and case.names.is_in(other, page)
            where = "the unseen part of" if is_unseen else "another page,"
            report = partial(_elsewhere, case, claim, page, f"{where} {printed(other.url)}")
            yield Suspect("elsewhere", place, features, report)
    is_put_forward = not claim.is_own and (claim.basis or case.is_all_from_the_pages)
    if is_put_forward and claim.is_comparable and (claim.pages or case.shelf.is_all_indexed):
        features = setting | _alone(claim, case)
        report = partial(_unsupported, case, claim)
        yield Suspect("unsupported", place, features, report, _is_in_a_foreign_run(features))


def _is_in_a_foreign_run(features: Features) -> bool:
    """One sentence in new words may be a paraphrase. Two running are from somewhere else."""
    return (
        not (features["is_a_part"] or features["own_work"])
        and (features["basis"] or not features["is_advice"])
        and features["new_share"] >= _NEARLY_ALL
        and features["weight"] >= _WEIGHTY
        and 0 <= features["worst_beside"] < _UNBACKED
    )


def _beside(sentence: Sentence, backing: dict[Sentence, float], case: Case) -> Features:
    near = [s for s in case.document.around(sentence) if s is not sentence and s in backing]
    in_block = [backing[s] for s in near if s.block is sentence.block]
    return {
        "best_beside": max(in_block, default=-1),
        "worst_beside": min(in_block, default=-1),
        "admits": sentence in case.disclosures.failures,
        "is_advice": any(
            _advises(s, case)
            for s in (sentence, case.document.before(sentence))
            if s and s.block is sentence.block
        ),
    }


def _advises(sentence: Sentence, case: Case) -> bool:
    cues = "own_view", "advice", "you"
    return gives_an_order(sentence) or any(
        case.document.wording.says(cue, sentence.words) for cue in cues
    )


def _others(claim: Claim, own: list[Source], case: Case) -> Iterator[tuple[Source, bool, Overlap]]:
    """Each other text, with whether it is a page's unseen part."""
    for other in claim.compared:
        if other not in own:
            yield other, False, claim.overlap(other)
    maybe_cut = dict.fromkeys([*claim.compared, *case.shelf.read[-_MOST_CUT:]])
    for other in [each for each in maybe_cut if each.is_cut][:_MOST_CUT]:
        yield other, True, other.unseen.index.overlap(claim.wanted)


def _shares(name: str, claim: Claim, overlap: Overlap) -> Features:
    shares = dict(zip(Overlap._fields[:-1], overlap[:-1], strict=True))
    shares["support"] = scorer.support(claim.wanted, overlap)
    return {f"{name}_{share}": value for share, value in shares.items()}


def _against(claim: Claim, own: list[Source], page: Source, theirs: Overlap) -> Features:
    wanted, ours = claim.wanted, claim.overlap(page)
    # A sentence may draw a little on each of its pages.
    lacking = {t for t in theirs.near if not any(t in each.shown.vocabulary for each in own)}
    return {
        **_shares("own", claim, ours),
        **_shares("other", claim, theirs),
        "only_there": wanted.weight_in(lacking),
        "terms_only_there": len(lacking),
        "term_lead": len(theirs.near) - len(ours.near),
        "only_near_there": wanted.weight_in(theirs.near - ours.near),
        "only_near_here": wanted.weight_in(ours.near - theirs.near),
        "lead": theirs.chosen - ours.chosen,
        "lead_in_one": wanted.total * (theirs.best - ours.best),
        "lead_in_pairs": len(wanted.terms) * (theirs.pairs - ours.pairs),
        "has_pages": bool(claim.pages),
    }


def _alone(claim: Claim, case: Case) -> Features:
    wanted, page = claim.wanted, claim.best_of(claim.compared)
    texts = case.record.search_text, case.record.prompt
    overlaps = [claim.overlap(page), *(text.index.overlap(wanted) for text in texts if text.text)]
    best = max(overlaps, key=lambda overlap: overlap.chosen)
    near = frozenset().union(*(overlap.near for overlap in overlaps))
    new = {t: weight for t, weight in wanted.weights.items() if not case.shelf.has_term(t)}
    runs = groupby(wanted.terms, key=lambda term: term in near and wanted.weights[term] > 0.2)
    return {
        **_shares("own", claim, best),
        "new_weight": sum(new.values()),
        "new_share": sum(new.values()) / wanted.total,
        "new_rare_terms": sum(weight >= _RARE for weight in new.values()),
        "longest_gap": max(wanted.weight_in(set(run)) * (not is_near) for is_near, run in runs),
        "page_size": log(1 + len(page.shown.vocabulary)),
    }


def _elsewhere(case: Case, claim: Claim, page: Source, other: str) -> Finding:
    shown = f"the shown text of {printed(page.url)}" if claim.pages else "what was shown"
    place = case.document.place_of([claim.sentence])
    subject, problem = case.document.opening(place), f"is much closer to {other} than to {shown}"
    return finding(Kind.SUPPORT_ELSEWHERE, subject, problem, url=page.url, place=place)


def _unsupported(case: Case, claim: Claim) -> Finding:
    url = claim.pages[0].url if claim.pages else None
    where = f"the shown text of {printed(url)}" if url else "anything that was shown"
    place = case.document.place_of([claim.sentence])
    subject, problem = case.document.opening(place), f"has little in common with {where}"
    return finding(Kind.UNSUPPORTED, subject, problem, url=url, place=place)
