"""From glyphs to words: ligatures, accents, and fonts that do not say what they show."""

from __future__ import annotations

import re
import unicodedata

from didread.content.formats import symbols
from didread.content.formats.pdf.words import Stroke

UNKNOWN = "\ufffd"

_RESPELLINGS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_LIGATURE = re.compile(f"[{''.join(_RESPELLINGS)}]")
# Where TeX's bitmap fonts, which have no map, keep their ligatures, quotes and dashes.
_TEX = str.maketrans(
    dict(
        zip(
            "\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f",
            ("ff", "fi", "ffi", "ffl", "ff", "fi", "fl", "ffi", "ffl"),
            strict=True,
        )
    )
    | dict(zip("\x10\x11\x15\x16", "“”–—", strict=True))
)
_LEADER = re.compile(r"\.(?: \.){5,}+")  # the dots that lead to a page number
_MEANINGLESS = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_WORD = re.compile(
    r"[(\"'`]*+(?:[A-Z]?[a-z]++|[A-Z]++|[\d.,]++)(?:[-'/][A-Za-z]++)*+[.,;:!?)\"']*+"
)
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚¸", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0327", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


def mark_unknown(strokes: list[Stroke]) -> bool:
    """Put U+FFFD for each character that has no known meaning. Says if that loses any writing.

    A font with no map gives its own codes. In some fonts those are ASCII, and in others a cipher.
    """
    unmapped = [stroke.run for stroke in strokes if stroke.ink.is_unmapped]
    if not unmapped:
        return False
    sample = " ".join(run.text for run in unmapped)
    is_plain = _is_language(sample.translate(_TEX))
    for run in unmapped:
        run.words = [
            (left, right, text.translate(_TEX) if is_plain else re.sub("[^ ]", UNKNOWN, text))
            for left, right, text in run.words
        ]
    # The odd sign of a formula is no passage.
    lost = sum(size for run in unmapped if (size := len(run.text)) > 3)
    return not is_plain and (lost > 11 or len(unmapped) == len(strokes))


def _is_language(text: str) -> bool:
    words = text.split()
    letters = [letter for letter in text.lower() if letter.isalpha()]
    if not letters:
        return bool(words) and all(map(_WORD.fullmatch, words))
    vowels = sum(letter in "aeiou" for letter in letters) / len(letters)
    return 0.22 < vowels < 0.6 and sum(map(bool, map(_WORD.fullmatch, words))) > 0.55 * len(words)


def is_cipher(text: str) -> bool:
    """Whether a page's text, though its fonts claim a map, is mostly not characters at all."""
    return 3 * len(_MEANINGLESS.findall(text)) > len(text) - text.count(" ")


def respelled(text: str) -> str:
    text = _LEADER.sub(". . . . .", text)
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda found: _RESPELLINGS[found[0]], symbols.without_private_use(text))
    text = _LOOSE_ACCENT.sub(_accented, text)
    # PDFium gives a character beyond U+FFFF as two halves.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _accented(found: re.Match[str]) -> str:
    """TeX draws an accent and then its letter. Before an s or a t, it is someone's apostrophe."""
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 and found[0] not in ("´s", "´m", "´r", "´l") else found[0]
