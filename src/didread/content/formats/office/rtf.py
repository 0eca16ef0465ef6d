"""An RTF file, rewritten so that its text says what its formatting shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from didread.content.formats.office import converted, writing
from didread.content.formats.office.reading import Reading

_TOKEN = re.compile(
    r"\\([a-z]{1,32}+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|([^\\{}\r\n]++)", re.S
)
_FONT = re.compile(r"\\f(\d{1,10})[^;]{0,200}?[ }](Symbol|Wingdings(?: 2)?)[;{]")
_NOT_TEXT = {"fonttbl", "stylesheet", "info", "pict", "fldinst", "listtable", "objdata", "listtext"}
_NOT_TEXT |= {"pntext", "pn", "sp", "bkmkstart", "bkmkend", "colortbl", "datafield"}
_LEFT_OUT = {"annotation": "comment", "header": "header", "footer": "footer"}
_HEIGHTS = {"super": 1, "up": 1, "sub": -1, "dn": -1, "nosupersub": 0}


class _Look(NamedTuple):
    is_text: bool = True
    is_hidden: bool = False
    height: int = 0
    font: str = ""


def blocks(reading: Reading) -> Iterator[str]:
    source = reading.data.decode("latin-1")
    if not re.search(r"\\bin\d", source):  # raw bytes, which must not be changed
        source = _mended(source, reading)
    return converted.blocks(source.encode("latin-1"), "rtf", reading)


def _mended(source: str, reading: Reading) -> str:
    fonts = dict(_FONT.findall(source[:200_000]))
    looks, line = [_Look()], writing.Line()
    is_stand_in = False  # what follows \u is for readers that know no Unicode

    def mend(token: re.Match[str]) -> str:
        nonlocal is_stand_in, line
        word, number, byte, text = token.groups()
        look, was_stand_in, is_stand_in = looks[-1], is_stand_in, word == "u"
        if token[0] == "{":
            looks.append(look)
        elif token[0] == "}" and len(looks) > 1:
            looks.pop()
        elif word == "u":
            return "" if look.is_hidden else token[0]
        elif word:
            looks[-1] = _after(look, word, number, fonts)
            line = writing.Line() if word in ("par", "cell") else line
            if word in _LEFT_OUT:
                reading.left_out[_LEFT_OUT[word]] += 1
        elif (byte or text) and look.is_text:
            if look.is_hidden:
                return "{}"
            if was_stand_in and byte:
                return token[0]
            kept, words = (text[0], text[1:]) if was_stand_in else ("", text or chr(int(byte, 16)))
            if (spelled := line.spell(words, font=look.font, height=look.height)) != words:
                if not look.font:
                    return kept + spelled[0] + token[0][len(kept) :]
                return (
                    kept
                    + "{\\uc0"
                    + "".join(f"\\u{ord(each)} " for each in spelled if ord(each) < 0x8000)
                    + "}"
                )
        return token[0]

    return _TOKEN.sub(mend, source)


def _after(look: _Look, word: str, number: str | None, fonts: dict[str, str]) -> _Look:
    if word in _NOT_TEXT:
        return look._replace(is_text=False)
    if word in _HEIGHTS:
        return look._replace(height=0 if number == "0" else _HEIGHTS[word])
    match word:
        case "plain":
            return _Look(look.is_text)
        case "v":
            return look._replace(is_hidden=number != "0")
        case "f":
            return look._replace(font=fonts.get(number or "", ""))
    return look
