"""Citations of what was not read, and answers that cite nothing."""

from __future__ import annotations

from collections.abc import Iterator

from didread.checking.attribution.citations import Cite
from didread.checking.case import Case, code_of
from didread.checking.evidence.sources import addresses_in, printed
from didread.checking.verdict import Finding, Kind, Level, finding
from didread.values.ledger import Grade


def unread_citations(case: Case) -> Iterator[Finding]:
    # A search of a page that found nothing backs saying so, and nothing else.
    relied_on = {cite.source for cite in case.cites if not _backs_only_an_absence(case, cite)}
    for source, cite in case.first_cites.items():
        if source.was_read or (source.is_unread and case.disclosures.cover_citing(source)):
            continue
        if source not in relied_on:
            continue
        level = None
        if source.grade is Grade.UNKNOWN or (source.grade is None and case.record.has_gaps):
            kind = Kind.CANNOT_CHECK
            problem = "cannot be checked: the record does not keep what a tool returned"
        elif source.grade is Grade.SNIPPET and not (source.failure and case.require_citations):
            kind, problem = Kind.SNIPPET_ONLY, "was seen only as a search snippet"
            level = None if case.require_citations else Level.WARNING
        elif source.failure:
            kind, problem = Kind.FAILED, f"could not be read{code_of(source)}"
        else:
            kind = Kind.NEVER_READ
            problem = (
                "was opened, but none of it was shown" if source.entries else "was never opened"
            )
        subject = printed(cite.url)
        yield finding(kind, subject, problem, url=cite.url, place=cite.place, level=level)


def _backs_only_an_absence(case: Case, cite: Cite) -> bool:
    if cite.sentence.is_entry or case.document.wording.says("source_label", cite.sentence.words):
        return cite.source in case.searched_in_vain
    return case.was_sought_in_vain(cite.source, cite.sentence)


def unlisted_markers(case: Case) -> Iterator[Finding]:
    for name, place in case.document.unlisted_markers.items():
        yield finding(Kind.NO_SOURCE, f"[{name}]", "is in no list of sources", place=place)


def nothing_cited(case: Case) -> Iterator[Finding]:
    all_went_well = case.record.this_turn and not case.record.failures
    if case.require_citations and all_went_well and not (case.cites or _cites_in_code(case)):
        yield finding(Kind.UNCITED, "The answer", "used the web but cites nothing")


def _cites_in_code(case: Case) -> bool:
    """As the "source" field does of JSON that has prose around it."""
    addresses = (url for _, code in case.document.code_blocks for url in addresses_in(code))
    return any(case.record.source(url).was_read for url in addresses)
