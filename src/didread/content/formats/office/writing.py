"""How every kind of office file writes a table, a comment, a list's marker and a raised digit."""

from __future__ import annotations

import re
from collections.abc import Iterable

from didread.content import limits
from didread.content.formats import symbols

LONGEST_REPEAT = 100  # of a cell that spans rows, which is in each
_POWER = re.compile(r"[+−–-]|\d")
_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Line:
    """Spells the runs of one paragraph in turn, so that 10⁶ does not read as 106."""

    def __init__(self) -> None:
        self._height = 0
        self._last = ""

    def spell(self, text: str, *, font: str = "", height: int = 0) -> str:
        """`height` is 1 for a superscript, and -1 for a subscript."""
        if not (text := symbols.in_font(text, font)):
            return text
        mark = ""
        if height > 0 >= self._height and _POWER.match(text):
            mark = "^"
        elif height != self._height and self._last.isdigit() and text[0].isdigit():
            mark = "_" if height < 0 else " "
        self._height, self._last = height, text[-1]
        return mark + text


def struck(text: str) -> str:
    words = text.strip()
    return text.replace(words, f"~~{words}~~") if words else text


def is_telling(margin: str) -> bool:
    """Whether a header or a footer says more than the page's number."""
    return bool(re.sub(r"(?i)page|of|[\d\W]", "", margin))


def comment(text: str, author: str | None) -> str:
    by = f" by {author}" if author else ""
    return f"[Comment{by}: {' '.join(text.split())}]"


def ordinal(number: int, kind: str) -> str:
    """`kind` names the numerals, in the words of anydoc or of PowerPoint."""
    kind, text = kind.lower(), ""
    if "alpha" in kind and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif "roman" in kind and 0 < number < 4000:
        for numeral, value in _NUMERALS.items():
            times, number = divmod(number, value)
            text += numeral * times
    return (text.upper() if "upper" in kind or "uc" in kind else text) or str(number)


def table(rows: Iterable[list[str]]) -> str:
    """Without the empty rows. It stops once there is more than a page may hold."""
    lines: list[str] = []
    width = size = 0
    for row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            texts = (" ".join(cell.split()).replace("|", "\\|") for cell in row)
            lines.append(f"| {' | '.join(texts)} |")
            if len(lines) == 1:
                first_width = len(row)
            width, size = max(width, len(row)), size + len(lines[-1])
        if size > limits.DOCUMENT_CHARS:
            break
    if not lines:
        return ""
    # Markdown drops the cells that lie beyond the first row's.
    head = lines[0] + "  |" * (width - first_width)
    return "\n".join([head, "|" + " --- |" * width, *lines[1:]])
