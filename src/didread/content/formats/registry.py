"""Every format that can be read: how it is known, how much of it is taken, and who reads it."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from importlib.util import find_spec

from didread.content import limits
from didread.content.parsed import Parsed
from didread.values.deadline import Deadline
from didread.values.results import Failure, Page

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # holds old and password-protected office files

# A header after other bytes counts only with the binary comment that writers put under it.
_PDF = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*%PDF-|%PDF-\d\.\d\s+%[\x80-\xff]{4}")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class Body:
    """What a reader is given."""

    content: bytes | str
    charset: str | None
    url: str
    requested_url: str
    deadline: Deadline | None = None  # a slow reader stops before it, and gives what it has

    @property
    def data(self) -> bytes:
        content = self.content
        return content if isinstance(content, bytes) else content.encode(errors="replace")


def _is_pdf(start: bytes) -> bool:
    return b"%PDF-" in start[:1024] and _PDF.search(start[:1024]) is not None


def _is_office(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", OLE, b"{\\rtf"))


def _is_picture(start: bytes) -> bool:
    return _PICTURE.match(start) is not None


@functools.cache
def can_recognise() -> bool:
    """Whether the `ocr` extra is installed."""
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


@dataclass(frozen=True, eq=False)
class Spec:
    reader: str  # a function of a `Body`, by its path under `didread.content`
    # Knows a document by its first bytes. A document is no use unless it arrives whole, and is
    # always parsed in a worker. Formats that are text are told apart in `detect`.
    signature: Callable[[bytes], bool] | None = None
    has_tags: bool = False


class Format(Enum):
    HTML = Spec("html.page.read", has_tags=True)
    XHTML = Spec("html.page.read_xhtml", has_tags=True)
    MARKDOWN = Spec("formats.texts.read_markdown")
    TEXT = Spec("formats.texts.read_plain")
    TABLE = Spec("formats.texts.read_as_written")  # CSV or TSV
    JSON = Spec("formats.texts.read_json")
    NOTEBOOK = Spec("formats.notebooks.read")
    LFS_POINTER = Spec("formats.envelopes.read_lfs_pointer")
    XML = Spec("formats.texts.read_xml")
    FEED = Spec("formats.feeds.read_feed", has_tags=True)
    SVG = Spec("formats.feeds.read_drawing", has_tags=True)
    PDF = Spec("formats.pdf.read", signature=_is_pdf)
    OFFICE = Spec("formats.office.read", signature=_is_office)
    PICTURE = Spec("formats.pictures.read", signature=_is_picture)

    def read(self, body: Body) -> Parsed:
        if refusal := self._over_limit(body.content):
            return Parsed(refusal)
        module, name = f"didread.content.{self.value.reader}".rsplit(".", 1)
        found: Parsed | Page | Failure = getattr(import_module(module), name)(body)
        return found if isinstance(found, Parsed) else Parsed(found)

    def _over_limit(self, content: bytes | str) -> Failure | None:
        most = limits.DOCUMENT_BYTES if self.value.signature else limits.TEXT_BYTES
        if len(content) > most:
            return limits.refusal(most, "bytes")
        if self.value.has_tags and len(content) > limits.TAGS:
            tags = content.count(b"<") if isinstance(content, bytes) else content.count("<")
            if tags > limits.TAGS:
                return limits.refusal(limits.TAGS, "tags")
        return None


_SIGNATURES = [(kind.value.signature, kind) for kind in Format if kind.value.signature]


def document_format(start: bytes) -> Format | None:
    """The kind of document that these first bytes open, if they open one."""
    return next((kind for matches, kind in _SIGNATURES if matches(start)), None)


def is_document(start: bytes) -> bool:
    """Whether it is worth fetching whole. A picture is, only if something can read it."""
    kind = document_format(start)
    return kind is not None and (kind is not Format.PICTURE or can_recognise())
