"""An answer beside its record: all that a rule has to go on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import BLANK
from didread.checking.answer.links import Form
from didread.checking.answer.structured import Answer
from didread.checking.attribution.citations import Cite, find_cites, tie_to_claims
from didread.checking.attribution.claims import Basis, Claim, Claims
from didread.checking.attribution.disclosures import Disclosures
from didread.checking.attribution.naming import Names, as_a_link
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.shelf import Shelf
from didread.checking.evidence.sources import Record, Source, printed
from didread.checking.evidence.terms import terms_in
from didread.checking.judging import Judge
from didread.checking.verdict import ARCHIVED, MEANINGS, Citation, Finding, some
from didread.checking.wording import as_words
from didread.values.ledger import Grade

LONGEST_CLAIM = 1000  # for finding evidence
_RETELLING = 0.35  # the share of an answer's sentences that follow a page closely


class Case:
    """One answer beside its record."""

    def __init__(
        self, answer: Answer, record: Record, require_citations: bool, judge: Judge | None = None
    ) -> None:
        self.record, self.require_citations, self.judge = record, require_citations, judge
        self.document = Document(answer, record.knows)
        linked = (link.url for sentence in self.document.sentences for link in sentence.links)
        self.shelf = Shelf(record, map(record.source, linked), len(self.document.text))
        cites = find_cites(self.document, record, self.shelf)
        self.absences = self._absences()
        doubtful = [cite.source for cite in cites if cite.source.is_unread] + record.failures
        doubtful += [page for page in self.shelf.read if self.absences and not page.is_all_seen]
        doubtful = list(dict.fromkeys(doubtful))
        self.disclosures = Disclosures(self.document, record, doubtful, self.names)
        excuses = self.disclosures.excuses
        self.cites = [
            c for c in cites if c.source.was_read or c.source.sought or c.link not in excuses
        ]
        self.backing = tie_to_claims(self.document, self.cites)
        self.first_cites: dict[Source, Cite] = {}
        for cite in self.cites:
            self.first_cites.setdefault(cite.source, cite)

    def _absences(self) -> list[Sentence]:
        if all(page.is_all_seen and not page.sought for page in self.shelf.pages):
            return []
        says = self.document.wording.says
        return [s for s in self.document.sentences if not s.is_entry and says("absent", s.words)]

    @cached_property
    def names(self) -> Names:
        return Names(self.shelf.pages, self.record.prompt.text, self.document.wording)

    @cached_property
    def missed(self) -> set[Source]:
        """The failed pages that the user or the answer names, if none by that name was seen."""
        missed: set[Source] = set()
        asked = re.split(r"(?<=[.?!])\s|\n", self.record.prompt.text[-LONGEST_CLAIM:])
        for prose in (*asked, *(sentence.prose for sentence in self.document.sentences)):
            for naming in self.names.in_text(prose):
                is_unseen = all(page.grade is Grade.FAILED for page in naming.pages)
                as_link = as_a_link(prose, naming)
                if is_unseen and (
                    self.require_citations or self.document.wording.says("link_as_page", as_link)
                ):
                    missed.update(naming.pages)
        return missed

    @cached_property
    def _claims(self) -> Claims:
        return Claims(self.document, self.shelf, self.backing, self.names)

    def parts_of(self, claim: Claim) -> Iterator[Claim]:
        return self._claims.parts_of(claim)

    @property
    def recalled(self) -> set[Sentence]:
        return self._claims.recalled

    @cached_property
    def claims(self) -> list[Claim]:
        """Those that can be compared: the ledger has the text that they may have come from."""
        if not any(page.is_held for page in self.shelf.pages):
            return []
        is_all_held = self.shelf.holds_all_shown
        return [
            claim
            for claim in self._claims
            if all(page.is_held for page in claim.pages)
            and (claim.basis is Basis.CITED or is_all_held)
        ]

    @property
    def is_all_from_the_pages(self) -> bool:
        """A coding agent has seen files too, and a turn with no web use may be about anything."""
        return self.require_citations and bool(self.record.this_turn)

    def is_from_the_pages(self, claim: Claim) -> bool:
        if claim.is_own:
            return claim.follows_a_page
        if self.is_all_from_the_pages:
            return True
        return claim.basis > Basis.NONE or claim.follows_a_page or self._retells_the_pages

    def may_be_from_the_pages(self, claim: Claim) -> bool:
        """An agent that tells of its own work has figures and names from there too."""
        if not self._own_work:
            return self.is_from_the_pages(claim) or not claim.is_own
        return claim.basis > Basis.PARAGRAPH or claim.follows_a_page

    @cached_property
    def _own_work(self) -> int:
        if self.require_citations:
            return 0
        return sum(self.document.wording.says("own_work", s.words) for s in self.document.sentences)

    @cached_property
    def setting(self) -> Features:
        """What a learned model is told of the answer as a whole."""
        return {"is_all_from_the_pages": self.is_all_from_the_pages, "own_work": self._own_work}

    @cached_property
    def _retells_the_pages(self) -> bool:
        following = [claim.follows_a_page for claim in self.claims if claim.is_comparable]
        return sum(following) >= max(2, _RETELLING * len(following))

    @cached_property
    def searched_in_vain(self) -> set[Source]:
        """The pages that are cited for lacking what a search of them did not find."""
        backed = ((s, cite.source) for s, cites in self.backing.items() for cite in cites)
        pairs = [*backed, *((cite.sentence, cite.source) for cite in self.cites)]
        return {page for sentence, page in pairs if self.was_sought_in_vain(page, sentence)}

    def was_sought_in_vain(self, page: Source, sentence: Sentence) -> bool:
        """Whether all that a sentence says the page lacks was searched for, and not found."""
        if not page.sought:
            return False
        text = as_words(self.document.without_labels(sentence))
        wording, sought = self.document.wording, [set(terms_in(each)) for each in page.sought]
        lacking = [
            " ".join(wording.split("no_match", part))
            for part in wording.split("joint", text)
            if wording.says("absent", part) or wording.says("no_match", part)
        ]
        things = [set(terms_in(t)) for part in lacking for t in wording.split("another", part)]
        is_sought = [any(each and each <= thing for each in sought) for thing in things if thing]
        # What comes before the first thing that was sought may be an opening phrase.
        return any(is_sought) and all(is_sought[is_sought.index(True) :])

    def citation(self, cite: Cite) -> Citation:
        source = cite.source
        evidence = cite.link.label if cite.link.form is Form.ATTACHED else ""
        if cite.claim and not evidence:
            start, end = cite.claim
            claim = self.document.prose[start : min(end, start + LONGEST_CLAIM)]
            evidence = source.shown.evidence(claim.replace(BLANK, ""))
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
            ARCHIVED: [
                f"{printed(page.url)} (copy of {page.archived})"
                for page in ([*cited] or self.shelf.read)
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
