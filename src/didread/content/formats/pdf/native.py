"""PDFium's functions that are called for every word or shape, without ctypes' checks.

Checking the arguments and letting go of the interpreter's lock cost more than the calls do. The
caller passes a handle as a `c_void_p`, and a result's place with `byref`.
"""

from __future__ import annotations

import ctypes
from ctypes import c_double, c_int, c_void_p
from typing import Any

from pypdfium2 import raw

Matrix = tuple[float, float, float, float, float, float]
Box = tuple[float, float, float, float]  # left, bottom, right, top


def _direct(function: Any, result: Any = c_int) -> Any:
    direct: Any = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, c_void_p).value or 0)
    direct.argtypes = None
    return direct


char_origin = _direct(raw.FPDFText_GetCharOrigin)
char_box = _direct(raw.FPDFText_GetLooseCharBox)
char_font = _direct(raw.FPDFText_GetFontInfo)
char_code = _direct(raw.FPDFText_GetUnicode)
char_matrix = _direct(raw.FPDFText_GetMatrix)
char_object = _direct(raw.FPDFText_GetTextObject, c_void_p)
char_size = _direct(raw.FPDFText_GetFontSize, c_double)
is_unmapped = _direct(raw.FPDFText_HasUnicodeMapError)
font_of = _direct(raw.FPDFTextObj_GetFont, c_void_p)
render_mode = _direct(raw.FPDFTextObj_GetTextRenderMode)
page_object = _direct(raw.FPDFPage_GetObject, c_void_p)
form_object = _direct(raw.FPDFFormObj_GetObject, c_void_p)
object_type = _direct(raw.FPDFPageObj_GetType)
object_bounds = _direct(raw.FPDFPageObj_GetBounds)
object_matrix = _direct(raw.FPDFPageObj_GetMatrix)
fill_colour = _direct(raw.FPDFPageObj_GetFillColor)
count_marks = _direct(raw.FPDFPageObj_CountMarks)
mark_id = _direct(raw.FPDFPageObj_GetMarkedContentID)
clip_of = _direct(raw.FPDFPageObj_GetClipPath, c_void_p)
count_clips = _direct(raw.FPDFClipPath_CountPaths)
count_clip_segments = _direct(raw.FPDFClipPath_CountPathSegments)
clip_segment = _direct(raw.FPDFClipPath_GetPathSegment, c_void_p)
draw_mode = _direct(raw.FPDFPath_GetDrawMode)
count_segments = _direct(raw.FPDFPath_CountSegments)
segment = _direct(raw.FPDFPath_GetPathSegment, c_void_p)
segment_point = _direct(raw.FPDFPathSegment_GetPoint)
segment_type = _direct(raw.FPDFPathSegment_GetType)


def handle(of: Any) -> c_void_p:
    return ctypes.cast(of.raw, c_void_p)


def results(kind: Any, count: int) -> tuple[Any, list[Any]]:
    """An array for a function to fill, and a pointer to each of its items."""
    array = (kind * count)()
    view = memoryview(array).cast("B").cast(kind._type_)  # quicker to read than the array
    return view, [ctypes.byref(array, n * ctypes.sizeof(kind)) for n in range(count)]


def wide_text(function: Any, *arguments: Any) -> str:
    """From a function that fills a buffer with UTF-16, and says how many bytes that takes."""
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def moved(box: Box, by: Matrix) -> Box:
    a, b, c, d, e, f = by
    corners = [(x, y) for x in box[::2] for y in box[1::2]]
    xs, ys = [a * x + c * y + e for x, y in corners], [b * x + d * y + f for x, y in corners]
    return min(xs), min(ys), max(xs), max(ys)


def product(first: Matrix, then: Matrix) -> Matrix:
    (a, b, c, d, e, f), (g, h, i, j, k, m) = first, then
    return (
        *(a * g + b * i, a * h + b * j),
        *(c * g + d * i, c * h + d * j),
        *(e * g + f * i + k, e * h + f * j + m),
    )
