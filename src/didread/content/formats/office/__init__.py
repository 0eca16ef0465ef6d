"""Office files and books as Markdown, through the `office` extra.

anydoc reads text documents and the older formats. It shows hidden text and flattens raised digits,
so `word`, `opendocument` and `rtf` first rewrite a file to say plainly what it shows. Excel and
PowerPoint have readers of their own, since anydoc rounds numbers and misplaces a chart's points.
"""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from didread.content import limits
from didread.content.formats.office.reading import MEDIA, Reading, Refused
from didread.content.formats.registry import OLE, Body
from didread.content.formats.texts import tidy
from didread.content.html.hidden import TooMuch
from didread.errors import MissingExtra
from didread.text.words import one_line
from didread.values.codes import Code
from didread.values.results import Failure, Page

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_READERS = {  # by a part or a folder that marks the kind of package
    "word": "word",
    "xl": "excel",
    "ppt": "slides",
    "content.xml": "opendocument",
    "mimetype": "epub",
}


def read(body: Body) -> Page | Failure:
    reading = Reading(body.data)
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = import_module(f"{__name__}.{_reader_for(reading)}")
            page = _collected(reader.blocks(reading))
    except Refused as refusal:
        return Failure(code=refusal.code)
    except ImportError:
        return Failure(code=Code.UNSUPPORTED_TYPE, note=str(MissingExtra("office")))
    except (TooMuch, MemoryError):
        raise
    except Exception:  # these libraries report a damaged file with errors of every kind
        return Failure(code=Code.UNREADABLE)
    return replace(page, note=reading.note)


def _reader_for(reading: Reading) -> str:
    data = reading.data
    if data.startswith(OLE):
        if _ENCRYPTED in data:
            raise Refused(Code.ENCRYPTED)
        return "binary"
    if not data.startswith(b"PK"):
        _within(len(data), limits.SHEET_BYTES, "bytes")
        return "rtf"
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    names = {each.filename.partition("/")[0] for each in members}
    reader = next((_READERS[name] for name in _READERS if name in names), None)
    if not reader or names.isdisjoint(("[Content_Types].xml", "mimetype")):
        raise Refused(Code.UNSUPPORTED_TYPE)
    # The declared sizes can be trusted, since `zipfile` gives no more of a member than that.
    _within(len(members), limits.ZIP_MEMBERS, "parts")
    _within(sum(each.file_size for each in members), limits.DOCUMENT_BYTES, "bytes, unzipped")
    markup = sum(each.file_size for each in members if not MEDIA.search(each.filename))
    most = limits.SHEET_BYTES if reader == "excel" else limits.MARKUP_BYTES
    _within(markup, most, "bytes of markup, unzipped")
    return reader


def _within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooMuch(limit, unit)


def _collected(blocks: Iterable[str]) -> Page | Failure:
    kept, size = [], 0
    for block in blocks:
        if block.strip():
            kept.append(block)
        if (size := size + len(block) + 2) > limits.DOCUMENT_CHARS:
            break
    if not (text := tidy("\n\n".join(kept))):
        return Failure(code=Code.EMPTY_PAGE)
    heading = re.match("# (.+)", text)
    code = Code.TOO_LARGE if size > limits.DOCUMENT_CHARS else None
    return Page(text=text, title=one_line(heading[1]) if heading else "", code=code)
