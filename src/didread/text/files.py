"""Reading the text files that users bring."""

from __future__ import annotations

import os

from didread.errors import UsageError

STANDARD_INPUT = 0


def read_text(path: str | os.PathLike[str] | int, kind: str) -> str:
    """A UTF-8 file's text, with any byte-order mark dropped and lines ending in a line feed."""
    name = f"the {kind} on standard input" if path == STANDARD_INPUT else f"the {kind} file {path}"
    try:
        with open(path, encoding="utf-8-sig", closefd=path != STANDARD_INPUT) as file:
            text = file.read()
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = None
    if text is None or text[:100].count("\0") > 2:  # UTF-16 with no mark is valid UTF-8 too
        raise UsageError(f"T{name[1:]} is not UTF-8 text: save it as UTF-8.")
    return text
