"""Text as words, in scripts with and without spaces."""

from __future__ import annotations

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"

_TERM = rf"([{CJK}]+)|([^\W{CJK}_]+)"  # slow to compile, and a plain read never needs it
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
    """What to look for in other text: word stems, and pairs of CJK characters."""
    found: list[str] = []
    for run, word in re.findall(_TERM, fold(text)):
        if run:
            found += [run[i : i + 2] for i in range(max(1, len(run) - 1))]
        elif word not in _STOP_WORDS:
            found.append(_ENGLISH_ENDING.sub("", word))
    return found


def printable(text: str) -> str:
    """Without the characters that could drive a terminal or break a database or an encoder."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
