"""The older binary formats: .doc, .xls and .ppt."""

from __future__ import annotations

import contextlib
import struct
from collections.abc import Iterator

import anydoc

from didread.content.formats.office import converted, old_word
from didread.content.formats.office.reading import Reading, Refused
from didread.values.codes import Code

_FLATTENED = "Raised digits and Symbol letters may read as plain ones: 10⁶ as 106, µg as mg."
_LEFT_OUT = {
    "doc": "Any comments, headers and footers were not read.",
    "ppt": f"Any charts and comments were not read, and hidden slides are shown. {_FLATTENED}",
    "xlsx": f"Any hidden rows and comments were not read, and numbers are as shown. {_FLATTENED}",
}


def blocks(reading: Reading) -> Iterator[str]:
    if (kind := anydoc.format_from_bytes(reading.data)) not in _LEFT_OUT:
        raise Refused(Code.UNSUPPORTED_TYPE)
    reading.remarks.append(_LEFT_OUT[kind])
    found = converted.blocks(reading.data, kind, reading)
    if kind != "doc":
        yield from found
        return
    text, is_mended = "\n\n".join(found), False
    with contextlib.suppress(OSError, LookupError, struct.error):  # anydoc forgives more damage
        text, is_mended = old_word.mended(text, reading.data)
    if not is_mended:
        reading.remarks.append(f"Hidden text may be shown. {_FLATTENED}")
    yield from text.split("\n\n")
