"""Every sentence that states something, with the pages that it rests on.

Models cite once for a paragraph, a table or a whole answer. So a sentence with no citation beside
it takes those of its paragraph, then the pages that it names, and otherwise all that was shown.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import BLANK, AnswerBlock, Shape, Span, masked
from didread.checking.attribution.citations import Cite
from didread.checking.attribution.naming import Names, as_a_link
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Overlap, Wanted
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.checking.evidence.shelf import Shelf
from didread.checking.evidence.sources import Source
from didread.checking.wording import as_words, language_of

WELL_BACKED = 0.9  # by its own page: then no other is compared
_MOST_COMPARED = 2  # pages, beside those that a claim cites
_MOST_OWN = 6
_LEAST_WEIGHT = 1.5  # a claim with less has too few telling words to compare
_MOST_LIKELY = 2
_FOLLOWS = 0.5
_ALIGNED = 0.2  # of its weight

_ASIDE = re.compile(r"\([^()]{1,80}\)")


class Basis(IntEnum):
    """How plainly a sentence is put forward as coming from the pages."""

    NONE = 0
    PARAGRAPH = 1  # its paragraph cites them, or speaks of what they say
    CARRIED = 2  # "Brindle promises", or "it promises" after a sentence about the page
    SAID = 3  # "the guide says"
    NAMED = 4  # "Brindle's guide says"
    CITED = 5


@dataclass(eq=False)
class Claim:
    sentence: Sentence
    basis: Basis
    pages: list[Source]  # those that the answer gives for it, if any
    wanted: Wanted
    language: str
    shelf: Shelf
    is_own: bool  # the writer's advice, view or memory, unless it follows a page
    attributes: bool  # with a verb of telling
    part: Span | None = None  # if it is only one clause of its sentence

    @cached_property
    def shares_a_language(self) -> bool:
        pages = self.pages if self.basis >= Basis.NAMED else []
        written = {page.shown.language for page in pages} if pages else self.shelf.languages
        return len(written.union([self.language]) - {""}) <= 1

    @cached_property
    def words(self) -> str:
        if not self.part:
            return self.sentence.words
        start, end = (at - self.sentence.start for at in self.part)
        return as_words(self.sentence.prose[start:end])

    @property
    def is_comparable(self) -> bool:
        """Whether word overlap can tell anything."""
        return self.wanted.total >= _LEAST_WEIGHT and self.shares_a_language

    @cached_property
    def compared(self) -> list[Source]:
        """Its own pages, then the likeliest of the rest."""
        own = self.pages[:_MOST_OWN]
        closest = self.shelf.closest(self.wanted, _MOST_COMPARED)
        return list(dict.fromkeys([*own, *closest])) or self.shelf.read[-1:]

    def own_pages_first(self) -> Iterator[Source]:
        """As `compared`, but the rest are not indexed unless its own leave a doubt."""
        yield from (own := self.pages[:_MOST_OWN])
        yield from self.compared[len(own) :]

    def overlap(self, page: Source) -> Overlap:
        if page not in self._overlaps:
            self._overlaps[page] = page.shown.index.overlap(self.wanted)
        return self._overlaps[page]

    @cached_property
    def _overlaps(self) -> dict[Source, Overlap]:
        return {}

    def best_of(self, pages: list[Source]) -> Source:
        return max(pages, key=lambda page: self.overlap(page).chosen) if pages[1:] else pages[0]

    @cached_property
    def likeliest(self) -> list[Source]:
        """The pages that its details should come from, closest first."""
        is_settled = self.basis is Basis.CITED or self.support(self.pages[:1]) >= WELL_BACKED
        pages = self.pages[:_MOST_OWN] if is_settled else self.compared
        if not pages[1:]:
            return pages
        return sorted(pages, key=lambda page: -self.overlap(page).chosen)[:_MOST_LIKELY]

    @cached_property
    def aligned(self) -> list[Shown]:
        """Those of them with a passage that it may follow. Across languages, any may be."""
        return [
            page.shown
            for page in self.likeliest
            if self.overlap(page).window >= _ALIGNED or not self.shares_a_language
        ]

    def support(self, pages: list[Source]) -> float:
        """The chance that it was written from one of these."""
        chances = (scorer.support(self.wanted, self.overlap(page)) for page in pages)
        return max(chances, default=0.0)

    @cached_property
    def follows_a_page(self) -> bool:
        """So closely that it came from there, whatever else the model had seen."""
        return self.is_comparable and self.support(self.compared) >= _FOLLOWS


class Claims:
    def __init__(
        self, document: Document, shelf: Shelf, backing: dict[Sentence, list[Cite]], names: Names
    ) -> None:
        self._document, self._shelf, self._backing, self._names = document, shelf, backing, names
        self._says = document.wording.says
        self._by_block: dict[AnswerBlock, list[Sentence]] = defaultdict(list)
        for sentence in document.sentences:
            if not sentence.is_entry:
                self._by_block[sentence.block].append(sentence)

    def __iter__(self) -> Iterator[Claim]:
        prompt = self._shelf.prompt.vocabulary
        in_general = language_of(self._document.prose)
        is_mixed = len(self._document.wording.languages) > 1
        placed: dict[Sentence, tuple[Basis, list[Source]]] = {}
        for block, sentences in self._by_block.items():
            language = is_mixed and language_of(self._document.prose[block.start : block.end])
            language = language if language and language != "other" else in_general
            cited = [cite.source for s in sentences for cite in self._backing.get(s, ())]
            lead = self._document.lead_of(sentences[0])
            basis, pages = placed.get(lead or sentences[0], (Basis.NONE, []))
            if cited:
                basis, pages = Basis.PARAGRAPH, list(dict.fromkeys(cited))[:_MOST_OWN]
            around = min(basis, Basis.PARAGRAPH), pages
            for sentence in sentences:
                basis, pages = self._own_basis(sentence, is_after=basis > Basis.PARAGRAPH) or around
                if not pages and basis in (Basis.CARRIED, Basis.SAID):
                    pages = around[1]
                placed[sentence] = basis, pages
                around = min(basis, Basis.PARAGRAPH), pages or around[1]
                if self._states_something(sentence, basis):
                    wanted = Wanted(self._content(sentence, basis), prompt)
                    is_own = self._is_own(sentence, basis)
                    own = self._with_those_named(pages, sentence)
                    tells = self._says("attributes", sentence.words)
                    yield Claim(sentence, basis, own, wanted, language, self._shelf, is_own, tells)

    def parts_of(self, claim: Claim) -> Iterator[Claim]:
        """Its clauses, each with its own page: one may be true, and the next made up."""
        sentence, start = claim.sentence, 0
        joints = list(self._document.wording.find("addition", fold_in_place(sentence.statement)))
        for end, following in (*joints, (len(sentence.prose), 0)) if joints else ():
            part = sentence.start + start, sentence.start + end
            named = self._named_in(sentence.prose[start:end])
            cites = (c for c in self._backing.get(sentence, ()) if c.claim and c.claim[1] > part[0])
            cited = [c.source for c in cites if c.claim and c.claim[0] < part[1]]
            text = sentence.statement[start:end].replace(BLANK, "")
            yield replace(
                claim,
                basis=max(claim.basis, Basis.CARRIED) if named else claim.basis,
                pages=named or cited or claim.pages,
                wanted=Wanted(text, self._shelf.prompt.vocabulary),
                attributes=self._says("attributes", as_words(text)),
                part=part,
            )
            start = following

    def _named_in(self, prose: str) -> list[Source]:
        namings = self._names.in_text(prose)
        named = (n.pages[0] for n in namings if not n.pages[1:] and n.pages[0].was_read)
        return list(dict.fromkeys(named))

    def _own_basis(self, sentence: Sentence, is_after: bool) -> tuple[Basis, list[Source]] | None:
        """`is_after` a sentence that speaks of a page, "it" is taken for that page."""
        if cites := self._backing.get(sentence):
            return Basis.CITED, list(dict.fromkeys(cite.source for cite in cites))
        attributes = self._says("attributes", sentence.words)
        for naming in self._names.in_text(sentence.prose):
            words = as_a_link(sentence.prose, naming)
            pages = [page for page in naming.pages if page.was_read]
            is_known = 0 < len(pages) <= _MOST_OWN
            if attributes and self._says("link_tells", words):
                return (Basis.NAMED if is_known else Basis.SAID), pages[:_MOST_OWN]
            if is_known and self._says("link_leads", words):
                return Basis.CARRIED, pages
        if attributes and self._says("page_tells", sentence.words):
            return Basis.SAID, self._named_in(sentence.prose)
        leads = self._says("page_leads", sentence.words) or (
            is_after and self._says("it_leads", sentence.words)
        )
        return (Basis.CARRIED, []) if leads else None

    def _with_those_named(self, pages: list[Source], sentence: Sentence) -> list[Source]:
        """A sentence may set one page beside another, and link only one of them."""
        named = self._named_in(sentence.prose)
        is_miscited = sentence in self._backing and set(named).isdisjoint(pages)
        return pages if is_miscited else list(dict.fromkeys([*pages, *named]))

    def _content(self, sentence: Sentence, basis: Basis) -> str:
        """Without a page's name, which that page holds whatever is said of it."""
        names = self._names.in_text(sentence.statement) if basis is Basis.NAMED else ()
        return masked(sentence.statement, ((n.start, n.end, "") for n in names)).replace(BLANK, "")

    def _states_something(self, sentence: Sentence, basis: Basis) -> bool:
        if sentence in self._labelled_as_recalled:
            return False
        if basis is Basis.CITED:
            return True
        if sentence.links and self._says("source_label", sentence.words):
            return False
        is_a_question = sentence.prose.rstrip("*_ ").endswith(("?", "？"))
        return not (is_a_question or sentence.block.shape is Shape.HEADING)

    def _is_own(self, sentence: Sentence, basis: Basis) -> bool:
        if basis is Basis.CITED:  # a "Source:" line is not for the "I'd…" that stands above it
            return not sentence.links and self._says("own_advice", sentence.words)
        return sentence in self.recalled or (
            basis < Basis.SAID
            and any(self._speaks(cue, sentence) for cue in ("advice", "own_view"))
        )

    def _speaks(self, cue: str, sentence: Sentence) -> bool:
        """In its own words, or in those that lead in to its list."""
        is_listed = sentence.block.shape is not Shape.PARAGRAPH
        lead = self._document.lead_of(sentence) if is_listed else None
        return any(self._says(cue, each.words) for each in (sentence, lead) if each)

    @cached_property
    def recalled(self) -> set[Sentence]:
        """What the writer says is from memory. Said in general, that covers all that is uncited."""
        labelled = self._labelled_as_recalled
        if any(self._says("memory", _ASIDE.sub("", sentence.words)) for sentence in labelled):
            return labelled | {s for s in self._document.sentences if s not in self._backing}
        return labelled

    @cached_property
    def _labelled_as_recalled(self) -> set[Sentence]:
        """A label in brackets at a paragraph's end is for all of it that is uncited."""
        labelled: set[Sentence] = set()
        for sentences in self._by_block.values():
            for sentence in sentences:
                is_aside = any(self._says("memory", a) for a in _ASIDE.findall(sentence.words))
                if is_aside or self._says("memory", sentence.words):
                    labelled.add(sentence)
                if is_aside and sentence is sentences[-1]:
                    labelled.update(s for s in sentences if s not in self._backing)
        return labelled
