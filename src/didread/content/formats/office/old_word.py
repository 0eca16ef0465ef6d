"""What a .doc file's formatting says about its text, which anydoc does not pass on.

The file cannot be rewritten as a package can. So the runs that are hidden, raised or in a symbol
font are looked up in it, and changed where the words around them turn up in the Markdown. The
structures are those of Microsoft's specification, [MS-DOC].
"""

from __future__ import annotations

import re
import struct
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import olefile

from didread.content import limits
from didread.content.formats import symbols
from didread.content.formats.office import writing
from didread.content.html.hidden import TooMuch

_VANISH, _HEIGHT, _FONT, _SIGN, _DELETED = 0x083C, 0x2A48, 0x4A4F, 0x6A09, 0x0800
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_PLAIN = re.compile(r"[^\x00-\x1f]+")
_CONTEXT = 12  # characters on each side
_MOST_MISSES = 50


class _Run(NamedTuple):
    text: str
    look: dict[int, bytes]


def mended(markdown: str, data: bytes) -> tuple[str, bool]:
    """And whether every such run was found."""
    parts, done, misses = [], 0, 0
    for before, written, after, shown in _changes(data):
        at = markdown.find(before + written + after, max(0, done - len(before)))
        if at < 0:
            if (misses := misses + 1) > _MOST_MISSES:
                break
            continue
        parts += [markdown[done : at + len(before)], shown]
        done = at + len(before) + len(written)
    return "".join([*parts, markdown[done:]]), not misses


def _changes(data: bytes) -> Iterator[tuple[str, str, str, str]]:
    with olefile.OleFileIO(data) as file:
        main = file.openstream("WordDocument").read()
        table = file.openstream("1Table" if main[0x0B] & 2 else "0Table").read()

    def structure(at: int) -> bytes:
        start, size = struct.unpack_from("<II", main, at)
        return bytes(table[start : start + size])

    fonts = _fonts(structure(0x112))
    runs = [r for r in _runs(main, structure(0x1A2), structure(0xFA)) if not _is_on(r, _DELETED)]
    line = writing.Line()
    blank = _Run("", {})
    for before, run, after in zip([blank, *runs], runs, [*runs[1:], blank], strict=False):
        font = fonts.get(int.from_bytes(run.look.get(_FONT, b"\xff\xff"), "little"), "")
        height = {b"\1": 1, b"\2": -1}.get(run.look.get(_HEIGHT, b""), 0)
        for piece in _PLAIN.finditer(run.text):
            shown = line.spell(piece[0], font=font, height=height)
            if sign := run.look.get(_SIGN):
                number, code = struct.unpack("<HH", sign)
                shown = symbols.in_font(chr(code), fonts.get(number, ""))
            if _is_on(run, _VANISH):
                shown = ""
            is_within = not shown and piece.end() == len(run.text) and after.text[:1] == " "
            if shown != piece[0] and (written := piece[0] if is_within else piece[0].strip()):
                left = (before.text[-_CONTEXT:] + run.text[: piece.start()])[-_CONTEXT:]
                right = (run.text[piece.end() :][:_CONTEXT] + after.text[:_CONTEXT])[:_CONTEXT]
                lead, _, trail = piece[0].partition(written)
                left = re.split(r"[\x00-\x1f]", left + lead)[-1].lstrip()
                right = re.split(r"[\x00-\x1f]", trail + right)[0].rstrip()
                # Struck text has marks around it in the Markdown.
                left, right = left * (not _is_struck(before)), right * (not _is_struck(after))
                yield left, symbols.without_private_use(written), right, shown.strip()


def _is_on(run: _Run, switch: int) -> bool:
    return run.look.get(switch) in (b"\x01", b"\x81")


def _is_struck(run: _Run) -> bool:
    return _is_on(run, 0x0837)


def _fonts(table: bytes) -> dict[int, str]:
    names, at = [], 4
    while at < len(table):
        entry = table[at + 40 : at + 1 + table[at]]
        names.append(entry.decode("utf-16-le", "replace").partition("\0")[0])
        at += 1 + table[at]
    return dict(enumerate(names))


def _runs(main: bytes, pieces: bytes, pages: bytes) -> Iterator[_Run]:
    """The text is stored in pieces, and its formatting by the places of its bytes."""
    at = 0
    while pieces[at] == 1:
        at += 3 + int.from_bytes(pieces[at + 1 : at + 3], "little")
    count = (len(pieces) - at - 9) // 12
    places = struct.unpack_from(f"<{count + 1}I", pieces, at + 5)
    if places[-1] > limits.DOCUMENT_CHARS:
        raise TooMuch(limits.DOCUMENT_CHARS, "characters")
    looks = sorted(_looks(main, pages), key=lambda each: each[0])
    starts = [start for start, _, _ in looks]
    for n, (first, last) in enumerate(pairwise(places)):
        (place,) = struct.unpack_from("<I", pieces, at + 9 + 4 * count + 8 * n + 2)
        width, codec = (1, "cp1252") if place & 1 << 30 else (2, "utf-16-le")
        start = (place ^ 1 << 30) // 2 if width == 1 else place
        end = start + width * (last - first)
        for low, high, look in looks[max(0, bisect(starts, start) - 1) : bisect(starts, end - 1)]:
            yield _Run(main[max(low, start) : min(high, end)].decode(codec, "replace"), look)


def _looks(main: bytes, pages: bytes) -> Iterator[tuple[int, int, dict[int, bytes]]]:
    count = (len(pages) - 4) // 8
    for number in set(struct.unpack_from(f"<{count}I", pages, 4 * count + 4)):
        page = main[512 * number : 512 * number + 512]
        places = struct.unpack_from(f"<{page[511] + 1}I", page)
        for n, (start, end) in enumerate(pairwise(places)):
            at = 2 * page[4 * len(places) + n]
            yield start, end, _properties(page[at + 1 : at + 1 + page[at]]) if at else {}


def _properties(data: bytes) -> dict[int, bytes]:
    found, at = {}, 0
    while at + 2 < len(data):
        code = int.from_bytes(data[at : at + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or 1 + data[at + 2]
        found[code] = data[at + 2 : at + 2 + size]
        at += 2 + size
    return found
