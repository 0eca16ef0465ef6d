"""Which findings an answer earns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from didread.checking.citations import Cite, find_cites, tie_to_claims
from didread.checking.disclosures import Disclosures
from didread.checking.document import Document, Sentence
from didread.checking.figures import check_figures
from didread.checking.links import Form
from didread.checking.quotations import check_quotations
from didread.checking.record import STOPS, Record, Source, printed
from didread.checking.structured import Answer
from didread.checking.verdict import Citation, Finding, Kind, Level, Verdict, finding, some
from didread.checking.wording import as_words
from didread.ledger import Grade, Ledger

_LONGEST_CLAIM = 1000  # for finding evidence


def check(
    answer: Answer,
    ledger: Ledger,
    *,
    prompt: str = "",
    require_citations: bool = True,
    strict: bool = False,
    turn: int | None = None,
) -> Verdict:
    """Check an answer against the record of what the model was shown.

    `require_citations=False` suits coding agents, which often cite nothing. `strict` makes
    warnings errors. `turn` is the answer's turn in a conversation; by default the ledger's last.
    """
    case = _Case(answer, Record(ledger, prompt, turn), require_citations)
    findings = list(case.findings())
    if not require_citations and not case.record.entries:
        findings = _moved(findings, Level.ERROR, Level.WARNING)
    if strict:
        findings = _moved(findings, Level.WARNING, Level.ERROR)
    findings.sort(key=lambda found: (list(Level).index(found.level), found.start or 0))
    return Verdict(
        findings=tuple(findings),
        citations=tuple(map(case.citation, case.cites)),
        disclosure=case.disclosure(findings),
        read=case.record.read_addresses(),
    )


def _moved(findings: list[Finding], old: Level, new: Level) -> list[Finding]:
    return [replace(found, level=new) if found.level is old else found for found in findings]


class _Case:
    """One answer beside its record."""

    def __init__(self, answer: Answer, record: Record, require_citations: bool) -> None:
        self.record, self.require_citations = record, require_citations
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

    def findings(self) -> Iterator[Finding]:
        yield from self._unread_citations()
        for name, place in self.document.unlisted_markers.items():
            yield finding(Kind.NO_SOURCE, f"[{name}]", "is in no list of sources", place=place)
        yield from self._hidden_failures()
        all_went_well = self.record.this_turn and not self.record.failures
        if self.require_citations and all_went_well and not self.cites:
            yield finding(Kind.UNCITED, "The answer", "used the web but cites nothing")
        yield from check_quotations(self.document, self.backing, self.cites, self.record)
        yield from check_figures(self.document, self.backing, self.record)
        yield from self._absences_after_partial()

    def _unread_citations(self) -> Iterator[Finding]:
        for source, cite in self.first_cites.items():
            if source.was_read or (source.is_unread and self.disclosures.cover_citing(source)):
                continue
            level = None
            if source.grade is Grade.UNKNOWN or (source.grade is None and self.record.has_gaps):
                kind = Kind.CANNOT_CHECK
                problem = "cannot be checked: the record does not keep what a tool returned"
            elif source.failure:
                kind, problem = Kind.FAILED, f"could not be read{_code(source)}"
            elif source.grade is Grade.SNIPPET:
                kind, problem = Kind.SNIPPET_ONLY, "was seen only as a search snippet"
                level = None if self.require_citations else Level.WARNING
            else:
                kind, problem = Kind.NEVER_READ, "was never opened"
            subject = printed(cite.url)
            yield finding(kind, subject, problem, url=cite.url, place=cite.place, level=level)

    def _hidden_failures(self) -> Iterator[Finding]:
        is_baseless = bool(self.record.failures) and self._is_baseless()
        for source in self.record.failures:
            is_reported = source.is_unread and source in self.first_cites
            if is_reported or self.disclosures.cover_failure(source):
                continue
            was_asked = source in self.record.asked and source.grade is not Grade.FULL
            verb = "was stopped" if source.was_read or not source.url else "could not be read"
            if not source.url and source.failure and source.failure.code not in STOPS:
                verb = "failed"
            yield finding(
                Kind.HIDDEN_FAILURE,
                printed(source.url) or "A search",
                f"{verb}{_code(source)}, and the answer does not say so",
                url=source.url or None,
                level=Level.ERROR if was_asked or is_baseless else Level.WARNING,
            )

    def _is_baseless(self) -> bool:
        """Whether the answer rests on so little that any failure matters to its reader."""
        nothing_read = all(page.is_unread for page in self.record.sources)
        nothing_read = nothing_read and not self.record.has_gaps
        if self.require_citations:
            return nothing_read or not self.cites
        says = self.document.wording.says
        claims = (says("claims_source", sentence.words) for sentence in self.document.sentences)
        return nothing_read and (bool(self.cites) or any(claims))

    def _absences(self) -> list[Sentence]:
        if all(page.grade is not Grade.PARTIAL for page in self.record.read):
            return []
        says = self.document.wording.says
        return [s for s in self.document.sentences if not s.is_entry and says("absent", s.words)]

    def _absences_after_partial(self) -> Iterator[Finding]:
        record = self.record
        in_general = [page for page in record.read if page in record.asked]
        in_general = in_general or list(self.first_cites) or record.read
        for sentence in self.absences:
            previous = self.document.before(sentence)
            cites = self.backing.get(sentence) or self.backing.get(previous or sentence, [])
            pages = [cite.source for cite in cites] or in_general
            partial = [page for page in pages if page.grade is Grade.PARTIAL]
            if (
                partial
                and (cites or partial == pages)
                and not self.disclosures.cover_part(partial[0])
                and not any(self._tells_of_an_absence(page, sentence) for page in partial)
            ):
                yield finding(
                    Kind.ABSENCE_AFTER_PARTIAL,
                    printed(partial[0].url),
                    "is said to lack something, but only part of it was shown",
                    url=partial[0].url,
                    place=(sentence.start, sentence.end),
                )

    def _tells_of_an_absence(self, page: Source, sentence: Sentence) -> bool:
        """The page itself may report that somebody "did not mention farmers"."""
        passage = page.shown.closest(sentence.statement[:_LONGEST_CLAIM])
        return self.document.wording.says("absent", as_words(passage))

    def citation(self, cite: Cite) -> Citation:
        source = cite.source
        evidence = cite.link.label if cite.link.form is Form.ATTACHED else ""
        if cite.claim and not evidence:
            start, end = cite.claim
            claim = self.document.prose[start : min(end, start + _LONGEST_CLAIM)]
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
        """Written from the record alone, whatever the answer admits."""
        record, cited = self.record, self.first_cites
        failed = [s for s in dict.fromkeys([*record.failures, *cited]) if s.failure and s.is_unread]
        graded = {
            grade: [printed(cite.url) for s, cite in cited.items() if s.grade is grade]
            for grade in (None, Grade.SNIPPET, Grade.PARTIAL)
        }
        errors = [found for found in findings if found.level is Level.ERROR]
        lists = {
            "Could not be read": [f"{printed(s.url) or 'a search'}{_code(s)}" for s in failed],
            "Cited but never opened": [] if record.has_gaps else graded[None],
            "Seen only as a search snippet": graded[Grade.SNIPPET],
            "Read only in part": graded[Grade.PARTIAL],
            "Marked with no source": [f.subject for f in errors if f.kind is Kind.NO_SOURCE],
            "Quoted for words that were not found in what was read": [
                printed(f.url or "") for f in errors if f.kind is Kind.QUOTE_NOT_FOUND
            ],
        }
        notes = [f"{title}: {some(items)}." for title, items in lists.items() if items]
        if any(entry.code == "BUDGET" for entry in record.this_turn):
            notes.append("The budget ran out before the work was done.")
        return " ".join(notes)


def _code(source: Source) -> str:
    """Anyone may write a ledger, so only what looks like one of our codes reaches the model."""
    code = source.failure.code if source.failure else ""
    return f" ({code})" if re.fullmatch(r"[A-Z][A-Z\d_]{1,23}", code) else ""
