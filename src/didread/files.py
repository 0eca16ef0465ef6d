"""Reading the text files that users bring."""

from __future__ import annotations

import os
from pathlib import Path

from didread.errors import UsageError


def read_text(path: str | os.PathLike[str], kind: str) -> str:
    """A UTF-8 file's text, with any byte-order mark dropped and lines ending in a line feed."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read the {kind} file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"The {kind} file {path} is not UTF-8 text: save it as UTF-8.") from None
