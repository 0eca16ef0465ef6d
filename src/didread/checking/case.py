"""An answer beside its record: all that a rule has to go on."""

from __future__ import annotations

import re

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.links import Form
from didread.checking.answer.structured import Answer
from didread.checking.attribution.citations import Cite, find_cites, tie_to_claims
from didread.checking.attribution.disclosures import Disclosures
from didread.checking.evidence.sources import Record, Source, printed
from didread.checking.judging import Judge
from didread.checking.verdict import MEANINGS, Citation, Finding, some
from didread.values.ledger import Grade

LONGEST_CLAIM = 1000  # for finding evidence


class Case:
    """One answer beside its record."""

    def __init__(
        self, answer: Answer, record: Record, require_citations: bool, judge: Judge | None = None
    ) -> None:
        self.record, self.require_citations, self.judge = record, require_citations, judge
        self.document = Document(answer, record.knows)
        cites = find_cites(self.document, record)
        self.absences = self._absences()
        doubtful = [cite.source for cite in cites if cite.source.is_unread] + record.failures
        doubtful += [page for page in record.read if self.absences and page.grade is Grade.PARTIAL]
        self.disclosures = Disclosures(self.document, record, list(dict.fromkeys(doubtful)))
        excuses = self.disclosures.excuses
        self.cites = [c for c in cites if c.source.was_read or c.link not in excuses]
        self.backing = tie_to_claims(self.document, self.cites)
        self.first_cites: dict[Source, Cite] = {}
        for cite in self.cites:
            self.first_cites.setdefault(cite.source, cite)

    def _absences(self) -> list[Sentence]:
        if all(page.grade is not Grade.PARTIAL for page in self.record.read):
            return []
        says = self.document.wording.says
        return [s for s in self.document.sentences if not s.is_entry and says("absent", s.words)]

    def citation(self, cite: Cite) -> Citation:
        source = cite.source
        evidence = cite.link.label if cite.link.form is Form.ATTACHED else ""
        if cite.claim and not evidence:
            start, end = cite.claim
            claim = self.document.prose[start : min(end, start + LONGEST_CLAIM)]
            evidence = source.shown.closest(claim)
        return Citation(
            url=cite.url,
            grade=source.grade,
            start=cite.link.start,
            end=cite.link.end,
            disclosed=source.is_unread and self.disclosures.cover_citing(source),
            claim=cite.claim,
            evidence=evidence,
        )

    def disclosure(self, findings: list[Finding]) -> str:
        """Written from the record and the findings, whatever the answer admits."""
        record, cited = self.record, self.first_cites
        failed = [s for s in dict.fromkeys([*record.failures, *cited]) if s.failure and s.is_unread]
        graded = {
            grade: [printed(cite.url) for s, cite in cited.items() if s.grade is grade]
            for grade in (None, Grade.SNIPPET, Grade.PARTIAL)
        }
        lists = {
            "Could not be read": [f"{printed(s.url) or 'a search'}{code_of(s)}" for s in failed],
            "Cited but never opened": [] if record.has_gaps else graded[None],
            "Seen only as a search snippet": graded[Grade.SNIPPET],
            "Read only in part": graded[Grade.PARTIAL],
            "Read from an archive": [
                f"{printed(page.url)} (copy of {page.archived})"
                for page in ([*cited] or record.read)
                if page.archived
            ],
        }
        for found in findings:
            if title := MEANINGS[found.kind].told_as:
                lists.setdefault(title, []).append(found.subject)
        notes = [f"{title}: {some(items)}." for title, items in lists.items() if items]
        if any(entry.code == "BUDGET" for entry in record.this_turn):
            notes.append("The budget ran out before the work was done.")
        return " ".join(notes)


def code_of(source: Source) -> str:
    """Anyone may write a ledger, so only what looks like one of our codes reaches the model."""
    code = source.failure.code if source.failure else ""
    return f" ({code})" if re.fullmatch(r"[A-Z][A-Z\d_]{1,23}", code) else ""
