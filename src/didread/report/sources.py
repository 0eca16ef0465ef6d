"""One row for each page in a report: how much of it the model saw."""

from __future__ import annotations

from dataclasses import dataclass

from didread.report import Report
from didread.text import urls
from didread.values.ledger import Entry, Grade

_RANK = {grade: rank for rank, grade in enumerate(Grade)}


@dataclass(eq=False)
class SourceCard:
    url: str
    grade: Grade | None = None
    title: str = ""
    code: str = ""
    shown: int = 0
    unseen: int = 0
    cited: bool = False

    @property
    def percent_shown(self) -> int | None:
        """None when the page's length is not known."""
        if self.grade in (Grade.FULL, Grade.FAILED, None):
            return 100 if self.grade is Grade.FULL else 0
        if self.grade is Grade.PARTIAL and self.unseen:
            return 100 * self.shown // (self.shown + self.unseen)
        return None

    def add(self, entry: Entry) -> None:
        if self.grade is None or _RANK[entry.grade] <= _RANK[self.grade]:
            self.grade, self.code = entry.grade, entry.code
            self.title = entry.title or self.title
            self.unseen = len(entry.unseen)


def sources(report: Report) -> dict[str, SourceCard]:
    """By the identity of each URL that leads to the page."""
    by_url: dict[str, SourceCard] = {}
    counted: set[tuple[SourceCard, str]] = set()
    for entry in report.ledger:
        if not entry.url:
            continue
        source = by_url.setdefault(urls.identity(entry.url), SourceCard(entry.url))
        source.add(entry)
        if entry.grade is not Grade.SNIPPET and (source, entry.text) not in counted:
            counted.add((source, entry.text))
            source.shown += len(entry.text)
        for alias in entry.aliases:
            by_url.setdefault(urls.identity(alias), source)
    for citation in report.verdict.citations:
        cited = SourceCard(citation.url, citation.grade)
        source = by_url.setdefault(urls.identity(citation.url), cited)
        source.cited, source.grade = True, citation.grade  # the verdict has the last word
    return by_url
