"""The pages for one answer and for an audit, from the templates beside this file."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from didread.checking import Citation, Level
from didread.errors import UsageError
from didread.report import GRADES, Report
from didread.report.evidence import Excerpt, excerpt
from didread.report.passages import Passage, passages
from didread.report.sources import Pages
from didread.report.totals import Totals, problems
from didread.text import urls
from didread.text.words import count, one_line, printable

_BADGE = Markup(' <a class="badge {tone}" dir="ltr" href="#{anchor}">[{number}] {sign} {grade}</a>')


class Section:
    """One answer, as the templates need it."""

    def __init__(self, report: Report, anchor: str) -> None:
        self.report, self.anchor = report, anchor
        self.pages = Pages(report)
        verdict, attempts = report.verdict, report.attempts
        self.problems = problems(verdict)
        self.heading = one_line(report.prompt or report.title or report.answer or "No answer", 200)
        self.passages = passages(
            report.answer, verdict.findings, verdict.citations, self._badge, anchor
        )
        self.marked = {number for passage in self.passages for number in passage.marked}
        self.began = min((attempt.at for attempt in attempts), default=0.0)
        ended = max((attempt.at + attempt.seconds for attempt in attempts), default=0.0)
        self.lasted = max(ended - self.began, 0.001)

    def excerpts(self, passage: Passage) -> list[Excerpt]:
        cited = ((self.pages.of(c), c.evidence) for c in passage.citations if c.evidence)
        return [excerpt(page, evidence) for page, evidence in dict.fromkeys(cited)]

    def _badge(self, citation: Citation) -> Markup:
        page = self.pages.of(citation)
        sign, grade, tone = GRADES[page.grade]
        return _BADGE.format(
            tone="unsure" if citation.disclosed else tone,
            anchor=f"{self.anchor}-s{page.number}",
            number=page.number,
            sign=sign,
            grade=f"{grade}, and says so" if citation.disclosed else grade,
        )


def answer_page(report: Report) -> str:
    return _rendered("answer", section=Section(report, "a1"))


def audit_page(reports: Sequence[Report], *, name: str, unread: Sequence[str] = ()) -> str:
    """`name` says what was audited, and `unread` why each of some files was not."""
    totals = Totals()
    for report in reports:
        totals.add(report.verdict)
    ranked = sorted(reports, key=_urgency, reverse=True)
    sections = [Section(report, f"a{number}") for number, report in enumerate(ranked, 1)]
    return _rendered(
        "audit",
        name=name,
        unread=unread,
        totals=totals,
        troubled=[section for section in sections if section.problems],
        clean=[section for section in sections if not section.problems],
    )


def write(path: str | os.PathLike[str], page: str) -> None:
    try:
        Path(path).write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write the report to {path}: {error.strerror}.") from None


def _urgency(report: Report) -> tuple[int, int]:
    levels = [finding.level for finding in report.verdict.findings]
    return levels.count(Level.ERROR), levels.count(Level.WARNING)


def _rendered(template: str, **values: object) -> str:
    return printable(_templates().get_template(f"{template}.html.jinja").render(**values))


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {"GRADES": GRADES, "LEVELS": list(Level)}
    environment.filters |= {"counted": count, "one_line": one_line, "redacted": urls.redact}
    environment.tests["web_url"] = lambda url: url.startswith(("http://", "https://"))
    return environment
