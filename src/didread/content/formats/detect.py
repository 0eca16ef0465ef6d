"""Which kind of file a body is. Its first bytes count for more than the type that it claims."""

from __future__ import annotations

import re
from collections.abc import Mapping

from didread.content.formats.registry import Format, document_format

_START = 2048
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_MEDIA = re.compile(rb"\x1f\x8b|OggS\0|%!PS")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a]")
_ROOT = re.compile(r"(?:\s|<\?[^>]*+>|<!--.*?-->)*+<(!doctype\s+)?([a-z][\w:.-]*)", re.DOTALL)
_TAG = re.compile(r"<(?:[a-z][a-z0-9-]*(?:/?>|\s+[\w:-]+\s*=|\s+/>)|/[a-z]|!)|&#?\w+;")
_HTML_TAG = re.compile(
    r"<(?:html|head|body|div|p|h[1-6]|title|meta|script|style|link|table|br|a|span|center|img"
    r"|iframe|frameset|main|article|section|header|nav|form|ul|pre|b|font)[\s>/]"
)
_PAGE_TAG = re.compile(r"<(?:html|head|body|title|meta|script|style|link|main|article)[\s>]")
_STRUCTURE = re.compile(r"<(?:html|head|body|title|meta|script|div|table|h1)[\s>]|<p>.*</p>\s*<p>")
_MARKDOWN = re.compile(r"^(?:#{1,6} \S|```)", re.MULTILINE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[\]{"]|(?:-?\d[\d.]*|true|false|null)\s*,))')
_NOTEBOOK = re.compile(r'"(?:cell_type|nbformat|kernelspec)" ?:')
_LFS_POINTER = re.compile(
    r"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*+\n)*+oid .*+\nsize \d++\s*+"
)
_SELF_CLOSED = re.compile(
    r"<(script|title|style|textarea|iframe|noscript|a|div|span)(\s[^<>]*?)?/>|<!\[CDATA\[|\]\]>"
)


def charset(content_type: str) -> str | None:
    return match[1] if (match := _CHARSET.search(content_type)) else None


def is_media(content_type: str, start: bytes = b"") -> bool:
    """Whether there is no point in downloading a body of this type that starts in this way.

    Servers go by the file's name, so they call TypeScript a video and a Go module a tune.
    """
    declared = content_type.lower()
    if not declared.startswith(("image/", "audio/", "video/", "font/")) or "svg" in declared:
        return False
    return (
        not start
        or _is_binary(text := start[:_START].decode(errors="replace"))
        or ("\ufffd" in text[:-1])
    )


def detect(body: bytes | str, headers: Mapping[str, str]) -> Format | None:
    """None for what cannot be read as text."""
    content_type = headers.get("content-type", "").lower()
    head = body[:_START] if body[:_START].strip() else body.lstrip()[:_START]
    start = head if isinstance(head, bytes) else head.encode(errors="replace")
    declared = content_type.partition(";")[0].strip()
    if declared in ("", "text/html") and start[:15].lower() == b"<!doctype html>":
        return Format.HTML  # the usual case, spared the rest
    if document := document_format(start):
        return document
    if is_media(content_type, start) or _MEDIA.match(start):
        return None
    text = _as_ascii(start, content_type if isinstance(body, bytes) else "")
    if _LFS_POINTER.fullmatch(text):
        return Format.LFS_POINTER
    if _JSON.match(text) and _NOTEBOOK.search(text):
        return Format.NOTEBOOK
    # A code host shows a file's source this way, and a browser would not render it.
    if declared == "text/plain" and "nosniff" in headers.get("x-content-type-options", ""):
        return Format.TEXT if not _is_binary(text) else None
    if kind := _by_first_tag(text, declared):
        return kind
    if _is_binary(text):
        return None
    if _JSON.match(text):
        return Format.JSON
    return _by_type(text, declared, whole=len(body) <= _START)


def as_html(xhtml: str) -> str:
    """An HTML parser takes `<script/>` to be open, and would lose the page inside it."""
    return _SELF_CLOSED.sub(lambda m: f"<{m[1]}{m[2] or ''}></{m[1]}>" if m[1] else "", xhtml)


def _as_ascii(start: bytes, content_type: str) -> str:
    """Enough of a decoding to see the markup."""
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return start.decode("utf-16", "replace").lower()
    if "utf-16" in content_type:
        codec = "utf-16-be" if "utf-16be" in content_type else "utf-16-le"
        return start.decode(codec, "replace").lower()
    return start.removeprefix(b"\xef\xbb\xbf").decode("ascii", "replace").lower()


def _is_binary(text: str) -> bool:
    return len(_CONTROLS.findall(text)) > len(text) // 100 + (len(text) > 20)


def _by_first_tag(text: str, declared: str) -> Format | None:
    if not (first := _ROOT.match(text)):
        return None
    is_xml = "xml" in declared or text.lstrip().startswith("<?xml")
    match first[2]:
        case "html":
            return Format.XHTML if is_xml and declared != "text/html" else Format.HTML
        case "rss" | "feed" | "rdf:rdf":
            return Format.FEED
        case "svg" if "html" not in declared:
            return Format.SVG
    if "html" in declared or "markdown" in declared:
        return Format.XML if is_xml and not _HTML_TAG.match(f"<{first[2]}>") else None
    return Format.XML if is_xml or not _HTML_TAG.search(text) else None


def _by_type(text: str, declared: str, *, whole: bool) -> Format:
    if "html" in declared:
        # Servers that were told nothing call everything HTML, which would run its lines together.
        is_plain = not _TAG.search(text) and text.strip() and (whole or text.count("\n") > 10)
        return Format.MARKDOWN if is_plain else Format.HTML
    if "markdown" in declared:
        return Format.MARKDOWN
    if "csv" in declared or "tab-separated" in declared:
        return Format.TABLE
    if _MARKDOWN.search(text) and not re.search("<(?:html|body|pre)[ >]", text):
        return Format.TEXT
    is_typed = declared.startswith("text/") or re.search("script|json|yaml|toml", declared)
    # A README may well open with a centred paragraph or a picture.
    opener = _PAGE_TAG if is_typed else _HTML_TAG
    opens_with_html = opener.match(text.lstrip()) or "<!doctype html" in text[:300]
    if opens_with_html or (not is_typed and _STRUCTURE.search(text)):
        return Format.HTML
    return Format.TEXT if is_typed or not text.lstrip().startswith("<!--") else Format.HTML
