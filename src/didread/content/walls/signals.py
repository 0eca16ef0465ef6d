"""Finding the phrases of signals.txt in a text.

Phrases are looked up word by word, so the cost follows the text and not the number of phrases.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from didread.text.words import fold
from didread.values.codes import Code

_STEM = 7
# Thai, kana, Han and Hangul: each character is taken as a word.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\ud7af]")
WORD = re.compile(r"[^\W_]+")
_CHOICE = re.compile(r"\(([^()]*)\)")
_RESPELLINGS = (
    ("’", "'"),
    ("cannot", "can not"),
    ("can't", "can not"),
    ("n't", " not"),
    ("'re ", " are "),
    ("'ve ", " have "),
    ("'ll ", " will "),
    ("ł", "l"),
    ("ı", "i"),
    ("ø", "o"),
)


class Found(NamedTuple):
    sections: frozenset[str]  # those that have a phrase in the text
    words: int
    other_words: int  # those in no phrase, numbers aside

    @property
    def has_a_code(self) -> bool:
        return any(" " in section for section in self.sections)

    def codes(self, *strengths: str) -> list[Code]:
        pairs = (section.partition(" ") for section in self.sections)
        return [Code(name) for name, _, kind in pairs if kind in strengths]


class Phrases:
    """The phrases of some sections."""

    def __init__(self, sections: list[str]) -> None:
        # Every start of a phrase is a key; only a whole phrase has sections.
        self._sections: dict[str, tuple[str, ...]] = {}
        for section in sections:
            for spelling in _plain("\n".join(spellings(section))).split("\n"):
                key = ""
                for word in WORD.findall(spelling):
                    self._sections.setdefault(key := key + word[:_STEM] + " ", ())
                self._sections[key] += (section,)

    def find(self, text: str) -> Found:
        words = [word[:_STEM] + " " for word in WORD.findall(_plain(text))]
        found: set[str] = set()
        others = covered_to = 0
        for start, key in enumerate(words):
            end = start + 1
            while (sections := self._sections.get(key)) is not None:
                if sections:
                    found.update(sections)
                    covered_to = max(covered_to, end)
                if end == len(words):
                    break
                key, end = key + words[end], end + 1
            others += start >= covered_to and not words[start][0].isdigit()
        return Found(frozenset(found), len(words), others)


@cache
def of_walls() -> Phrases:
    apart = ("PAYWALL", "markup", "address", "theme")
    return Phrases([name for name in _file() if not any(word in name for word in apart)])


@cache
def of_paywalls() -> Phrases:
    """Apart from the rest, since a long page needs no other."""
    return Phrases([name for name in _file() if name.startswith("PAYWALL") and "cues" not in name])


@cache
def of_themes() -> Phrases:
    return Phrases([name for name in _file() if " theme: " in name])


@cache
def exact(kind: str) -> dict[str, Code]:
    """The entries of every `markup` or every `address` section."""
    sections = (name for name in _file() if name.endswith(f" {kind}"))
    return {entry: Code(name.split()[0]) for name in sections for entry in listed(name)}


@cache
def listed(section: str) -> list[str]:
    return [entry for line in _file()[section] for entry in line.split(None, 1)[1].split(", ")]


def spellings(section: str) -> list[str]:
    """Its phrases, with every choice made."""
    return [" ".join(each.split()) for phrase in listed(section) for each in _spelled(phrase)]


def length(text: str) -> int:
    """About as many characters as the text would take in English."""
    return len(text) if text.isascii() else len(text) + 3 * len(_UNSPACED.findall(text)) // 2


@cache
def _file() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = defaultdict(list)
    name = ""
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif line and not line.startswith("#"):
            sections[name].append(line)
    return dict(sections)


def _spelled(phrase: str) -> Iterator[str]:
    return map("".join, product(*(part.split("|") for part in _CHOICE.split(phrase))))


def _plain(text: str) -> str:
    text = fold(text)
    for written, meant in _RESPELLINGS:
        text = text.replace(written, meant)
    return text if text.isascii() else _UNSPACED.sub(lambda found: f" {found[0]} ", text)
