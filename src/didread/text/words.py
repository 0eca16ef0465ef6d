"""Text as words, in scripts with and without spaces."""

from __future__ import annotations

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
UNSPACED = f"{CJK}\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3"  # Thai to Khmer too
COLOUR_CODE = r"\x1b\[[\d;]{0,30}m"  # a terminal's

_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0df3"  # with the letters of India's scripts, which they join
# These are slow to compile, and a plain read never needs them.
_TERM = rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}_]+|[{_VOWEL_SIGNS}]+)++)"
_WORD = rf"[\w{UNSPACED}{_VOWEL_SIGNS}\u0300-\u036f]+"
_ACCENT = re.compile("[\u0300-\u036f]")
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ies|ied|es|ed|e|y|(?<!s)s)$")
# Controls, marks that reorder text, and halves of surrogate pairs, which no encoding accepts.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can did do does for from has have how i in is it its many"
        " me much my of on or page say that the there this to was were what when where which who"
        " why will with you das der die ein eine ist und von wie de des du est et la le les que un"
        " une el en es los las por",
    )
)


def fold(text: str) -> str:
    """Without case, accents or width variants."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize(
        "NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    ).lower()


def terms(text: str) -> list[str]:
    """What to look for in other text: word stems, and pairs of characters where no spaces are."""
    found: list[str] = []
    for run, word in re.findall(_TERM, fold(text)):
        if run:
            found += [run[i : i + 2] for i in range(max(1, len(run) - 1))]
        elif word not in _STOP_WORDS:
            found.append(_ENGLISH_ENDING.sub("", word))
    return found


def words_in(text: str) -> list[str]:
    """As they are written. In a script without spaces, a whole phrase is one."""
    return re.findall(_WORD, text)


def is_unspaced(character: str) -> bool:
    return character >= "\u0e01" and re.match(f"[{UNSPACED}]", character) is not None


def printable(text: str) -> str:
    """Without the characters that could drive a terminal or break a database or an encoder."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
