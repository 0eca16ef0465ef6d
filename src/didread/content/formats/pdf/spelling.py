"""From glyphs to words: ligatures, accents and leaders."""

from __future__ import annotations

import re
import unicodedata

_RESPELLINGS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_LIGATURE = re.compile(f"[{''.join(_RESPELLINGS)}]")
_LEADER = re.compile(r"\.(?: ?\.){7,}+")  # the dots that lead to a page number
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚¸", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u0327", strict=True))
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


def respelled(text: str) -> str:
    text = _LEADER.sub(". . . . .", text)
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda found: _RESPELLINGS[found[0]], text)
    text = _LOOSE_ACCENT.sub(_accented, text)
    # PDFium gives a character beyond U+FFFF as two halves.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _accented(found: re.Match[str]) -> str:
    """TeX draws an accent and then its letter. Before an s or a t, it is someone's apostrophe."""
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 and found[0] not in ("´s", "´m", "´r", "´l") else found[0]
