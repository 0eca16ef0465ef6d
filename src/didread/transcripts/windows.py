"""Whether the windows of a page that a model was shown add up to the whole."""

from __future__ import annotations

from didread import urls


class Windows:
    def __init__(self) -> None:
        self._spans: dict[tuple[str, int | None], set[tuple[int, float]]] = {}

    def reach(self, url: str, start: int, end: float, total: int | None = None) -> float:
        """Add a window, and say how far the page has now been shown with no gap.

        Offsets into texts of different lengths do not add up: the page has changed.
        """
        spans = self._spans.setdefault((urls.identity(url), total), set())
        spans.add((start, end))
        reach = 0.0
        for first, last in sorted(spans):
            if first <= reach:
                reach = max(reach, last)
        return reach
