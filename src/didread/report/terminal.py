"""A verdict in the terminal. Others' text goes through `Text`, so it is never read as markup."""

from __future__ import annotations

from collections import Counter

from rich.console import Console
from rich.text import Text

from didread.checking import Level, Verdict
from didread.report import GRADES
from didread.report.sources import graded
from didread.text import urls
from didread.text.words import count, one_line

_STYLES = {"good": "green", "bad": "red", "weak": "yellow", "unsure": "dim"}
_TONES = {Level.ERROR: "bad", Level.WARNING: "weak", Level.NOTE: "unsure"}


def print_verdict(verdict: Verdict, console: Console, answer: str = "") -> None:
    """With the `answer`, each finding also gives its line."""
    pages = {urls.identity(citation.url): (citation, grade) for citation, grade in graded(verdict)}
    levels = Counter(finding.level for finding in verdict.findings)
    totals = [
        f"{count(len(pages), 'page')} cited",
        *(count(n, level) for level, n in levels.items()),
    ]
    outcome = ("PASSED", "bold green") if verdict.ok else ("NOT PASSED", "bold red")
    console.print(Text.assemble(outcome, "  ", ", ".join(totals)))

    def print_row(label: str, tone: str, *parts: str | tuple[str, str]) -> None:
        # Lines are left for the terminal to wrap, so that a URL stays in one piece.
        row = Text.assemble("  ", (label, _STYLES[tone]), "  ", *parts)
        console.print(row, soft_wrap=True)

    width = max((len(GRADES[grade][1]) for _, grade in pages.values()), default=0)
    for citation, grade in pages.values():
        sign, label, tone = GRADES[grade]
        admitted = ("  (the answer says so)" if citation.disclosed else "", "dim")
        print_row(f"{sign} {label:<{width}}", tone, one_line(citation.url, 500), admitted)
    line, reached = 1, 0
    for finding in sorted(verdict.findings, key=lambda finding: finding.start or 0):
        place = ""
        if answer and finding.start is not None:
            line, reached = line + answer.count("\n", reached, finding.start), finding.start
            place = f" (line {line})"
        message = one_line(finding.message, 2000)
        print_row(
            finding.level, _TONES[finding.level], (finding.kind, "bold"), place, ": ", message
        )
