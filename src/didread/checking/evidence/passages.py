"""Text that the model was shown, prepared on demand for each kind of look-up."""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from didread.checking.evidence.numbers import Numbers
from didread.checking.wording import language_of
from didread.text import words

_LONGEST_PASSAGE = 400
_MOST_TERMS = 14
_SHORT_TEXT = 3000
_CONTEXT = 30
_MOST_HITS = 20  # a word that is commoner than this says little about where a claim comes from

_MARKUP = re.compile(
    r"\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+(?: \"[^\"\n]{0,200}\")?\)"
    r"|\[offset \d+\]|</?[a-z][a-z0-9]{0,9}(?: [a-z-]+=[^<>\n]{0,300})?/?>"
)
_FOOTNOTE = re.compile(r"\[[\\\[^]{0,3}(?:\d{1,3}|[a-z]|citation needed)\\?\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_PASSAGE_END = re.compile(r"[.!?。！？\n](?:(?<=[.!?])[\"”’)]?\s+(?![a-z\d])|(?<![.!?])\s*)")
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
        self._hits: dict[str, set[int]] = {}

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
        if self.is_short:
            return self.numbers
        text = self.text
        hits = re.finditer(rf"{re.escape(digits)}(?!\d)", text)
        starts = (hit.start() for hit in hits if not text[hit.start() - 1].isdigit())
        windows = (text[max(0, at - _CONTEXT) : at + _CONTEXT] for at in islice(starts, _MOST_HITS))
        # A window may begin or end within a number.
        return Shown(" ; ".join(window.strip("0123456789.,") for window in windows)).numbers

    def has_words(self, pieces: Iterable[str]) -> bool:
        """Whether each piece stands here, whatever its case, punctuation, spacing and markup."""
        wanted = [letters(_MARKUP.sub("]", piece)) for piece in pieces]
        return all(piece in self._letters for piece in wanted)

    @cached_property
    def _letters(self) -> str:
        bare = _FOOTNOTE.sub("", self.folded)
        return letters(bare) if bare == self.folded else f"{letters(bare)} {letters(self.folded)}"

    def closest(self, claim: str) -> str:
        """The passage that shares the most, and the rarest, words with a claim."""
        scores: dict[int, float] = defaultdict(float)
        terms = sorted(dict.fromkeys(words.terms(claim)), key=len, reverse=True)
        for term in terms[:_MOST_TERMS]:
            passages = self._passages_with(term)
            for passage in passages:
                scores[passage] += min(len(term), 6) / len(passages) ** 0.5
        if not scores:
            return ""
        best = max(sorted(scores), key=scores.__getitem__)
        return self.text[self._starts[best] : self._starts[best + 1]].strip()

    def _passages_with(self, term: str) -> set[int]:
        if term not in self._hits:
            found = self._hits[term] = set()
            text, at = self.folded, -1
            for _ in range(_MOST_HITS):
                if (at := text.find(term, at + 1)) < 0:
                    break
                if not (
                    at and term.isascii() and text[at - 1].isascii() and text[at - 1].isalnum()
                ):
                    found.add(bisect_right(self._starts, at) - 1)
        return self._hits[term]

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0]
        for end in (*(stop.end() for stop in _PASSAGE_END.finditer(self.text)), len(self.text)):
            while end - starts[-1] > _LONGEST_PASSAGE:
                limit = starts[-1] + _LONGEST_PASSAGE
                starts.append(self.text.rfind(" ", limit - 80, limit) + 1 or limit)
            starts.append(end)
        return starts
