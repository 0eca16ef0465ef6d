"""Every sentence that states something, with the pages that it rests on.

Models cite once for a paragraph, a table or a whole answer. So a sentence with no citation beside
it takes those of its paragraph, then the pages that it names, and otherwise all that was shown.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.layout import BLANK, AnswerBlock, Shape, masked
from didread.checking.attribution.citations import Cite
from didread.checking.attribution.naming import Names, as_a_link
from didread.checking.evidence import scorer
from didread.checking.evidence.overlap import Overlap, Wanted
from didread.checking.evidence.shelf import Shelf
from didread.checking.evidence.sources import Source
from didread.checking.wording import language_of

_MOST_COMPARED = 2  # pages, beside those that a claim cites
_MOST_OWN = 6
_LEAST_WEIGHT = 1.5  # a claim with less has too few telling words to compare
_FOLLOWS = 0.5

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
    is_advice: bool = False  # then it is the writer's own, unless it follows a page

    @cached_property
    def shares_a_language(self) -> bool:
        pages = self.pages if self.basis >= Basis.NAMED else []
        written = {page.shown.language for page in pages} if pages else self.shelf.languages
        return len(written.union([self.language]) - {""}) <= 1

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
                if sentence not in self.recalled and self._states_something(sentence, basis):
                    wanted = Wanted(self._content(sentence, basis), prompt)
                    is_advice = self._is_advice(sentence, basis)
                    yield Claim(sentence, basis, pages, wanted, language, self._shelf, is_advice)

    def _own_basis(self, sentence: Sentence, is_after: bool) -> tuple[Basis, list[Source]] | None:
        """`is_after` a sentence that speaks of a page, "it" is taken for that page."""
        if cites := self._backing.get(sentence):
            return Basis.CITED, list(dict.fromkeys(cite.source for cite in cites))
        attributes = self._says("attributes", sentence.words)
        for naming in self._names.in_text(sentence.prose):
            words = as_a_link(sentence.prose, naming)
            pages = [page for page in naming.pages if page.was_read]
            if attributes and self._says("link_tells", words):
                return (Basis.NAMED if 0 < len(pages) <= _MOST_OWN else Basis.SAID), pages[:_MOST_OWN]
            if 0 < len(pages) <= _MOST_OWN and self._says("link_leads", words):
                return Basis.CARRIED, pages
        if attributes and self._says("page_tells", sentence.words):
            return Basis.SAID, []
        return (Basis.CARRIED, []) if is_after and self._says("it_leads", sentence.words) else None

    def _content(self, sentence: Sentence, basis: Basis) -> str:
        """Without a page's name, which that page holds whatever is said of it."""
        names = self._names.in_text(sentence.statement) if basis is Basis.NAMED else ()
        return masked(sentence.statement, ((n.start, n.end, "") for n in names)).replace(BLANK, "")

    def _states_something(self, sentence: Sentence, basis: Basis) -> bool:
        if basis is Basis.CITED:
            return True
        if sentence.links and self._says("source_label", sentence.words):
            return False
        if sentence.block.shape is Shape.HEADING or sentence.prose.rstrip("*_ ").endswith(
            ("?", "？")
        ):
            return False
        return basis >= Basis.SAID or not self._speaks("own_view", sentence)

    def _is_advice(self, sentence: Sentence, basis: Basis) -> bool:
        if basis is Basis.CITED:  # a "Source:" line is not for the "I'd…" that stands above it
            return not sentence.links and self._says("own_advice", sentence.words)
        return basis < Basis.SAID and self._speaks("advice", sentence)

    def _speaks(self, cue: str, sentence: Sentence) -> bool:
        """In its own words, or in those that lead in to its list."""
        is_listed = sentence.block.shape is not Shape.PARAGRAPH
        lead = self._document.lead_of(sentence) if is_listed else None
        return any(self._says(cue, each.words) for each in (sentence, lead) if each)

    @cached_property
    def recalled(self) -> set[Sentence]:
        """What the writer says is from memory. Said in general, that covers all that is uncited."""
        recalled: set[Sentence] = set()
        is_general = False
        for sentences in self._by_block.values():
            for sentence in sentences:
                asides = _ASIDE.findall(sentence.words)
                if any(self._says("memory", aside) for aside in asides):
                    recalled.add(sentence)
                    if sentence is sentences[-1]:
                        recalled.update(s for s in sentences if s not in self._backing)
                elif self._says("memory", sentence.words):
                    recalled.add(sentence)
                    is_general = True
        if is_general:
            recalled.update(s for s in self._document.sentences if s not in self._backing)
        return recalled
