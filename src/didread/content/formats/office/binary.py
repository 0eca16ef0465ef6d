"""The older binary formats: .doc, .xls and .ppt."""

from __future__ import annotations

from collections.abc import Iterator

import anydoc

from didread.content.formats.office import converted
from didread.content.formats.office.reading import Reading, Refused
from didread.values.codes import Code

_FLATTENED = (
    "In this format, raised digits and Symbol letters read as plain ones (10⁶ as 106, µ as m)"
)
_REMARKS = {
    "doc": f"{_FLATTENED}, hidden text shows, and comments, headers and footers are left out.",
    "ppt": f"{_FLATTENED}, hidden slides show, and charts and comments are left out.",
    "xlsx": f"{_FLATTENED}, numbers are rounded as shown, and hidden rows and comments are left out.",
}


def blocks(reading: Reading) -> Iterator[str]:
    if (kind := anydoc.format_from_bytes(reading.data)) not in _REMARKS:
        raise Refused(Code.UNSUPPORTED_TYPE)
    reading.remarks.append(_REMARKS[kind])
    return converted.blocks(reading.data, kind, reading)
