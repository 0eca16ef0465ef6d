"""Claims that a page lacks something, made after seeing only part of it, or the thing itself."""

from __future__ import annotations

from collections.abc import Iterator

from didread.checking.case import Case
from didread.checking.evidence.sources import printed
from didread.checking.evidence.terms import terms_in, weights_of
from didread.checking.verdict import Finding, Kind, finding

_TELLING = 0.5  # a page may have the word "price" and still give none


def absences_after_partial(case: Case) -> Iterator[Finding]:
    record = case.record
    in_general = [page for page in case.shelf.read if page in record.asked]
    in_general = in_general or list(case.first_cites) or case.shelf.read
    for sentence in case.absences:
        previous = case.document.before(sentence)
        cites = case.backing.get(sentence) or case.backing.get(previous or sentence, [])
        pages = [cite.source for cite in cites] or in_general
        partial = [page for page in pages if page.was_read and not page.is_all_seen]
        partial = [page for page in partial if not case.was_sought_in_vain(page, sentence)]
        if partial and (cites or partial == pages) and not case.disclosures.cover_part(partial[0]):
            yield finding(
                Kind.ABSENCE_AFTER_PARTIAL,
                printed(partial[0].url),
                "is said to lack something, but only part of it was shown",
                url=partial[0].url,
                place=case.document.place_of([sentence]),
            )


def absences_of_what_was_shown(case: Case) -> Iterator[Finding]:
    for claim in (claim for claim in case.claims if "mention" in claim.sentence.words):
        words = claim.sentence.words
        pages = claim.pages or case.shelf.read
        for start, end in case.document.wording.find("unmentioned", words) if not pages[1:] else ():
            terms = terms_in(words[start:end])
            is_telling = max(weights_of(terms).values(), default=0) >= _TELLING
            if is_telling and pages and pages[0].shown.index.has_run(terms):
                place, url = case.document.place_of([claim.sentence]), pages[0].url
                problem = f"says that {printed(url)} lacks words that are in its shown text"
                subject = case.document.opening(place)
                yield finding(Kind.REVERSED, subject, problem, url=url, place=place)
