"""Which kind of file a body is, and the kinds that need no choice of main content."""

from __future__ import annotations

import re
from enum import Enum, auto

from didread.codes import Code
from didread.results import Failure, Page
from didread.words import printable

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|div|p|h1|title|meta)\b", re.IGNORECASE)
_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


class Format(Enum):
    HTML = auto()
    TEXT = auto()
    PDF = auto()
    OTHER = auto()


def charset(content_type: str) -> str | None:
    return match[1] if (match := _CHARSET.search(content_type)) else None


def is_document(start: bytes) -> bool:
    """Whether these first bytes open a PDF or an office file, which is no use unless whole."""
    return start.startswith((b"%PDF-", b"PK\x03\x04"))


def is_media(content_type: str) -> bool:
    """Whether the declared type is one that there is no point in downloading."""
    return content_type.lower().startswith(("image/", "audio/", "video/", "font/"))


def detect(body: bytes | str, content_type: str) -> Format:
    start = body[:1024] if isinstance(body, bytes) else body[:1024].encode(errors="replace")
    if start.startswith(b"%PDF-"):
        return Format.PDF
    if is_media(content_type) or (b"\0" in start and not start.startswith(_MARKS)):
        return Format.OTHER
    if "html" in content_type.lower():
        return Format.HTML
    declared = re.search("text/|json|xml", content_type.lower())
    return Format.HTML if not declared and _HTML_START.search(start) else Format.TEXT


def read_text(body: bytes | str, encoding: str | None) -> Page | Failure:
    if isinstance(body, bytes):
        from turbohtml.detect import detect

        try:
            body = body.decode(encoding or detect(body).codec or "utf-8", "replace")
        except LookupError:
            return read_text(body, None)
    text = printable(body).removeprefix("\ufeff").strip()
    return Page(text=text) if text else Failure(code=Code.EMPTY_PAGE)


def read_pdf(body: bytes | str) -> Page | Failure:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(body if isinstance(body, bytes) else body.encode()) as pdf:
            pages = [printable(page.get_textpage().get_text_range()).strip() for page in pdf]
    except pypdfium2.PdfiumError:
        return Failure(code=Code.UNREADABLE)
    if not any(pages):
        return Failure(code=Code.NO_TEXT_LAYER)
    return Page(text="\n\n".join(f"## Page {n}\n\n{text}" for n, text in enumerate(pages, 1)))
