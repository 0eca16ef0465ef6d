"""What a page draws besides text: rules, filled shapes and pictures."""

from __future__ import annotations

from collections.abc import Iterable
from ctypes import c_float, c_int, c_uint, c_void_p, cast
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pypdfium2 import raw

from didread.content.formats.pdf import native
from didread.content.formats.pdf.native import Box, Matrix

_THICKEST_RULE = 3.2
_THICKEST_PICTURED_RULE = 1.5  # some programs draw every rule as a picture
_SHORTEST_RULE = 2
_MOST_SEGMENTS = 2000
_MOST_PATHS = 20_000  # more make a map or a plot, which has no rules worth the time

_floats, _to_floats = native.results(c_float, 6)
_modes, _to_modes = native.results(c_int, 2)
_colour, _to_colour = native.results(c_uint, 4)


class Patch(NamedTuple):
    """An area that is painted over."""

    box: Box
    order: int
    shade: float | None  # from 0 for black to 255, if it is one opaque colour
    is_picture: bool = False
    may_cover: bool = True  # an outline or a tint leaves what is under it to be seen


@dataclass(slots=True)
class Drawing:
    rules: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    order: dict[int, int] = field(default_factory=dict)  # of each text object, by its address
    # For each text object inside a form: how the form is placed, and whether it is on a layer.
    nested: dict[int, Matrix] = field(default_factory=dict)
    layered: set[int] = field(default_factory=set)
    paths: int = 0
    objects: int = 0


def shade(red: int, green: int, blue: int) -> float:
    return 0.3 * red + 0.59 * green + 0.11 * blue


def is_on_a_layer(item: c_void_p) -> bool:
    """Whether it is optional content, which a viewer may not show."""
    if not (marks := native.count_marks(item)) or (marks == 1 and native.mark_id(item) >= 0):
        return False
    name, length = (raw.FPDF_WCHAR * 3)(), raw.FPDF_DWORD()
    for n in range(marks):
        mark = raw.FPDFPageObj_GetMark(cast(item, raw.FPDF_PAGEOBJECT), n)
        if raw.FPDFPageObjMark_GetName(mark, name, 6, length) and bytes(name) == b"O\0C\0\0\0":
            return True
    return False


def of(page: Any) -> Drawing:
    drawing = Drawing()
    count = raw.FPDFPage_CountObjects(page)
    _walk(drawing, native.handle(page), native.page_object, count, None, layered=False)
    drawing.rules += _dotted(drawing.dots)
    drawing.rules += map(_transposed, _dotted(map(_transposed, drawing.dots)))
    return drawing


def _transposed(box: Box) -> Box:
    return box[1], box[0], box[3], box[2]


def _dotted(dots: Iterable[Box]) -> list[Box]:
    """The level rules that are drawn a dot at a time."""
    rules: list[Box] = []
    for y, left, right in sorted((round((b + d) / 2, 1), a, c) for a, b, c, d in dots):
        if rules and rules[-1][1] == y and left - rules[-1][2] < _SHORTEST_RULE + 1:
            left = rules.pop()[0]
        rules.append((left, y, right, y))
    return [rule for rule in rules if rule[2] - rule[0] > 3 * _SHORTEST_RULE]


def _walk(
    drawing: Drawing, parent: c_void_p, get: Any, count: int, at: Matrix | None, *, layered: bool
) -> None:
    item, object_type, order = c_void_p(), native.object_type, drawing.order
    for n in range(count):
        item.value = address = get(parent, n)
        kind = object_type(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            order[address] = drawing.objects + n
            if at:
                drawing.nested[address] = at
                if layered:
                    drawing.layered.add(address)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawing.paths += 1
            if drawing.paths < _MOST_PATHS:
                _add_path(drawing, item, at, drawing.objects + n)
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            inner = raw.FPDFFormObj_CountObjects(cast(item, raw.FPDF_PAGEOBJECT))
            within, hides = _matrix(item, at), layered or is_on_a_layer(item)
            drawing.objects += n
            _walk(drawing, c_void_p(address), native.form_object, inner, within, layered=hides)
            drawing.objects -= n
        else:
            box, is_picture = _bounds(item, at), kind == raw.FPDF_PAGEOBJ_IMAGE
            drawing.patches.append(Patch(box, drawing.objects + n, None, is_picture))
            narrow, long = sorted((box[2] - box[0], box[3] - box[1]))
            if is_picture and narrow <= _THICKEST_PICTURED_RULE and long > _SHORTEST_RULE:
                drawing.rules.append(box)
    drawing.objects += count


def _matrix(item: c_void_p, at: Matrix | None) -> Matrix:
    native.object_matrix(item, _to_floats[0])
    return native.product(tuple(_floats), at) if at else tuple(_floats)


def text_bounds(address: int, drawing: Drawing) -> Box:
    return _bounds(c_void_p(address), drawing.nested.get(address))


def _bounds(item: c_void_p, at: Matrix | None) -> Box:
    native.object_bounds(item, *_to_floats[:4])
    box: Box = tuple(_floats[:4])
    return native.moved(box, at) if at else box


def _add_path(drawing: Drawing, path: c_void_p, at: Matrix | None, order: int) -> None:
    left, bottom, right, top = box = _bounds(path, at)
    narrow, long = sorted((right - left, top - bottom))
    if narrow <= _THICKEST_RULE:
        (drawing.rules if long > _SHORTEST_RULE else drawing.dots).append(box)
        return
    native.draw_mode(path, *_to_modes)
    is_filled, is_stroked = _modes
    segments = native.count_segments(path)
    if is_filled:
        is_opaque = native.fill_colour(path, *_to_colour) and _colour[3] == 255
        tone = shade(*_colour[:3]) if is_opaque else None
        drawing.patches.append(Patch(box, order, tone, may_cover=is_opaque and segments < 20))
    if long > 8 and (is_stroked or segments > 5) and segments < _MOST_SEGMENTS:
        drawing.rules += _edges(path, segments, _matrix(path, at))


def _edges(path: c_void_p, segments: int, at: Matrix) -> list[Box]:
    """Its level and upright strokes, unless it is mostly curves, as a letter's outline is."""
    a, b, c, d, e, f = at
    edges, part, curves = [], c_void_p(), 0
    x = y = 0.0
    for n in range(segments):
        part.value = native.segment(path, n)
        native.segment_point(part, _to_floats[0], _to_floats[1])
        u, v = _floats[0], _floats[1]
        from_x, from_y, x, y = x, y, a * u + c * v + e, b * u + d * v + f
        kind = native.segment_type(part)
        if kind == raw.FPDF_SEGMENT_LINETO and (abs(x - from_x) < 0.5) != (abs(y - from_y) < 0.5):
            edges.append((min(x, from_x), min(y, from_y), max(x, from_x), max(y, from_y)))
        elif kind != raw.FPDF_SEGMENT_MOVETO and (curves := curves + 1) > 30:
            return []
    return edges
