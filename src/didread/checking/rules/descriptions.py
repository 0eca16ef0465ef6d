"""Words attributed to a page that failed to load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from didread.checking.answer.document import Sentence
from didread.checking.answer.layout import BLANK, Span
from didread.checking.attribution.manner import gives_an_order
from didread.checking.attribution.subjects import Clause, Subject, Subjects
from didread.checking.case import Case, code_of
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Source, printed
from didread.checking.verdict import Finding, Kind, finding
from didread.checking.wording import as_words, language_of

_BACKED = 0.3
_ON_TOPIC = 0.5  # a long clause shares this much with any page on its subject
_LONG_CLAUSE = 9  # terms
_FEWEST_NEW_TERMS = 2
_SOME_NEW_TERMS = 3
_MANY_NEW_TERMS = 5
_MOST_COMPARED = 3
_NOT_DESCRIBING = ("failed", "unread", "own_view", "to_user")

_CONDITION = re.compile(r"^if you [^,]*,")  # on the reader, and not on what the page says
_FIGURE = re.compile(r"(?<![\w.-])\d[\d.,]*+")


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
        self._in_general = Subject(asked[0], is_a_page=False) if is_alone else None

    def descriptions(self) -> Iterator[_Description]:
        case = self._case
        subjects = Subjects(case.document, case.record, case.names, case.disclosures, self._failed)
        spoken_in = None
        for sentence, clauses in subjects:
            if page := self._cited_for_specifics(sentence):
                yield _Description(page, sentence, self._document.place_of([sentence]))
            for clause in clauses:
                meant = clause.subject or self._in_general
                if meant and self._is_attributed(sentence, clause, meant):
                    meant.is_a_page |= meant is clause.subject and not clause.name
                    yield _Description(meant.page, sentence, clause.place)
                elif meant and self._has_it_for_subject(sentence, clause, meant):
                    is_plain = meant.is_a_page and self._is_new(clause.prose, _MANY_NEW_TERMS)
                    yield _Description(meant.page, sentence, clause.place, is_plain)
            subject = clauses[-1].subject
            is_about_a_page = subject and (subject.is_a_page or case.require_citations)
            if sentence in case.disclosures.failures or any(clause.name for clause in clauses):
                spoken_in = sentence.block
            is_beside = sentence.block is spoken_in or self._document.lead_of(sentence)
            if subject and is_about_a_page and is_beside and self._states_as_fact(sentence):
                yield _Description(subject.page, sentence, (sentence.start, sentence.end), False)

    def _is_attributed(self, sentence: Sentence, clause: Clause, meant: Subject) -> bool:
        """With a verb of telling: "Brindle's page says", "it lists"."""
        words = clause.words
        is_told = self._tells("link_tells", words) and not (
            clause.name and self._says("failed", words)
        )
        if is_told and clause.name and not self._is_told_by_others(clause):
            return True
        is_cited = any(cite.source.was_read for cite in self._case.backing.get(sentence, ()))
        points_back = self._says("it_points_back", words)
        if clause.name and not (is_told or self._follows_the_admission(sentence, clause)):
            words = words.partition("LINK")[2]  # in "The post ignores Brindle", the post is another
        if not is_told and (points_back or not is_cited):
            is_told = self._tells("it_tells", words) and (
                meant.is_a_page or self._says("page_tells", words)
            )
        told = self._with_what_follows(sentence, clause.prose)
        return is_told and (self._follows_the_admission(sentence, clause) or self._is_new(told))

    def _follows_the_admission(self, sentence: Sentence, clause: Clause) -> bool:
        """Then "it" is that page, even if another has the words: "It failed, but it says…"."""
        case, subject = self._case, clause.subject
        admission = (
            self._document.before(sentence) if clause.place[0] == sentence.start else sentence
        )
        if not (subject and admission and admission in case.disclosures.failures):
            return False
        cites = [cite for each in (admission, sentence) for cite in case.backing.get(each, ())]
        return (
            self._says("it_points_back", clause.words)
            and len(Wanted(clause.prose).terms) >= _MANY_NEW_TERMS
            and all(subject.page in naming.pages for naming in case.names.in_text(admission.prose))
            and not any(cite.source.was_read for cite in cites)
            and not (subject.page.shown.text or case.record.search_text.text)
            and case.shelf.holds_all_shown
        )

    def _has_it_for_subject(self, sentence: Sentence, clause: Clause, meant: Subject) -> bool:
        """Then any verb will do, so it takes more words that are in nothing shown."""
        is_named = "LINK" in clause.words
        admits = sentence in self._case.disclosures.failures or all(
            self._says(cue, sentence.words) for cue in ("speaker", "trouble")
        )
        is_the_admission = admits and (is_named or clause.place[0] == sentence.start)
        return (
            (meant.is_a_page or (is_named and meant.page in self._case.missed))
            and not is_the_admission
            and self._tells("link_leads" if is_named else "it_leads", clause.words)
            and not any(self._says(cue, clause.words) for cue in _NOT_DESCRIBING)
            and (
                self._is_new(clause.prose, _SOME_NEW_TERMS)
                or (
                    self._follows_the_admission(sentence, clause)
                    and not any(self._says(cue, clause.words) for cue in ("trouble", "lack", "you"))
                )
            )
        )

    def _states_as_fact(self, sentence: Sentence) -> bool:
        """Much that is in nothing shown, with no hedge, and not about the writer or the failure."""
        others = ("own_view", "advice", "unsure", "you", "trouble", "to_user", "in_general")
        lead = self._document.lead_of(sentence)
        words = f"{lead.words if lead else ''} {sentence.words}".strip()
        return (
            sentence not in self._case.disclosures.failures
            and not any(cite.source.grade for cite in self._case.backing.get(sentence, ()))
            and not any(self._says(cue, words) for cue in others)
            and not gives_an_order(sentence)
            and self._case.shelf.languages | {self._language} <= {"en", ""}
            and self._is_new(sentence.statement, _MANY_NEW_TERMS)
        )

    def _tells(self, cue: str, words: str) -> bool:
        """As a fact: not as a guess or a question, nor of the error that the page gave."""
        for _, end in self._document.wording.find(cue, words):
            is_unsure = self._says("unsure", _CONDITION.sub("", words[:end])) or words.endswith("?")
            return not (is_unsure or self._says("of_the_failure", words[end:]))
        return False

    def _with_what_follows(self, sentence: Sentence, prose: str) -> str:
        return " ".join([prose, *(s.statement for s in self._document.introduced_by(sentence))])

    def _is_told_by_others(self, clause: Clause) -> bool:
        """Whether the model could know what that site says: from a hit, or a page that cites it."""
        shown = [*(page.shown for page in self._case.shelf.read), self._case.record.search_text]
        folded = fold_in_place(clause.name)
        return (
            any(page.is_held or page not in self._failed for page in clause.namesakes)
            or any(folded in text.folded for text in shown)
            or not self._case.shelf.holds_all_shown
        )

    def _is_new(self, prose: str, fewest_terms: int = _FEWEST_NEW_TERMS) -> bool:
        """Whether these words are in nothing that was shown."""
        shelf, record = self._case.shelf, self._case.record
        wanted = Wanted(prose.replace(BLANK, ""), record.prompt.vocabulary)
        new = [t for t, weight in wanted.weights.items() if weight > 0.1 and not shelf.has_term(t)]
        count = len(new) + self._has_a_new_figure(prose) * _FEWEST_NEW_TERMS
        if count < fewest_terms:
            return False
        if not shelf.holds_all_shown:
            return False
        if not shelf.languages <= {self._language, ""}:
            # Overlap cannot tell.
            is_named = any(self._case.names.in_text(prose)) and self._language in ("de", "es", "fr")
            return (
                is_named
                or self._says("it_points_back", as_words(prose))
                or self._has_a_new_figure(prose)
            )
        pages = shelf.closest(wanted, _MOST_COMPARED)
        is_long = count >= _SOME_NEW_TERMS and len(wanted.terms) >= _LONG_CLAUSE
        limits = {record.search_text: _BACKED, record.prompt: _BACKED}
        limits |= {p.shown: _ON_TOPIC if is_long and p.was_read else _BACKED for p in pages}
        return all(
            scorer.support(wanted, text.index.overlap(wanted)) < limit
            for text, limit in limits.items()
        )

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
