"""Which of a page's text a person can see.

Colours and places only make a run suspect. The page is then drawn with it and without it, and
the run is left out if that makes no difference.
"""

from __future__ import annotations

import ctypes
import math
from ctypes import c_float, c_void_p
from typing import Any

from pypdfium2 import raw

from didread.content.formats.layout.lines import Word
from didread.content.formats.pdf import native
from didread.content.formats.pdf.drawing import Drawing, Patch, is_on_a_layer, text_bounds
from didread.content.formats.pdf.native import Box
from didread.content.formats.pdf.words import SLANTED, Stroke

_LEAST_CONTRAST = 12  # of 255
_LEAST_SCAN = 0.08  # of the page; a smaller picture has no text layer
_LONGEST_STAMP = 40  # words
_BANDS = 40
_MOST_PATCHES = 300  # in a band; with more, drawing the page is quicker
_PIXELS = 1000  # along the longer side

_point, _to_point = native.results(c_float, 2)


def box_of(stroke: Stroke) -> Box:
    """Of its small letters, on the page as it is stored."""
    if stroke.bounds:
        return stroke.bounds
    run = stroke.run
    start, end, low, high = run.left, run.right, run.y, run.y - 0.6 * run.size
    match stroke.ink.turn:
        case 1:
            return high, start, low, end
        case 2:
            return -end, high, -start, low
        case 3:
            return -low, -end, -high, -start
    return min(start, end), -low, max(start, end), -high


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def area(box: Box, edges: Box) -> float:
    """Of its part that is on the page."""
    width = min(box[2], edges[2]) - max(box[0], edges[0])
    return max(0, width) * max(0, min(box[3], edges[3]) - max(box[1], edges[1]))


def _holds(outer: Box, inner: Box, slack: float = 1) -> bool:
    return (
        outer[0] - slack <= inner[0]
        and outer[1] - slack <= inner[1]
        and inner[2] <= outer[2] + slack
        and inner[3] <= outer[3] + slack
    )


def sorted_out(
    page: Any, strokes: list[Stroke], drawing: Drawing, scans: list[Patch]
) -> tuple[list[Stroke], list[Stroke]]:
    """The text that shows, and the text layer of the page's pictures."""
    edges = page.get_bbox()
    least = _LEAST_SCAN * area(edges, edges)
    large = (
        patch for patch in drawing.patches if patch.is_picture and area(patch.box, edges) > least
    )
    pictures = (scans or list(large))[:_MOST_PATCHES]
    bands = _in_bands(drawing.patches, edges)
    shown: list[Stroke] = []
    suspects: list[Stroke] = []
    unseen: list[Stroke] = []
    layer = []
    for stroke in strokes:
        if stroke.ink.turn == SLANTED:
            a, b, c, d = zip(*(text_bounds(each, drawing) for each in stroke.objects), strict=True)
            stroke.bounds = min(a), min(b), max(c), max(d)
        box = box_of(stroke)
        if not overlap(box, edges) and not _holds(edges, box):
            continue
        if not stroke.ink.is_painted:
            if any(overlap(box, patch.box) for patch in pictures):
                layer.append(stroke)
        else:
            patches = bands[_band((box[1] + box[3]) / 2, edges)]
            if not _is_suspect(stroke, box, patches, drawing):
                shown.append(stroke)
            elif _can_be_drawn(stroke):
                suspects.append(stroke)
            else:
                (unseen if _is_plainly_hidden(stroke, box, patches, drawing) else shown).append(
                    stroke
                )
    if suspects:
        seen, hidden = _by_drawing(page, suspects, edges)
        unseen += hidden
        shown = sorted(shown + seen, key=lambda stroke: stroke.run.order)
    # Some scanners put ordinary text under the picture.
    layer += [s for s in unseen if any(overlap(box_of(s), scan.box) for scan in pictures if scans)]
    # A page of real text has no use for a layer, so a backdrop cannot be used to hide words.
    if _words(shown) > max(_LONGEST_STAMP, _words(layer)):
        layer = []
    return shown, layer


def _words(strokes: list[Stroke]) -> int:
    return sum(len(stroke.run.words) for stroke in strokes)


def _in_bands(patches: list[Patch], edges: Box) -> list[list[Patch]]:
    """Those that reach each level strip of the page."""
    bands: list[list[Patch]] = [[] for _ in range(_BANDS)]
    for patch in patches:
        for band in bands[_band(patch.box[1], edges) : _band(patch.box[3], edges) + 1]:
            band.append(patch)
    return bands


def _band(y: float, edges: Box) -> int:
    return int(min(max(0, (y - edges[1]) / max(edges[3] - edges[1], 1) * _BANDS), _BANDS - 1))


def _is_suspect(stroke: Stroke, box: Box, patches: list[Patch], drawing: Drawing) -> bool:
    if len(patches) > _MOST_PATCHES or _is_painted_out(stroke, box, patches, drawing):
        return True
    item = c_void_p(address := stroke.objects[0])
    return address in drawing.layered or is_on_a_layer(item) or _is_cropped(item, box, drawing)


