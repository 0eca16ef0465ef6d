"""One page of a PDF as Markdown, and whether that is all that it shows."""

from __future__ import annotations

from contextlib import closing
from typing import Any

from pypdfium2 import raw

from didread.content.formats.layout.lines import RIGHT_TO_LEFT
from didread.content.formats.pdf import (
    additions,
    characters,
    drawing,
    leftward,
    lettering,
    spaces,
    spelling,
    turning,
    visibility,
    words,
)
from didread.content.formats.pdf.drawing import Patch
from didread.content.formats.pdf.native import Box
from didread.content.formats.pdf.words import Stroke
from didread.content.formats.sheets import Sheet

_MARGIN = 0.12  # of the page, where stamps and running heads go
_LONGEST_STAMP = 300  # characters, if it is in the middle of the page
_SMALLEST_TITLE = 16  # points, on a slide
_FEWEST_OUTLINES = 300  # paths on a page whose letters are shapes
_MOST_ORNAMENTS = 12  # paths on a page that is otherwise blank
_LEAST_PICTURE = 0.04  # of the page; a smaller one is a logo or an icon
_MOST_LABELS = 10  # runs of text on a picture


def read(document: Any, index: int) -> Sheet:
    with closing(document[index]) as page:
        added = additions.of(page, document.formenv and document.formenv.raw)
        if not added.needs_flattening:
            return _sheet(page, added)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        return _sheet(page, added)


def _sheet(page: Any, added: additions.Additions) -> Sheet:
    with closing(page.get_textpage()) as textpage:
        given, is_garbled = characters.of(textpage)
        if not given.isascii() and RIGHT_TO_LEFT.search(given):
            tokens = leftward.tokens(textpage, given)
        else:
            tokens = (spaces if spaces.are_missing(textpage, given) else words).tokens(
                textpage, given
            )
        strokes = words.strokes(textpage, tokens)
    drawn, edges = drawing.of(page), page.get_bbox()
    pictures = [patch for patch in drawn.patches if patch.is_picture]
    cover = sum(visibility.area(patch.box, edges) for patch in pictures) / max(
        visibility.area(edges, edges), 1
    )
    shown, layer = visibility.sorted_out(page, strokes, drawn, pictures if cover > 0.6 else [])
    if not layer:
        unpainted = [stroke for stroke in strokes if not stroke.ink.is_painted]
        layer = lettering.among(page, unpainted, shown, drawn.patches)
    text = spelling.respelled(turning.laid_out(shown + layer, drawn.rules, added))
    if (is_cipher := characters.is_cipher(text)) or is_garbled:
        return Sheet("" if is_cipher else text, unread=True)
    comments = (f"Comment: {comment}" for comment in added.comments)
    text = "\n\n".join(filter(None, (text, *comments)))
    if not shown and not layer:
        return Sheet(text, unread=bool(pictures) or drawn.paths > _MOST_ORNAMENTS)
    may_be_picture = cover >= 0.4 or drawn.paths >= _FEWEST_OUTLINES
    unread = may_be_picture and _is_picture_of_text(page, shown, layer, cover)
    has_picture = cover > _LEAST_PICTURE and _has_bare_picture(pictures, shown + layer, edges)
    return Sheet(text, unread, has_picture=has_picture)


def _has_bare_picture(pictures: list[Patch], strokes: list[Stroke], edges: Box) -> bool:
    """One with lines of text on it is a backdrop, or a scan that its text layer has read."""
    least = _LEAST_PICTURE * visibility.area(edges, edges)
    sizes = [(visibility.area(patch.box, edges), patch.box) for patch in pictures]
    boxes = list(map(visibility.box_of, strokes))
    written = min(len(boxes), _MOST_LABELS)
    return least < sum(
        size
        for size, box in sizes
        if size < least or sum(visibility.overlap(each, box) for each in boxes) < written
    )


def _is_picture_of_text(page: Any, shown: list[Stroke], layer: list[Stroke], cover: float) -> bool:
    """A scan, or letters drawn as shapes. The picture on a cover or a slide is only a backdrop."""
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left) / 2, _MARGIN * (top - bottom)
    middle = (left + across, bottom + down, right - across, top - down)
    if any(visibility.overlap(visibility.box_of(stroke), middle) for stroke in layer):
        return False
    inner = [s.run for s in shown if visibility.overlap(visibility.box_of(s), middle)]
    width, height = page.get_size()
    if not inner and not 0.4 <= cover < 0.6:
        return bool(height > width or all(s.run.size < _SMALLEST_TITLE for s in shown))
    if inner and (
        width > height or cover < 0.6 or sum(len(r.text) for r in inner) > _LONGEST_STAMP
    ):
        return False
    # Paper has no colour to speak of, and is not dark.
    small = page.render(40 / max(width, height), draw_annots=False).to_numpy()[..., :3]
    return bool((small.max(axis=2) - small.min(axis=2)).mean() < 25 and small.mean() > 90)
