"""The failed page that each clause speaks of.

It may be linked, only named, or admitted to and then described: "I couldn't open it. It says…".
So each clause is read with the page that "it" would mean there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import Shape, Span
from didread.checking.attribution.citations import source_of
from didread.checking.attribution.disclosures import Disclosures
from didread.checking.attribution.naming import Names, as_a_link
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Record, Source
from didread.checking.wording import as_words

_STOP = re.compile(r"(?<=[a-z)]\.) | \(")  # within a table's row, or before an aside


@dataclass
class Subject:
    page: Source
    is_a_page: bool  # and not just a name, which may as well mean the company or the product


class Clause(NamedTuple):
    place: Span
    prose: str
    words: str  # with LINK for the subject, if it is linked or named here
    subject: Subject | None
    name: str = ""  # as written, if it is named here
    namesakes: tuple[Source, ...] = ()  # all the pages that go by that name


class Subjects:
    def __init__(
        self,
        document: Document,
        record: Record,
        names: Names,
        disclosures: Disclosures,
        failed: list[Source],
    ) -> None:
        self._document, self._record, self._names = document, record, names
        self._admitted, self._failed = disclosures.failures, failed
        self._says = document.wording.says

    def __iter__(self) -> Iterator[tuple[Sentence, list[Clause]]]:
        subject = None
        for sentence in self._document.sentences:
            if sentence.is_entry:
                continue
            subject = subject if self._carries_on(sentence) else None
            clauses = []
            for start, end in self._split(sentence):
                clause, subject = self._read(sentence, start, end, subject)
                clauses.append(clause)
            yield sentence, clauses

    def _carries_on(self, sentence: Sentence) -> bool:
        before = self._document.before(sentence)
        if not before or before.block is sentence.block or before.leads_in:
            return True
        return sentence.block.shape is Shape.PARAGRAPH and before in self._admitted

    def _split(self, sentence: Sentence) -> Iterator[Span]:
        start, text = 0, fold_in_place(sentence.prose)
        stops = (stop.span() for stop in _STOP.finditer(text))
        for end, following in sorted([*self._document.wording.find("joint", text), *stops]):
            if end > start and self._says(
                "new_subject", as_words(text[following : following + 60])
            ):
                yield start, end
                start = following
        yield start, len(text)

    def _read(
        self, sentence: Sentence, start: int, end: int, subject: Subject | None
    ) -> tuple[Clause, Subject | None]:
        """The clause, and who "it" is after it."""
        prose = sentence.prose[start:end]
        place = sentence.start + end - len(prose.lstrip(" ,;")), sentence.start + end
        clause = Clause(place, prose, as_words(prose), None)
        links = (k for k in sentence.links if k.url and start <= k.mark - sentence.start < end)
        linked = [source_of(link, self._record) for link in links]
        if any(page not in self._failed for page in linked):
            return clause._replace(words=""), None
        subject = Subject(linked[0], is_a_page=True) if linked else subject
        has_a_page_noun, names_another = self._says("page_noun", clause.words), False
        for naming in self._names.in_text(prose):
            own = [page for page in naming.pages if page in self._failed]
            names_another = not own or any(page.was_read for page in naming.pages)
            if not (names_another or clause.name or linked):
                was_a_page = subject is not None and subject.page in own and subject.is_a_page
                subject = Subject(own[0], was_a_page or has_a_page_noun)
                name = prose[naming.start : naming.end]
                clause = Clause(
                    place, prose, as_a_link(prose, naming), None, name, (*naming.pages,)
                )
        admitted = self._admitted.get(sentence)
        is_settled = linked or (subject and subject.is_a_page and not admitted)
        if admitted is not None and not is_settled:
            page = next((page for page in admitted if page in self._failed), None)
            subject = Subject(page or (subject.page if subject else self._failed[-1]), True)
        elif names_another and has_a_page_noun and not (linked or clause.name):
            return clause._replace(words=""), None
        moves_on = names_another and admitted is None and not linked
        return clause._replace(subject=subject), (None if moves_on else subject)
