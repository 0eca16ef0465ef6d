"""What was added over a page: filled fields, ticks, typed-on text, strikes and comments."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw

from didread.content.formats.pdf import native
from didread.content.formats.pdf.native import Box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_DRAWN = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_FREETEXT)
_NO_REMARK = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
_MOST_OPTIONS = 2000


@dataclass(slots=True)
class Additions:
    texts: list[tuple[Box, str]] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    needs_flattening: bool = False  # some have words only in their appearance


def of(page: Any, form: Any) -> Additions:
    """Those that are read here are hidden, so that flattening the page does not repeat them."""
    found = Additions()
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, n)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind != raw.FPDF_ANNOT_LINK:
            is_unseen = raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            if is_unseen or _add(found, annotation, kind, form):
                raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
            else:
                found.needs_flattening = True
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Additions, annotation: Any, kind: int, form: Any) -> bool:
    """Whether there is no more to it than was added."""
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    box = (left, bottom, right, top)
    if kind == raw.FPDF_ANNOT_WIDGET:
        if (value := _value(annotation, form)) and right - left > 1 < top - bottom:
            found.texts.append((box, value))
        return value is not None
    contents = _string(annotation, b"Contents")
    if kind == raw.FPDF_ANNOT_FREETEXT and contents:
        found.texts.append((box, contents))
        return True
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.strikes += _marked(annotation) or [box]
    if contents and kind not in _NO_REMARK:
        found.comments.append(contents)
    return kind not in _DRAWN


def _string(annotation: Any, key: bytes) -> str:
    return " ".join(native.wide_text(raw.FPDFAnnot_GetStringValue, annotation, key).split())


def _value(annotation: Any, form: Any) -> str | None:
    """None if only the field's appearance can tell, as with a signature."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind in _BOXES:
        state = _string(annotation, b"AS")
        is_ticked = state != "Off" if state else raw.FPDFAnnot_IsChecked(form, annotation)
        return "☒" if is_ticked else "☐"
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return ""
    if kind in _CHOICES:
        chosen = [
            native.wide_text(raw.FPDFAnnot_GetOptionLabel, form, annotation, n)
            for n in range(min(raw.FPDFAnnot_GetOptionCount(form, annotation), _MOST_OPTIONS))
            if raw.FPDFAnnot_IsOptionSelected(form, annotation, n)
        ]
        if chosen:
            return " ".join(", ".join(chosen).split())
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return (_string(annotation, b"V") or None) if kind < 0 else None
    elif raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    value = native.wide_text(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if value or raw.FPDFAnnot_GetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) < 40:
        return " ".join(value.split())
    return None


def _marked(annotation: Any) -> list[Box]:
    boxes = []
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, n, at := raw.FS_QUADPOINTSF())
        xs, ys = (at.x1, at.x2, at.x3, at.x4), (at.y1, at.y2, at.y3, at.y4)
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes
