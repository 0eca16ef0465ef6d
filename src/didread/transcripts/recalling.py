"""Checking an answer against a few earlier entries, and looking further back for what they miss.

Every answer against the whole session would cost the square of its length.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from didread import checking
from didread.checking import Finding, Kind, Level, Verdict
from didread.checking.levels import Levels
from didread.text import urls
from didread.transcripts.archive import Archive, Found
from didread.transcripts.grading import passing
from didread.transcripts.passed_by import PassedBy
from didread.values.ledger import Entry, Grade, Ledger

_WORDS_NOT_FOUND = (
    Kind.QUOTE_NOT_FOUND,
    Kind.FIGURE_NOT_FOUND,
    Kind.NAME_NOT_FOUND,
    Kind.UNSUPPORTED,
)
_MOST_LOOKED_UP = 20  # findings


@dataclass(frozen=True, kw_only=True)
class Recall:
    """All that had been shown by the end of one turn."""

    archive: Archive
    passed_by: PassedBy
    entries: list[Entry]  # the turn's own
    turn: int
    prompt: str
    levels: Levels | None

    def check(self, said: list[Any]) -> tuple[Verdict, Ledger]:
        answer = checking.answer_text(said)
        named = passing.links_in(answer)
        earlier = self.archive.latest() | self.archive.last_gap() | self._about(named)
        verdict, ledger = self._against(said, earlier, named)
        unseen = [c.url for c in verdict.citations if c.grade is None and c.url not in named]
        further = self._about(unseen)
        for number, finding in enumerate(verdict.findings):
            if finding.level is Level.ERROR or number < _MOST_LOOKED_UP:
                further |= self.archive.holding(_missing_words(finding, answer))
        if unseen or further.keys() - earlier.keys():
            return self._against(said, earlier | further, named + unseen)
        return verdict, ledger

    def recent(self) -> Ledger:
        return self._ledger(self.archive.latest(), [])

    def _about(self, links: list[str]) -> Found:
        return {n: entry for url in links for n, entry in self.archive.about(url).items()}

    def _against(self, said: list[Any], earlier: Found, named: list[str]) -> tuple[Verdict, Ledger]:
        ledger = self._ledger(earlier, named)
        verdict = checking.check(
            said,
            ledger,
            prompt="\n".join([self.prompt, *filter(self.passed_by.was_given, named)]),
            require_citations=False,
            levels=self.levels,
            turn=self.turn,
        )
        return verdict, ledger

    def _ledger(self, earlier: Found, named: list[str]) -> Ledger:
        entries = [*(earlier[number] for number in sorted(earlier)), *self.entries]
        # A link that only went by says less than any entry, so it clears no failure.
        known = {urls.identity(url) for entry in entries for url in (entry.url, *entry.aliases)}
        passed = [
            Entry(grade=Grade.OPAQUE, url=url, turn=self.turn)
            for url in named
            if (urls.identity(url) not in known and self.passed_by.was_shown(url))
            or self.passed_by.was_looked_into(url)
        ]
        return Ledger(entries + passed)


def _missing_words(finding: Finding, answer: str) -> list[str]:
    """What an earlier page would have to hold to excuse this finding."""
    if finding.kind is Kind.NEVER_READ and finding.url:
        return [finding.url.partition("://")[2].partition("#")[0].rstrip("/")[:200] or finding.url]
    if finding.kind in _WORDS_NOT_FOUND:
        return sorted(re.findall(r"\w{1,12}", answer[finding.start : finding.end]), key=len)[-3:]
    return []
