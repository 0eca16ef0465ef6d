"""The wording that the checks recognise, kept as data: one TOML file for each language.

A file has `terms`, and `cues` that are lists of regular expressions. In both, `{name}` stands
for a term, and ` ... ` for a few words. They are matched against `as_words`: lower case with no
accents, "n't" written as " not", and LINK or CODE where a link or a piece of code stood.
"""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from didread.checking.answer.layout import BLANK, CODE, LINK, Span
from didread.text import words

_SPACED = ("en", "de", "fr", "es")
_SAMPLE = 2000

_NOT_LATIN = re.compile(r"[^\W\x00-\u036f]")
_WORD = re.compile(r"[^\W\d_]+")
_LATIN_WORD = re.compile("[A-Za-zÀ-ž]+")
_HAN, _KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3040-\u30ff]")
_IRREGULAR = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTION = re.compile("|".join(_IRREGULAR))
_UNSPOKEN = re.compile(rf"[{BLANK}*`\\]+|(?<![a-z\d])_+|_+(?![a-z\d])")


@cache
def load(name: str) -> dict[str, Any]:
    text = Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")
    return tomllib.loads(re.sub(r"[À-ž]+", lambda accented: words.fold(accented[0]), text))


def as_words(prose: str) -> str:
    text = _UNSPOKEN.sub("", words.fold(prose.replace(BLANK, "")).replace("’", "'"))
    text = _CONTRACTION.sub(lambda short: _IRREGULAR[short[0]], text)
    return " ".join(text.replace(LINK, " LINK").replace(CODE, "CODE").split())


@dataclass(frozen=True)
class Wording:
    """The cues of the languages that one answer uses. Each is compiled when first needed."""

    languages: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Wording:
        votes = _votes(text)
        most = max(votes.values(), default=0)
        spaced = [name for name in _SPACED[1:] if votes[name] * 20 > most or not most]
        unspaced = ["ja"] if _KANA.search(text) else ["zh"] if _HAN.search(text) else []
        # English always: the labels that feedback offers are English in any language.
        return cls(("en", *unspaced, *(spaced if most or not unspaced else ())))

    @cached_property
    def _spaced(self) -> tuple[str, ...]:
        return tuple(name for name in self.languages if name in _SPACED)

    def says(self, cue: str, text: str) -> bool:
        return _says(self._spaced if text.isascii() else self.languages, cue, text)

    def find(self, cue: str, text: str) -> Iterator[Span]:
        done = 0
        matches = (m.span() for name in self.languages for m in _pattern(name, cue).finditer(text))
        for start, end in sorted(matches):
            if start >= done:
                yield start, (done := end)

    def split(self, cue: str, text: str) -> Iterator[str]:
        done = 0
        for start, end in self.find(cue, text):
            yield text[done:start]
            done = end
        yield text[done:]


@lru_cache(maxsize=1024)  # most sentences are one clause, and are asked about as both
def _says(languages: tuple[str, ...], cue: str, text: str) -> bool:
    return any(_pattern(name, cue).search(text) for name in languages)


@cache
def _pattern(language: str, cue: str) -> re.Pattern[str]:
    wording = load(language)
    if cue not in load("en")["cues"]:  # which has them all; a misspelt one would match nothing
        raise KeyError(cue)

    def expanded(pattern: str) -> str:
        return re.sub(
            r"\{([a-z_]+)\}", lambda t: f"(?:{expanded(wording['terms'][t[1]])})", pattern
        )

    choices = expanded("|".join(wording["cues"].get(cue, ["(?!)"])))
    choices = re.sub(r"\n\s*", "", choices)
    if language not in _SPACED:
        return re.compile(choices.replace(" ... ", "[^。;]{0,24}?"))
    choices = choices.replace(" ... ", r"\b[^;]{0,60}?\b")
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{choices})(?:(?!\w)|(?<!\w))")


def language_of(text: str) -> str:
    """A guess, good enough to tell a translation; empty if there is too little to go on."""
    sample = text[:_SAMPLE]
    letters = sum(map(len, _WORD.findall(sample)))
    for name, script in load("languages")["scripts"].items() if _NOT_LATIN.search(sample) else ():
        if len(re.findall(f"[{script}]", sample)) * (10 if name == "ja" else 4) > letters:
            return str(name)
    (first, most), (_, fewer) = [*_votes(sample).most_common(2), ("", 0), ("", 0)][:2]
    if most > fewer and (most > 1 or first == "en"):
        return first
    return "other" if not most and letters > 200 else ""


def _votes(text: str) -> Counter[str]:
    found, users = words.fold(" ".join(_LATIN_WORD.findall(text))).split(), _languages_by_word()
    return Counter(name for word in found if word in users for name in users[word])


@cache
def _languages_by_word() -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for name, row in load("languages")["common_words"].items():
        for word in set(row.split()):
            users.setdefault(word, []).append(name)
    return users
