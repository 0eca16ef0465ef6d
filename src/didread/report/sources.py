"""The pages behind an answer: how much of each the model saw, and the passages that it cites."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from didread.checking import Citation, Kind, Verdict
from didread.checking.evidence.sources import READ, Record
from didread.report import Report
from didread.text import urls
from didread.values.ledger import Entry, Grade

_LABEL = re.compile(r"^\[(?:offset \d+|outside the main text)[^\]\n]{0,200}\]\n", re.MULTILINE)
_WORD = re.compile(r"\S{1,12}\s*")  # cut short, so that scripts without spaces have words too
_SAME_RUN = 12  # words, from which on a stretch counts as one that was shown before


@dataclass(eq=False)
class PageRow:
    url: str
    grade: Grade | None
    entries: list[Entry] = field(default_factory=list)
    cited: bool = False
    number: int = 0

    @property
    def title(self) -> str:
        """The page's own, before a search hit's."""
        titled = (entry for entry in self.entries if entry.title)
        best = min(titled, key=lambda entry: entry.grade not in READ, default=None)
        return best.title if best else ""

    @property
    def failure(self) -> Entry | None:
        """Unless the page was read after all."""
        failures = [entry for entry in self.entries if entry.grade is Grade.FAILED]
        return failures[-1] if failures and self.grade not in READ else None

    @property
    def code(self) -> str:
        if self.failure or self.grade is not Grade.PARTIAL:
            return self.failure.code if self.failure else ""
        return next(entry.code for entry in reversed(self.entries) if entry.grade in READ)

    @property
    def is_only_a_hit(self) -> bool:
        return self.grade is Grade.SNIPPET and not (self.cited or self.failure)

    @property
    def _with_the_rest(self) -> Entry | None:
        """Of a page read in part, the latest entry that holds what was not shown."""
        entries = reversed(self.entries) if self.grade is Grade.PARTIAL else ()
        return next((entry for entry in entries if entry.unseen), None)

    @cached_property
    def shown(self) -> int:
        if (latest := self._with_the_rest) and latest.length:
            return max(0, latest.length - len(latest.unseen))
        return _distinct_characters(e.text for e in self.entries if e.grade in READ)

    @property
    def percent_shown(self) -> int | None:
        """None when the page's length is not known."""
        if self.grade in (Grade.FULL, Grade.FAILED, None):
            return 100 if self.grade is Grade.FULL else 0
        if latest := self._with_the_rest:
            return min(99, round(100 * self.shown / (self.shown + len(latest.unseen))))
        return None


class Pages:
    """A row for each page, numbered with the cited ones first."""

    def __init__(self, report: Report) -> None:
        self._record = record = Record(report.ledger, "", None)
        self._rows = {s: PageRow(s.url, s.grade, s.entries) for s in record.sources}
        cited = []
        for citation, grade in graded(report.verdict):
            row = self._rows.setdefault(record.source(citation.url), PageRow(citation.url, None))
            row.cited, row.grade = True, grade  # the verdict has the last word
            cited.append(row)
        others = sorted(self._rows.values(), key=lambda row: row.is_only_a_hit)
        self.rows = list(dict.fromkeys([*cited, *others]))
        for number, row in enumerate(self.rows, 1):
            row.number = number

    def of(self, citation: Citation) -> PageRow:
        return self._rows[self._record.source(citation.url)]


def graded(verdict: Verdict) -> list[tuple[Citation, Grade | None]]:
    """A page that is not in a record with gaps may have been opened, so its grade is unknown."""
    unchecked = {
        urls.identity(f.url or "") for f in verdict.findings if f.kind is Kind.CANNOT_CHECK
    }
    return [
        (c, Grade.UNKNOWN if not c.grade and urls.identity(c.url) in unchecked else c.grade)
        for c in verdict.citations
    ]


def _distinct_characters(views: Iterable[str]) -> int:
    """An estimate for a ledger that does not give the page's length, since views may overlap."""
    total, earlier = 0, set[int]()
    for view in dict.fromkeys(views):
        own = set()
        for excerpt in _LABEL.split(view):
            words = _WORD.findall(excerpt)
            bare = [word.rstrip() for word in words]
            repeated_to = 0
            for at, word in enumerate(words):
                if at + _SAME_RUN <= len(words):
                    own.add(run := hash(tuple(bare[at : at + _SAME_RUN])))
                    repeated_to = at + _SAME_RUN if run in earlier else repeated_to
                total += len(word) if at >= repeated_to else 0
        earlier |= own
    return total