def _can_be_drawn(stroke: Stroke) -> bool:
    """A file may leave the font of a script to the viewer, and this machine may have none."""
    if not any(each.isalpha() and each >= "\u0370" for each in stroke.run.text):
        return True
    fonts = (native.font_of(c_void_p(address)) for address in stroke.objects)
    return all(raw.FPDFFont_GetIsEmbedded(ctypes.cast(font, raw.FPDF_FONT)) for font in fonts)


def _is_plainly_hidden(stroke: Stroke, box: Box, patches: list[Patch], drawing: Drawing) -> bool:
    """Without drawing. A picture over it may be a stamp or a watermark, so only a bar counts."""
    order = drawing.order.get(stroke.objects[0], 0)
    sure = [
        patch
        for patch in patches[:_MOST_PATCHES]
        if patch.order < order or (patch.shade is not None and _holds(patch.box, box))
    ]
    item = c_void_p(stroke.objects[0])
    return _is_painted_out(stroke, box, sure, drawing) or _is_cropped(item, box, drawing)


def _is_painted_out(stroke: Stroke, box: Box, patches: list[Patch], drawing: Drawing) -> bool:
    """Whether something may cover it, or it has the colour of what is under it."""
    order = drawing.order.get(stroke.objects[0], 0)
    is_lost = abs(255 - stroke.ink.shade) < _LEAST_CONTRAST
    middle = (box[1] + box[3]) / 2
    for patch in patches:
        left, bottom, right, top = patch.box
        if bottom < middle < top and left < box[2] - 1 and box[0] + 1 < right:
            if patch.order > order:
                if patch.may_cover:
                    return True
            elif patch.shade is not None and abs(patch.shade - stroke.ink.shade) < _LEAST_CONTRAST:
                is_lost = True
            elif left - 2 < box[0] and box[2] < right + 2:
                is_lost = False
    return is_lost


def _is_cropped(item: c_void_p, box: Box, drawing: Drawing) -> bool:
    clip = c_void_p(native.clip_of(item))
    part = c_void_p()
    for path in range(min(native.count_clips(clip), 4)):
        if native.count_clip_segments(clip, path) not in (4, 5):
            continue
        corners: list[float] = []
        for n in (0, 2):
            part.value = native.clip_segment(clip, path, n)
            native.segment_point(part, *_to_point)
            corners += _point
        (left, right), (bottom, top) = sorted(corners[::2]), sorted(corners[1::2])
        window = (left, bottom, right, top)
        if at := drawing.nested.get(item.value or 0):
            window = native.moved(window, at)
        if not overlap(window, box):
            return True
    return False


def _by_drawing(page: Any, suspects: list[Stroke], edges: Box) -> tuple[list[Stroke], list[Stroke]]:
    scale = _PIXELS / max(edges[2] - edges[0], edges[3] - edges[1], 1)
    boxes = [box_of(stroke) for stroke in suspects]
    crop = (  # only their part of the page is drawn
        *(max(0, min(box[n] for box in boxes) - edges[n] - 9 / scale) for n in (0, 1)),
        *(max(0, edges[n] - max(box[n] for box in boxes) - 9 / scale) for n in (2, 3)),
    )
    left, top = (
        (edges[0] + math.ceil(crop[0] * scale) / scale),
        edges[3] - math.ceil(crop[3] * scale) / scale,
    )

    def drawn(*, with_suspects: bool) -> Any:
        for address in {address for stroke in suspects for address in stroke.objects}:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), with_suspects)
        upright = -page.get_rotation() % 360
        picture = page.render(scale, upright, crop, draw_annots=False, may_draw_forms=False)
        return picture.to_numpy().astype("int16")

    changed = abs(drawn(with_suspects=False) - drawn(with_suspects=True)) > _LEAST_CONTRAST / 2

    def shows(stroke: Stroke) -> bool:
        a, b, c, d = box_of(stroke)
        rows = slice(max(0, int((top - d) * scale)), max(0, int((top - b) * scale) + 1))
        columns = slice(max(0, int((a - left) * scale)), max(0, int((c - left) * scale) + 1))
        return bool(changed[rows, columns].any())

    seen: list[Stroke] = []
    unseen: list[Stroke] = []
    for stroke in suspects:
        run = stroke.run
        if stroke.ink.turn == SLANTED:
            (seen if shows(stroke) else unseen).append(stroke)
            continue
        # A bar may cover one word of a line. A stop or a dash goes with the word before it.
        kept: list[Word] = []
        is_seen = shows(stroke)
        spaces = (n for n, word in enumerate(run.words) if n and word[2][0] == " ")
        for word in run.split(spaces) if is_seen else ():
            if word.right - word.left > 0.9 * run.size and any(map(str.isalnum, word.text)):
                word.left, word.right = word.left + 0.2 * run.size, word.right - 0.2 * run.size
                is_seen = False
            if is_seen := is_seen or shows(Stroke(word, stroke.ink)):
                kept += word.words
        if kept:
            seen.append(Stroke(run.part(kept), stroke.ink, stroke.objects))
        else:
            unseen.append(stroke)
    return seen, unseen
