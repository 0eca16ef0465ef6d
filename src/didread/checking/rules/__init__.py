"""The rules. Each is a function from a case to findings, and is listed once, here.

A rule changes nothing, and knows nothing of the others.
"""

from collections.abc import Callable, Iterable, Iterator

from didread.checking.answer.document import Sentence
from didread.checking.case import Case
from didread.checking.rules import (
    absences,
    descriptions,
    failures,
    figures,
    identifiers,
    judged,
    names,
    quotations,
    reversals,
    support,
    unread,
)
from didread.checking.verdict import Finding, Level

Rule = Callable[[Case], Iterable[Finding]]


def _most_exact(*tiers: tuple[Rule, ...]) -> Rule:
    """One fault is reported once: a sentence that one tier faults is passed over by the next."""

    def rule(case: Case) -> Iterator[Finding]:
        faulted: set[Sentence] = set()
        for tier in tiers:
            findings = [found for each in tier for found in each(case)]
            placed = [(f, case.document.sentences_in(f.start or 0, f.end or 0)) for f in findings]
            yield from (
                found
                for found, sentences in placed
                if not faulted.issuperset(sentences) or not sentences
            )
            faulted.update(
                s for f, sentences in placed if f.level is not Level.NOTE for s in sentences
            )

    return rule


RULES: tuple[Rule, ...] = (
    unread.unread_citations,
    unread.unlisted_markers,
    failures.hidden_failures,
    unread.nothing_cited,
    _most_exact(
        (descriptions.described_pages,),
        (
            quotations.check_quotations,
            figures.check_figures,
            names.check_names,
            identifiers.check_identifiers,
            reversals.reversed_claims,
        ),
        (support.check_support,),
    ),
    absences.absences_after_partial,
    absences.absences_of_what_was_shown,
    judged.judged_claims,
)
