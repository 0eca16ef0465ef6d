"""Text as terms to compare, and how much each one tells."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from didread.text import words

_STEM = 6  # letters: enough to tell words apart, few enough to join "approve" and "approval"
_A_PAIR = 0.4  # of CJK characters: pairs overlap, so a word gives several
_MOST_REMEMBERED = 200_000
_LONGEST_REMEMBERED = 40

_BREAK = "\x01"  # between passages

# Bytes split several times faster than a pattern does. Other scripts pass through whole.
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or b == 1 else 32 for b in range(256))


class _Spelled(dict[bytes, str]):
    """A token's terms, each followed by a space."""

    def __missing__(self, token: bytes) -> str:
        terms = words.terms(token.decode(errors="replace"))
        found = "\n " if token == _BREAK.encode() else "".join(f"{t[:_STEM]} " for t in terms)
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if len(token) <= _LONGEST_REMEMBERED:
            self[token] = found
        return found


_spelled = _Spelled().__getitem__


def _spell(text: str) -> str:
    return "".join(
        map(_spelled, text.encode(errors="replace").lower().translate(_SEPARATORS).split())
    )


def terms_in(text: str) -> list[str]:
    return _spell(text).split()


def term_lines(passages: Iterable[str]) -> str:
    """A line for each passage, on which each term has a space before and after it."""
    return " " + _spell(f" {_BREAK} ".join(passage.replace(_BREAK, " ") for passage in passages))


@cache
def learned() -> dict[str, Any]:
    """The arrays that `python -m training.support` writes."""
    arrays: dict[str, Any] = json.loads(Path(__file__).with_name("scorer.json").read_bytes())
    return arrays


@cache
def _common() -> dict[str, float]:
    rows = learned()["term_weights"].items()
    return {term: weight for key, row in rows for weight in [float(key)] for term in row.split()}


def weights_of(terms: Iterable[str]) -> dict[str, float]:
    """Near 0 for a word that any text has, or that writers add by themselves; 1 for a rare one."""
    common = _common()
    return {term: common.get(term) or (_A_PAIR if term >= "\u3040" else 1.0) for term in terms}


def is_common(word: str) -> bool:
    return all(term in _common() for term in terms_in(word))


def is_ordinary(word: str) -> bool:
    """Whether English pages mostly write it in lower case."""
    return _listed("ordinary_words").issuperset(words.terms(word))


def is_a_verb(word: str) -> bool:
    """In the form that gives an order."""
    return word in _listed("verbs")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(learned()[name].split())
