"""Ranges of a text, and whether they add up to the whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from didread.text import urls

Span = tuple[int, int]


def gaps(spans: Iterable[Span], length: int) -> list[Span]:
    """The parts of a text of this length that no span covers."""
    missing, reached = [], 0
    for start, end in (*sorted(spans), (length, length)):
        if start > reached:
            missing.append((reached, start))
        reached = max(reached, end)
    return missing


class Windows:
    """The windows of each page that a model was shown."""

    def __init__(self) -> None:
        self._spans: dict[tuple[str, int, int | None], set[tuple[int, float]]] = {}
        self._changes: Counter[str] = Counter()

    def version(self, url: str, *, has_changed: bool) -> str:
        """A name for the text that the page has now. A new one starts with nothing shown."""
        page = urls.identity(url)
        self._changes[page] += has_changed
        return str(self._changes[page] or "")

    def reach(self, url: str, start: int, end: float, total: int | None = None) -> float:
        """Add a window, and say how far the page has now been shown with no gap.

        Offsets into texts of different lengths do not add up: the page has changed.
        """
        page = urls.identity(url)
        spans = self._spans.setdefault((page, self._changes[page], total), set())
        spans.add((start, end))
        reach = 0.0
        for first, last in sorted(spans):
            if first <= reach:
                reach = max(reach, last)
        return reach
