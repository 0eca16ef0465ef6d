"""How much `parse` takes on. Below these limits, time and memory grow in step with the input."""

from __future__ import annotations

from didread.codes import Code
from didread.content.formats import Format
from didread.results import Failure

TEXT_BYTES = 32_000_000
TAGS = 1_000_000
DOCUMENT_BYTES = 200_000_000
PDF_PAGES = 5_000
MARKUP_BYTES = 20_000_000  # of the XML in a Word or PowerPoint file, which is held whole
SHEET_BYTES = 150_000_000  # of the XML in an Excel file, which is read a row at a time
ZIP_MEMBERS = 20_000
DOCUMENT_CHARS = 12_000_000  # of text taken from one document; the rest is left, as TOO_LARGE


def refusal(limit: int, unit: str) -> Failure:
    return Failure(code=Code.OVER_LIMIT, note=f"The limit is {limit:,} {unit}.")


def exceeded_by(body: bytes | str, kind: Format) -> Failure | None:
    most = DOCUMENT_BYTES if kind in (Format.PDF, Format.OFFICE) else TEXT_BYTES
    if len(body) > most:
        return refusal(most, "bytes")
    if len(body) > TAGS and kind in (Format.HTML, Format.XHTML, Format.FEED, Format.SVG):
        tags = body.count(b"<") if isinstance(body, bytes) else body.count("<")
        if tags > TAGS:
            return refusal(TAGS, "tags")
    return None
