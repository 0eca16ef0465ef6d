"""A page's characters, and what to make of fonts that do not say which ones they show.

Such a font gives its own codes. In some fonts those are ASCII, and in others a cipher.
"""

from __future__ import annotations

import ctypes
import re
from collections import defaultdict
from itertools import compress, repeat
from typing import Any

from pypdfium2 import raw

from didread.content.formats import symbols
from didread.content.formats.pdf import native

UNKNOWN = "\ufffd"

_STRIDE = 3  # a font with no map is found by trying one character in so many
_LONGEST_SIGN = 8  # so few unknown characters are a formula's signs, and no passage
_MEANINGLESS = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_UNKNOWN_WORD = re.compile(f"{UNKNOWN}{{3,}}")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1f]")
_RARE_SIGN = re.compile("[!\"#$%&'*+;<=>?@]")
_WORD = re.compile(
    r"[(\"'`]*+(?:[A-Z]?[a-z]++|[A-Z]++|[\d.,]++)(?:[-'/][A-Za-z]++)*+[.,;:!?)\"']*+"
)
# Where TeX's bitmap fonts keep their ligatures, quotes and dashes: Unicode's ligatures stand in.
_TEX_TEXT = str.maketrans(
    "\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f\x10\x11\x15\x16\x88", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ“”–—•"
)
_TEX_SIGNS = dict(
    zip(
        map(chr, range(0x7C)),
        "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽/|∀∃¬∅ℜℑ⊤⊥"
        "ℵABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶",
        strict=True,
    )
)
_TEX_LARGE_SIGNS = dict(zip("PXQYRZ\x12\x13\x10\x11\x14\x15", "∑∑∏∏∫∫()()[]", strict=True))
_TEX_MATHS = re.compile(
    rb"[TP]XB?(?:SY|EX)[A-C]|(?:CM|LM|TX|PX)B?(SY|EX)|MathSymbols|MS[AB]M|LASY|LINE|LCIRCLE",
    re.IGNORECASE,
)
# pdfTeX names a bitmap font's glyph for its code, as "a97", which is also the name of a dingbat.
_DINGBATS = str.maketrans(
    "✛✜✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣✉✈✇①②③④⑤⑥☛☞✍✎✏✑✕✖",
    "ﬀﬁﬂﬃﬄ\xa0!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOQRSTUVWXYZ[\\]^_`abcdefghijklmnopuvwxyz{|}ﬀﬁﬃﬄ“”–—",
)
_DINGBAT_WORD = re.compile("[❛❡✐♦✉][❜❝❞❣❤❧♠♥♣rst]")


def of(textpage: Any) -> tuple[str, bool]:
    """A character for each of PDFium's, and whether writing is lost among the unknown ones."""
    text, handle = _as_given(textpage), native.handle(textpage)
    if not text.isascii():
        text = symbols.PRIVATE.sub(lambda sign: _in_its_font(sign, handle), text)
    if not any(map(native.is_unmapped, repeat(handle), range(0, len(text), _STRIDE))):
        return text, False
    if len(_DINGBAT_WORD.findall(text)) > 3:
        text = text.translate(_DINGBATS)
    by_font: dict[bytes, list[int]] = defaultdict(list)
    places = range(len(text))
    for index in compress(places, map(native.is_unmapped, repeat(handle), places)):
        by_font[_font_at(index, handle)].append(index)
    characters, lost = list(text), 0
    for font, indices in by_font.items():
        if maths := _TEX_MATHS.search(font):
            signs = {b"SY": _TEX_SIGNS, b"EX": _TEX_LARGE_SIGNS}.get(
                (maths[1] or maths[0][4:6]).upper(), {}
            )
            meant = "".join(signs.get(text[index], UNKNOWN) for index in indices)
        elif _is_ascii(text, indices, is_bitmap=not font):
            meant = "".join(text[index] for index in indices).translate(_TEX_TEXT)
        else:
            meant, lost = UNKNOWN * len(indices), lost + len(indices)
        for index, character in zip(indices, meant, strict=True):
            characters[index] = character
    text = "".join(characters)
    return text, bool(lost) and sum(map(len, _UNKNOWN_WORD.findall(text))) > _LONGEST_SIGN


def _font_at(index: int, handle: ctypes.c_void_p) -> bytes:
    name = ctypes.create_string_buffer(128)
    native.char_font(handle, index, name, ctypes.c_ulong(len(name)), None)
    return name.value


def _in_its_font(sign: re.Match[str], handle: ctypes.c_void_p) -> str:
    name = re.sub(rb"[^a-z\d]", b"", _font_at(sign.start(), handle).lower()).decode()
    known = (font for font in symbols.FONTS if font.replace(" ", "") in name)
    return symbols.in_font(sign[0], max(known, key=len, default=""))


def _is_ascii(text: str, indices: list[int], *, is_bitmap: bool) -> bool:
    """Whether the words that have these characters are spelled as words are."""
    wanted = set(indices)
    words = [
        word[0].translate(_TEX_TEXT)
        for word in re.finditer(r"[^ \r\n]+", text)
        if not wanted.isdisjoint(range(*word.span()))
    ]
    sample = "".join(words)
    if 20 * len(_MEANINGLESS.findall(sample)) > len(sample):
        return False
    letters = [letter for letter in sample.lower() if letter.isalpha()]
    vowels = sum(letter in "aeiouy" for letter in letters)
    if is_bitmap:  # as likely as not a listing, which has few whole words
        return vowels > 0.2 * len(letters) > 0.08 * len(sample) or len(sample) < 30
    whole = sum(map(bool, map(_WORD.fullmatch, words)))
    return 0.25 * len(letters) <= vowels <= 0.6 * len(letters) and whole > 0.55 * len(words)


def is_cipher(text: str) -> bool:
    """Whether a page's text, though its fonts claim a map, is mostly not characters at all."""
    size = len(text) - text.count(" ")
    if text.isascii() and text.replace("\n", "").isprintable():
        # A subset of a font may number its glyphs from "!" on, as they are first used.
        is_odd = size > 60 and 4 * len(_RARE_SIGN.findall(text)) > size and "```" not in text
        return (
            is_odd
            and 3 * sum(map(str.isalpha, text)) < size
            and len(set(_RARE_SIGN.findall(text))) > 7
        )
    return 3 * len(_MEANINGLESS.findall(text)) > size or 12 * len(_CONTROL.findall(text)) > size


def _as_given(textpage: Any) -> str:
    count = textpage.count_chars()
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    if count and raw.FPDFText_GetText(textpage, 0, count, buffer) == count + 1:
        text = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
    characters = native.handle(textpage)
    codes = (native.char_code(characters, n) for n in range(count))
    return "".join(
        "\ufffe" if code == 2 else chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes
    )
