"""An audit's findings, counted by kind and by site."""

from __future__ import annotations

from collections import Counter, defaultdict

from didread.checking import Kind, Level, Verdict
from didread.checking.evidence.sources import site
from didread.checking.verdict import MEANINGS
from didread.text.words import count


class Totals:
    def __init__(self) -> None:
        self.by_kind: Counter[tuple[Level, Kind]] = Counter()
        self._by_site: defaultdict[str, Counter[Level]] = defaultdict(Counter)

    def add(self, verdict: Verdict) -> None:
        for finding in verdict.findings:
            self.by_kind[finding.level, finding.kind] += 1
            if finding.level is not Level.NOTE and (host := site(finding.url or "")):
                self._by_site[host][finding.level] += 1

    def in_words(self, level: Level) -> dict[Kind, str]:
        """Such as "2 cited pages never opened", the commonest first."""
        return {
            kind: f"{count(number, MEANINGS[kind].counted_as[0])} {MEANINGS[kind].counted_as[1]}"
            for kind in sorted(Kind, key=lambda kind: -self.by_kind[level, kind])
            if (number := self.by_kind[level, kind])
        }

    @property
    def sites(self) -> list[tuple[str, int, int]]:
        """Each with its errors and its warnings, the worst first."""
        rows = [(host, n[Level.ERROR], n[Level.WARNING]) for host, n in self._by_site.items()]
        return sorted(rows, key=lambda row: (-row[1], -row[2], row[0]))


def problems(verdict: Verdict) -> str:
    """Such as "1 error, 2 warnings"; empty if there is neither."""
    levels = Counter(finding.level for finding in verdict.findings)
    return ", ".join(
        count(levels[level], level) for level in (Level.ERROR, Level.WARNING) if levels[level]
    )
