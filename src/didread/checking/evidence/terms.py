"""Text as terms to compare, and how much each one tells."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from didread.text import words

_STEM = 6  # letters: enough to tell words apart, few enough to join "approve" and "approval"
_MOST_REMEMBERED = 200_000
_LONGEST_REMEMBERED = 40

# Bytes split several times faster than a pattern does. Other scripts pass through whole.
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() else 32 for b in range(256))


class _Terms(dict[bytes, tuple[str, ...]]):
    def __missing__(self, token: bytes) -> tuple[str, ...]:
        found = tuple(term[:_STEM] for term in words.terms(token.decode(errors="replace")))
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if len(token) <= _LONGEST_REMEMBERED:
            self[token] = found
        return found


_terms_of = _Terms().__getitem__


def _tokens(text: str) -> list[bytes]:
    return text.encode(errors="replace").lower().translate(_SEPARATORS).split()


def terms_in(text: str) -> list[str]:
    return list(chain.from_iterable(map(_terms_of, _tokens(text))))


def vocabulary_of(text: str) -> set[str]:
    return set(chain.from_iterable(map(_terms_of, set(_tokens(text)))))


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
    return {term: common.get(term, 1.0) for term in terms}


def is_common(word: str) -> bool:
    return all(term in _common() for term in terms_in(word))


def is_ordinary(word: str) -> bool:
    """Whether English pages mostly write it in lower case."""
    return _ordinary().issuperset(words.terms(word))


@cache
def _ordinary() -> frozenset[str]:
    return frozenset(learned()["ordinary_words"].split())
