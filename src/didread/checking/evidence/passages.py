"""Text that the model was shown, prepared on demand for each kind of look-up."""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from didread.checking.evidence.numbers import Number, Numbers, numbers_in, spelled_numbers_in
from didread.checking.evidence.overlap import Index, Wanted
from didread.checking.wording import language_of
from didread.text import words

_LONGEST_PASSAGE = 1000
_WORTH_ADDING = 0.2  # of a claim's weight
_SHORT_TEXT = 3000
_SHORT_LINES = 200
_CONTEXT = 30
_MOST_HITS = 20
_LONGEST_KEPT = 40_000  # characters

_MARKUP = re.compile(
    r"\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+(?: \"[^\"\n]{0,200}\")?\)"
    r"|\[offset \d+(?:, page \d+)?\]|</?[a-z][a-z0-9]{0,9}(?: [a-z-]+=[^<>\n]{0,300})?/?>"
)
_FOOTNOTE = re.compile(r"\[[\\\[^]{0,3}(?:\d{1,3}|[a-z]|citation needed)\\?\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_PASSAGE_END = re.compile(
    r"[.!?。！？\n|](?:(?<=\|)(?<![^\n]\|)[^\n]*+\s*+"  # a table's row is one passage
    r"|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)[\"”’)]?\s++(?![a-z\d])|(?<![.!?|])\s*+)"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class _FoldedCharacters(dict[int, str]):
    def __missing__(self, point: int) -> str:
        folded = words.fold(chr(point))
        keeps_its_place = len(folded) == 1 and (chr(point).isdecimal() or not folded.isdigit())
        self[point] = folded if keeps_its_place else chr(point)
        return self[point]


_FOLDED = _FoldedCharacters()


def fold_in_place(text: str) -> str:
    """Like `words.fold`, but every character keeps its offset."""
    return (
        text.lower()
        if text.isascii()
        else _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDED), text).lower()
    )


def letters(text: str) -> str:
    """What is left without case, accents, punctuation and spacing."""
    return _NOT_A_LETTER.sub("", words.fold(html.unescape(text)).casefold())


class Shown:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_short = len(text) <= _SHORT_TEXT
        self._near: dict[str, Numbers] = {}
        self._within: dict[tuple[int, int], list[Number]] = {}

    @cached_property
    def folded(self) -> str:
        return fold_in_place(_MARKUP.sub(lambda markup: "]".ljust(len(markup[0])), self.text))

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.folded)

    def numbers_near(self, digits: str) -> Numbers:
        """In a long text, only the numbers around these very digits: far less to go through."""
        if self.is_short or len(self._near) * _SHORT_TEXT > len(self.text) * 4:
            return self.numbers  # by now, reading it all once is the cheaper way
        if digits not in self._near:
            self._near[digits] = self.numbers_around(digits)
        return self._near[digits]

    def numbers_around(self, digits: str) -> Numbers:
        text = self.text
        hits = re.finditer(rf"{re.escape(digits)}(?!\d)", text) if digits in text else ()
        starts = (hit.start() for hit in hits if not text[hit.start() - 1].isdigit())
        windows = (text[max(0, at - _CONTEXT) : at + _CONTEXT] for at in islice(starts, _MOST_HITS))
        # A window may begin or end within a number.
        return Shown(" ; ".join(window.strip("0123456789.,") for window in windows)).numbers

    def numbers_within(self, place: tuple[int, int]) -> list[Number]:
        """In digits or in words, each with its place in the whole text."""
        if place not in self._within:
            start, text = place[0], self.folded[slice(*place)]
            found = (n for n in (*numbers_in(text), *spelled_numbers_in(text)) if n.readings)
            self._within[place] = [
                n._replace(start=start + n.start, end=start + n.end) for n in found
            ]
        return self._within[place]

    def has_words(self, pieces: Iterable[str]) -> bool:
        """Whether the pieces stand here in order, whatever their case, punctuation and markup."""
        wanted = [letters(_MARKUP.sub("]", piece)) for piece in pieces]
        return any(_are_in_order(wanted, text) for text in self._letters)

    @cached_property
    def _letters(self) -> list[str]:
        """A quotation may keep a page's footnote marks, or leave them out."""
        return list(map(letters, dict.fromkeys([_FOOTNOTE.sub("", self.folded), self.folded])))

    @property
    def vocabulary(self) -> set[str]:
        return self.index.vocabulary

    @cached_property
    def index(self) -> Index:
        return Index(self.folded[start:end] for start, end in pairwise(self._starts))

    def passage(self, number: int, reach: int = 0) -> str:
        """A sentence or a table's row, verbatim, with as many neighbours on each side."""
        first, last = max(0, number - reach), min(len(self._starts) - 1, number + reach + 1)
        return self.text[self._starts[first] : self._starts[last]].strip()

    def passage_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def surroundings(self, number: int) -> tuple[int, int]:
        """A passage with its neighbours, or with the short lines of a list that follow it."""
        starts, last = self._starts, len(self._starts) - 1
        beyond = bisect_right(starts, starts[number] + _SHORT_LINES) - 1
        return starts[max(0, number - 1)], starts[min(last, max(number + 2, beyond))]

    def evidence(self, claim: str) -> str:
        """The closest passage, and the one beside it if the claim draws on that too."""
        wanted = Wanted(claim)
        if not self.text or not (ranked := self.index.ranked(wanted, 3)):
            return ""
        best, terms = ranked[0], self.index.terms
        enough = wanted.weight_in(terms(best)) + _WORTH_ADDING * wanted.total
        beside = [n for n in ranked if abs(n - best) == 1]
        used = [
            best,
            *(n for n in beside if wanted.weight_in(terms(best), terms(n)) > enough),
        ]
        return self.text[self._starts[min(used)] : self._starts[max(used) + 1]].strip()

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0]
        for end in (*(stop.end() for stop in _PASSAGE_END.finditer(self.text)), len(self.text)):
            while end - starts[-1] > _LONGEST_PASSAGE:
                limit = starts[-1] + _LONGEST_PASSAGE
                starts.append(self.text.rfind(" ", limit - 80, limit) + 1 or limit)
            starts.append(end)
        return starts


def prepared(text: str) -> Shown:
    """Each answer of a conversation is checked against much the same pages as the one before."""
    return _kept(text) if len(text) <= _LONGEST_KEPT else Shown(text)


_kept = lru_cache(maxsize=48)(Shown)


def _are_in_order(pieces: list[str], text: str) -> bool:
    at = 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True
