"""One self-contained page. It has no script, loads nothing, and escapes all that it shows."""

from __future__ import annotations

import functools
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from didread.checking import Citation
from didread.errors import UsageError
from didread.report import GRADES, Report
from didread.report.passages import passages
from didread.report.sources import sources
from didread.text import urls
from didread.text.words import count, one_line, printable

_CHIP = Markup(
    '<a class="chip {tone}" href="#{anchor}">{label}<span class="grade">{sign} {grade}</span></a>'
)
_MARKUP = re.compile(r"\[([^\[\]]*)\]\([^\s()]*\)|^#+ |\*\*")


def html_page(reports: Sequence[Report]) -> str:
    sections = [_section(report, f"a{number}") for number, report in enumerate(reports, 1)]
    return printable(_template().render(sections=sections))


def write_html(path: str | os.PathLike[str], reports: Sequence[Report]) -> None:
    try:
        Path(path).write_text(html_page(reports), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write the report to {path}: {error.strerror}.") from None


def _section(report: Report, anchor: str) -> dict[str, object]:
    by_url = sources(report)
    rows = sorted(dict.fromkeys(by_url.values()), key=lambda source: not source.cited)
    anchors = {source: f"{anchor}-s{number}" for number, source in enumerate(rows, 1)}

    def chip(label: str, citations: list[Citation]) -> Markup:
        chips: list[Markup] = []
        for citation in citations:
            sign, grade, tone = GRADES[citation.grade]
            chips.append(
                _CHIP.format(
                    tone="unsure" if citation.disclosed else tone,
                    anchor=anchors[by_url[urls.identity(citation.url)]],
                    label="" if chips else one_line(label, 300),
                    sign=sign,
                    grade=f"{grade}, and says so" if citation.disclosed else grade,
                )
            )
        return Markup("").join(chips)

    attempts = report.attempts
    began = min((attempt.at for attempt in attempts), default=0.0)
    ended = max((attempt.at + attempt.seconds for attempt in attempts), default=0.0)
    return {
        "anchor": anchor,
        "report": report,
        "levels": Counter(finding.level for finding in report.verdict.findings),
        "passages": passages(report.answer, report.verdict, chip),
        "sources": anchors,
        "began": began,
        "lasted": max(ended - began, 0.001),
        "calls": sum(attempt.counted for attempt in attempts),
        "cost": sum(attempt.cost for attempt in attempts),
    }


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["GRADES"] = GRADES
    environment.filters |= {
        "counted": count,
        "one_line": one_line,
        "host": urls.host,
        "plain": functools.partial(_MARKUP.sub, r"\1"),
    }
    environment.tests["web_url"] = lambda url: url.startswith(("http://", "https://"))
    return environment.get_template("report.html.jinja")
