"""Reading signals.txt, and finding its phrases in a text.

Phrases are looked up word by word, so the cost follows the text and not the number of phrases.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from didread.content.walls.prose import UNSPACED, WORD
from didread.text.words import fold
from didread.values.codes import Code

_STEM = 7
_CHOICE = re.compile(r"\(([^()]*)\)")


class Found(NamedTuple):
    sections: frozenset[str]  # those that have a phrase in the text
    other_words: int  # those in no phrase, numbers aside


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
        return Found(frozenset(found), others)


@cache
def of_paywalls() -> Phrases:
    return Phrases([name for name in _file() if name.startswith("PAYWALL") and "cues" not in name])


@cache
def exact(kind: str) -> dict[str, Code]:
    """The entries of every section of one kind: `markup`, `hints`, `title` or `address`."""
    sections = (name for name in _file() if name.endswith(f" {kind}"))
    return {entry: Code(name.split()[0]) for name in sections for entry in listed(name)}


@cache
def listed(section: str) -> list[str]:
    return [entry for line in _file()[section] for entry in entries(line)]


def spellings(section: str) -> list[str]:
    return [each for phrase in listed(section) for each in spelled(phrase)]


def sections_of(path: Path) -> dict[str, list[str]]:
    """The lines under each `[name]` of a file, without its comments."""
    sections: dict[str, list[str]] = defaultdict(list)
    name = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif line and not line.startswith("#"):
            sections[name].append(line)
    return dict(sections)


def entries(line: str) -> list[str]:
    return line.split(None, 1)[1].split(", ")


def spelled(phrase: str) -> list[str]:
    """The phrase, with every choice made."""
    choices = product(*(part.split("|") for part in _CHOICE.split(phrase)))
    return [" ".join("".join(choice).split()) for choice in choices]


@cache
def _file() -> dict[str, list[str]]:
    return sections_of(Path(__file__).with_suffix(".txt"))


def _plain(text: str) -> str:
    text = fold(text).replace("ł", "l")
    return text if text.isascii() else UNSPACED.sub(lambda found: f" {found[0]} ", text)
