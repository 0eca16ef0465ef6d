"""Keeping a document's own text from being taken for Markdown."""

from __future__ import annotations

import re

_LIKE_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~)", re.MULTILINE)


def fenced(code: str, language: str = "") -> str:
    """Empty if there is no code."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{code.rstrip()}\n{fence}" if code.strip() else ""


def as_prose(text: str) -> str:
    """A line that starts with `#` is no heading."""
    return _LIKE_MARKUP.sub(r"\\", text) if "#" in text or "``" in text or "~" in text else text
