"""Fonts that keep other signs in the places of letters. In Symbol, "m" is the µ of µg."""

from __future__ import annotations

import re

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA1, 0xE6)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        strict=True,
    )
) | {0xF1: "〉", 0xF2: "∫"}
_WINGDINGS = {
    ord(place): sign
    for place, sign in zip(
        "JKLlnopqruvx\x9f\xa1\xa7\xa8Øßàáâèðûüýþ", "☺😐☹●■☐☐☐☐◆❖☒•○▪☐➢←→↑↓➔⇨✗✓☒☑", strict=True
    )
}
_WINGDINGS_2 = {ord(place): sign for place, sign in zip("OPQRST£", "✗✓☒☑☒☒☐", strict=True)}
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}
PRIVATE = re.compile("[\uf020-\uf0ff]")
_OFFSET = 0xF000  # Windows gives such a font's signs these private-use code points

FONTS = frozenset(_FONTS)


def in_font(text: str, font: str) -> str:
    """What text shows when it is set in this font."""
    if not (signs := _FONTS.get(font.lower())):
        return text
    if signs is _SYMBOL and text.strip() in ("µ", "×"):  # typed as themselves
        return text
    codes = (ord(each) - _OFFSET * bool(PRIVATE.match(each)) for each in text)
    return "".join(signs.get(c, chr(c) if c > 0xFF or c <= 0x20 else "\ufffd") for c in codes)


def without_private_use(text: str) -> str:
    """For when the font is not known. The usual bullets and ticks are those of Wingdings."""

    def sign(found: re.Match[str]) -> str:
        code = ord(found[0]) - _OFFSET
        is_bullet = code in (0xA7, 0xA8, 0xD8, 0x76) or code > 0xFA
        return (_WINGDINGS if is_bullet else _SYMBOL).get(code, found[0])

    return PRIVATE.sub(sign, text)
