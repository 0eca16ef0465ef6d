"""The rules. Each is a function from a case to findings, and is listed once, here.

A rule changes nothing, and knows nothing of the others.
"""

from collections.abc import Callable, Iterable

from didread.checking.case import Case
from didread.checking.rules import absences, failures, figures, quotations, unread
from didread.checking.verdict import Finding

Rule = Callable[[Case], Iterable[Finding]]

RULES: tuple[Rule, ...] = (
    unread.unread_citations,
    unread.unlisted_markers,
    failures.hidden_failures,
    unread.nothing_cited,
    quotations.check_quotations,
    figures.check_figures,
    absences.absences_after_partial,
)
