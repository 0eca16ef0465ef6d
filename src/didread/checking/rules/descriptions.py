"""Words attributed to a page that failed to load.

The page may be linked, only named, or admitted to and then described: "I couldn't open it. It
says…". So each clause is read with the page that "it" would mean there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from didread.checking.answer.document import Sentence
from didread.checking.answer.layout import BLANK, Shape, Span
from didread.checking.attribution.citations import source_of
from didread.checking.attribution.naming import as_a_link
from didread.checking.case import Case, code_of
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Source, printed
from didread.checking.verdict import Finding, Kind, finding
from didread.checking.wording import as_words, language_of

_BACKED = 0.3
_FEWEST_NEW_TERMS = 2
_MANY_NEW_TERMS = 5
_MOST_COMPARED = 3

_FIGURE = re.compile(r"(?<![\w.-])\d[\d.,]*+")


@dataclass
class _Subject:
    """The failed page that the answer is speaking of."""

    page: Source
    is_a_page: bool  # and not just a name, which may as well mean the company or the product


class _Description(NamedTuple):
    page: Source
    sentence: Sentence
    place: Span
    is_attributed: bool = True  # or it only stands where the page is being spoken of


def described_pages(case: Case) -> Iterator[Finding]:
    failed = [page for page in case.shelf.pages if page.failure and page.is_unread]
    found = _Reader(case, failed).descriptions() if failed else ()
    reported: set[tuple[Source, bool]] = set()
    for page, sentence, place, is_attributed in sorted(found, key=lambda d: not d.is_attributed):
        is_recalled = sentence in case.recalled
        # Citing it with no caveat is an error already, or is as good as citing the hit.
        is_cited = page in case.first_cites and not case.disclosures.cover_citing(page)
        if (page, is_recalled) in reported or is_cited:
            continue
        reported.add((page, is_recalled))
        subject, problem = printed(page.url), f"could not be read{code_of(page)}"
        if is_recalled:
            kind, problem = Kind.FROM_MEMORY, f"{problem}, and is described from memory"
        elif is_attributed:
            kind, problem = Kind.DESCRIBED_UNREAD, f"{problem}, yet the answer tells what it says"
        else:
            kind, problem = Kind.UNSUPPORTED, f"is in nothing shown, and {subject} {problem}"
            subject = case.document.opening(place)
        yield finding(kind, subject, problem, url=page.url, place=place)


class _Reader:
    def __init__(self, case: Case, failed: list[Source]) -> None:
        self._case, self._document, self._failed = case, case.document, failed
        self._says = case.document.wording.says
        self._language = language_of(case.document.prose)
        # With nothing else to speak of, "the article" can only be the one that failed.
        is_alone = all(page in failed for page in case.shelf.pages) and not case.record.has_gaps
        asked = [page for page in failed if page in case.record.asked] or failed
        self._in_general = _Subject(asked[0], is_a_page=False) if is_alone else None

    def descriptions(self) -> Iterator[_Description]:
        subject = None
        for sentence in self._document.sentences:
            if sentence.is_entry:
                continue
            if not self._carries_on(sentence):
                subject = None
            if page := self._cited_for_specifics(sentence):
                yield _Description(page, sentence, self._document.place_of([sentence]))
            for start, end in self._clauses(sentence):
                subject, page = self._read(sentence, start, end, subject)
                if page:
                    yield _Description(page, sentence, self._place(sentence, start, end))
            is_about_a_page = subject and (subject.is_a_page or self._case.require_citations)
            if subject and is_about_a_page and self._states_as_fact(sentence):
                yield _Description(subject.page, sentence, (sentence.start, sentence.end), False)

    def _states_as_fact(self, sentence: Sentence) -> bool:
        """Much that is in nothing shown, with no hedge, and not about the writer or the failure."""
        others = ("own_view", "advice", "unsure", "you", "trouble", "to_user", "in_general")
        lead = self._document.lead_of(sentence)
        words = f"{lead.words if lead else ''} {sentence.words}".strip()
        return (
            sentence not in self._case.disclosures.failures
            and not any(cite.source.grade for cite in self._case.backing.get(sentence, ()))
            and not any(self._says(cue, words) for cue in others)
            and self._case.shelf.languages | {self._language} <= {"en", ""}
            and self._is_new(sentence.statement, _MANY_NEW_TERMS)
        )

    def _carries_on(self, sentence: Sentence) -> bool:
        before = self._document.before(sentence)
        if not before or before.block is sentence.block or before.leads_in:
            return True
        return sentence.block.shape is Shape.PARAGRAPH and before in self._case.disclosures.failures

    def _clauses(self, sentence: Sentence) -> Iterator[Span]:
        start, text = 0, fold_in_place(sentence.prose)
        for end, following in self._document.wording.find("joint", text):
            if self._says("new_subject", as_words(text[following : following + 60])):
                yield start, end
                start = following
        yield start, len(text)

    def _read(
        self, sentence: Sentence, start: int, end: int, subject: _Subject | None
    ) -> tuple[_Subject | None, Source | None]:
        """Who "it" is after this clause, and the failed page that the clause describes."""
        prose = sentence.prose[start:end]
        words = as_words(prose)
        links = (k for k in sentence.links if k.url and start <= k.mark - sentence.start < end)
        linked = [source_of(link, self._case.record) for link in links]
        if any(page not in self._failed for page in linked):
            return None, None
        is_told = bool(linked) and self._tells("link_tells", words)
        subject = _Subject(linked[0], is_a_page=True) if linked else subject
        names_another = False
        for naming in self._case.names.in_text(prose):
            own = [page for page in naming.pages if page in self._failed]
            if not own or any(page.was_read for page in naming.pages):
                names_another = True
                continue
            was_a_page = subject is not None and subject.page in own and subject.is_a_page
            subject = _Subject(own[0], was_a_page or self._says("page_noun", words))
            names_another = False
            if self._tells("link_tells", as_a_link(prose, naming)):
                name = prose[naming.start : naming.end]
                if not self._is_told_by_others(name, naming.pages) or self._is_new(prose):
                    return subject, own[0]
        admitted = self._case.disclosures.failures.get(sentence)
        if admitted is not None and not (subject and subject.is_a_page and not admitted):
            page = next((page for page in admitted if page in self._failed), None)
            subject = _Subject(page or (subject.page if subject else self._failed[-1]), True)
        elif names_another and not linked and self._says("page_noun", words):
            return None, None
        meant = subject or self._in_general
        is_cited = any(cite.source.was_read for cite in self._case.backing.get(sentence, ()))
        if meant and not is_told and not (is_cited and not self._says("it_points_back", words)):
            is_told = self._tells("it_tells", words) and (
                meant.is_a_page or self._says("page_tells", words)
            )
            if is_told and subject:
                subject.is_a_page = True
        if meant and is_told and self._is_new(self._with_what_follows(sentence, prose)):
            return subject, meant.page
        return (None if names_another and admitted is None and not linked else subject), None

    def _tells(self, cue: str, words: str) -> bool:
        """As a fact: not as a guess or a question, nor of the error that the page gave."""
        for _, end in self._document.wording.find(cue, words):
            is_unsure = self._says("unsure", words[:end]) or words.endswith("?")
            return not (is_unsure or self._says("of_the_failure", words[end:]))
        return False

    def _with_what_follows(self, sentence: Sentence, prose: str) -> str:
        return " ".join([prose, *(s.statement for s in self._document.introduced_by(sentence))])

    def _is_told_by_others(self, name: str, pages: list[Source]) -> bool:
        """Whether the model could know what that site says: from a hit, or a page that cites it."""
        shown = [*(page.shown for page in self._case.shelf.read), self._case.record.search_text]
        folded = fold_in_place(name)
        return (
            any(page.is_held or page not in self._failed for page in pages)
            or any(folded in text.folded for text in shown)
            or not self._case.shelf.holds_all_shown
        )

    def _is_new(self, prose: str, fewest_terms: int = _FEWEST_NEW_TERMS) -> bool:
        """Whether these words are in nothing that was shown."""
        shelf, record = self._case.shelf, self._case.record
        wanted = Wanted(prose.replace(BLANK, ""), record.prompt.vocabulary)
        new = [t for t, weight in wanted.weights.items() if weight > 0.1 and not shelf.has_term(t)]
        if len(new) + self._has_a_new_figure(prose) * _FEWEST_NEW_TERMS < fewest_terms:
            return False
        if not shelf.holds_all_shown:
            return False
        if not shelf.languages <= {self._language, ""}:
            return self._says("it_points_back", as_words(prose))  # overlap cannot tell
        pages = shelf.closest(wanted, _MOST_COMPARED)
        texts = [*(page.shown for page in pages), record.search_text, record.prompt]
        return all(scorer.support(wanted, text.index.overlap(wanted)) < _BACKED for text in texts)

    def _has_a_new_figure(self, prose: str) -> bool:
        figures = (figure.rstrip(".,") for figure in _FIGURE.findall(prose))
        return any(not self._case.shelf.mentions(figure) for figure in figures)

    def _cited_for_specifics(self, sentence: Sentence) -> Source | None:
        """A label beside the link does not make a figure or a quotation any less made up."""
        pages = [cite.source for cite in self._case.backing.get(sentence, ())]
        if not pages or any(page not in self._failed or page.was_a_hit for page in pages):
            return None
        is_specific = self._has_a_new_figure(sentence.statement) or sentence.quotations
        if sentence not in self._case.recalled and (
            not is_specific
            or self._says("unsure", sentence.words.partition("LINK")[0])
            or self._says("status", sentence.words)
        ):
            return None
        return pages[0] if self._is_new(sentence.statement) else None

    def _place(self, sentence: Sentence, start: int, end: int) -> Span:
        clause = sentence.prose[start:end]
        start += len(clause) - len(clause.lstrip(" ,;"))
        return sentence.start + start, sentence.start + end
