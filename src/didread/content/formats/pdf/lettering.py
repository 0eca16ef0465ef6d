"""Lettering: words drawn as shapes, a picture or a gradient, with unpainted text in their place.

Office programs write a title with an effect in this way, and design programs all their text.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from didread.content.formats.pdf.drawing import Patch
from didread.content.formats.pdf.visibility import area, box_of, overlap
from didread.content.formats.pdf.words import Stroke

_TALLEST = 3  # ems; a taller picture is no line of writing, and could be used to hide words
_SMALLEST = 4  # points
_LEAST_CONTRAST = 40  # of 255
_MOST_COMPARISONS = 500_000
_PIXELS = 1500  # along the longer side


def among(
    page: Any, unpainted: list[Stroke], shown: list[Stroke], patches: list[Patch]
) -> list[Stroke]:
    """The unpainted runs in whose place the page shows something like letters."""
    if not 0 < len(unpainted) * (len(patches) + len(shown)) < _MOST_COMPARISONS:
        return []
    taken = list(map(box_of, shown))
    likely = [
        stroke
        for stroke in unpainted
        if _is_drawn_over(stroke, patches) and not any(overlap(box_of(stroke), b) for b in taken)
    ]
    if not likely:
        return []
    left, _, _, top = page.get_bbox()
    scale = _PIXELS / max(*page.get_size(), 1)
    picture = page.render(scale, -page.get_rotation() % 360, draw_annots=False).to_numpy()

    def has_stems(stroke: Stroke) -> bool:
        a, b, c, d = box_of(stroke)
        y = min(max(0, int((top - (b + d) / 2) * scale)), len(picture) - 1)
        row = picture[y, max(0, int((a - left) * scale)) : int((c - left) * scale), :3]
        if not row.size:
            return False
        is_ink = abs(row - np.median(row, axis=0)).max(axis=1) > _LEAST_CONTRAST
        return bool(np.count_nonzero(np.diff(is_ink)) >= len(stroke.run.text))

    return list(filter(has_stems, likely))


def _is_drawn_over(stroke: Stroke, patches: list[Patch]) -> bool:
    box, size = box_of(stroke), stroke.run.size
    low = (patch.box for patch in patches if patch.box[3] - patch.box[1] < _TALLEST * size)
    is_legible = size >= _SMALLEST and not stroke.ink.turn
    return is_legible and sum(area(each, box) for each in low) > 0.3 * area(box, box)
