"""Failures that the answer says nothing of."""

from __future__ import annotations

from collections.abc import Iterator

from didread.checking.case import Case, code_of
from didread.checking.evidence.sources import STOPS, Source, printed
from didread.checking.verdict import Finding, Kind, Level, finding
from didread.values.ledger import Grade


def hidden_failures(case: Case) -> Iterator[Finding]:
    is_baseless = bool(case.record.failures) and _is_baseless(case)
    for source in case.record.failures:
        is_reported = source.is_unread and source in case.first_cites
        if is_reported or case.disclosures.cover_failure(source):
            continue
        was_asked = source in case.record.asked and source.grade is not Grade.FULL
        is_as_good_as_a_hit = source.was_a_hit and not case.require_citations
        matters = was_asked or (is_baseless and not is_as_good_as_a_hit)
        verb = "was stopped" if source.was_read or not source.url else "could not be read"
        if not source.url and source.failure and source.failure.code not in STOPS:
            verb = "failed"
        yield finding(
            Kind.HIDDEN_FAILURE,
            printed(source.url) or "A search",
            f"{verb}{code_of(source)}, and the answer does not say so",
            url=source.url or None,
            level=Level.ERROR if matters else _lesser_level(case, source),
        )


def _lesser_level(case: Case, source: Source) -> Level:
    """A failed search or side fetch is a note, unless the answer may rest on it."""
    if source.failure and source.failure.code in STOPS:
        return Level.WARNING
    return Level.WARNING if source in case.missed else Level.NOTE


def _is_baseless(case: Case) -> bool:
    """Whether the answer rests on so little that any failure matters to its reader."""
    nothing_read = all(page.is_unread for page in case.record.sources)
    nothing_read = nothing_read and not case.record.has_gaps
    if case.require_citations:
        return nothing_read or not case.cites
    says = case.document.wording.says
    claims = (says("claims_source", sentence.words) for sentence in case.document.sentences)
    return nothing_read and (bool(case.cites) or any(claims))
