"""How much `parse` takes on. Below these limits, time and memory grow in step with the input."""

from __future__ import annotations

from didread.values.codes import Code
from didread.values.results import Failure

TEXT_BYTES = 32_000_000
TAGS = 1_000_000
DOCUMENT_BYTES = 200_000_000
PDF_PAGES = 5_000
PIXELS = 60_000_000  # of a picture
MARKUP_BYTES = 20_000_000  # of the XML in a Word or PowerPoint file, which is held whole
SHEET_BYTES = 150_000_000  # of the XML in an Excel file, which is read a row at a time
ZIP_MEMBERS = 20_000
DOCUMENT_CHARS = 12_000_000  # of text taken from one document; the rest is left, as TOO_LARGE


def refusal(limit: int, unit: str) -> Failure:
    return Failure(code=Code.OVER_LIMIT, note=f"The limit is {limit:,} {unit}.")
