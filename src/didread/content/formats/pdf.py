"""A PDF's text, with a heading for each page."""

from __future__ import annotations

import re
import threading
from contextlib import closing
from typing import Any, NamedTuple

from didread.content import limits
from didread.content.formats.registry import Body
from didread.content.formats.texts import tidy
from didread.text.words import count, one_line
from didread.values.codes import Code
from didread.values.results import Failure, Page

_PDFIUM = threading.Lock()  # the library is not thread-safe, even across documents
# What a font with no map to Unicode gives: controls, private-use and replacement characters.
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_RESPELLINGS = str.maketrans({"\ufffe": "", **_LIGATURES})  # U+FFFE marks a hyphen at a line's end
_REAL_HYPHEN = re.compile(r"\ufffe(?:(?=[\dA-Z])|(?<=[\dA-Z]\ufffe))")  # as in COVID-19
_NUMBER = re.compile(r"\d[\d.,−-]{0,30}(?<=\d)(?<=[\d.,−-]\d)")
_STAMP = 100  # a scanner's or an archive's line on a page that is otherwise a picture
_MOST_PAGES_NAMED = 10


class _Sheet(NamedTuple):
    text: str
    unread: bool  # it shows something that its text does not give


def read(body: Body) -> Page | Failure:
    data = body.data
    import pypdfium2
    from pypdfium2 import raw

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            if len(document) > limits.PDF_PAGES:
                return limits.refusal(limits.PDF_PAGES, "pages")
            return _joined(_sheets(document), len(document), document.get_metadata_dict())
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return Failure(code=Code.ENCRYPTED if locked else Code.UNREADABLE)


def _sheets(document: Any) -> list[_Sheet]:
    import pypdfium2

    sheets, size, has_form = [], 0, document.get_formtype()
    for index in range(len(document)):
        try:
            if has_form:  # what was filled in is drawn over the page, and is not part of its text
                with closing(document[index]) as page:
                    pypdfium2.raw.FPDFPage_Flatten(page, pypdfium2.raw.FLAT_NORMALDISPLAY)
            with closing(document[index]) as page:
                sheets.append(_sheet(page))
        except pypdfium2.PdfiumError:
            sheets.append(_Sheet("", unread=True))
        if (size := size + len(sheets[-1].text)) > limits.DOCUMENT_CHARS:
            break
    return sheets


def _sheet(page: Any) -> _Sheet:
    characters = page.get_textpage()
    text = characters.get_text_range(errors="replace")
    if len(_UNMAPPED.findall(text)) > len(text) // 3:
        return _Sheet("", unread=True)
    text = _NUMBER.sub(lambda number: _with_exponent(number, characters), text)
    text = tidy(_REAL_HYPHEN.sub("-", text).translate(_RESPELLINGS))
    if not text:
        return _Sheet("", unread=next(page.get_objects(), None) is not None)
    return _Sheet(text, unread=len(text) < _STAMP and _is_one_picture(page))


def _with_exponent(number: re.Match[str], characters: Any) -> str:
    """Small raised digits are a power or a footnote. Run together, 10⁶ would read as 106."""
    from pypdfium2 import raw

    first = raw.FPDFText_GetCharIndexFromTextIndex(characters, number.start())
    if first < 0 or chr(raw.FPDFText_GetUnicode(characters, first)) != number[0][0]:
        return number[0]
    _, floor, _, top = characters.get_charbox(first, loose=True)
    height = top - floor

    def is_raised(place: int) -> bool:
        _, its_floor, _, its_top = characters.get_charbox(first + place, loose=True)
        return bool(its_floor - floor > height / 5 and its_top - its_floor < 0.9 * height)

    if not is_raised(len(number[0]) - 1):
        return number[0]
    split = next(filter(is_raised, range(1, len(number[0]))))
    return f"{number[0][:split]}^{number[0][split:]}"


def _is_one_picture(page: Any) -> bool:
    from pypdfium2 import raw

    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return any((x1 - x0) * (y1 - y0) > 0.7 * width * height for x0, y0, x1, y1 in boxes)


def _joined(sheets: list[_Sheet], total: int, metadata: dict[str, str]) -> Page | Failure:
    unread = [number for number, sheet in enumerate(sheets, 1) if sheet.unread]
    if not any(sheet.text for sheet in sheets):
        return Failure(code=Code.NO_TEXT_LAYER if unread else Code.EMPTY_PAGE)
    parts = (f"## Page {n}\n\n{sheet.text}".rstrip() for n, sheet in enumerate(sheets, 1))
    mostly_unread = 2 * len(unread) >= len(sheets)
    return Page(
        code=Code.TOO_LARGE if len(sheets) < total else None,
        title=one_line(metadata.get("Title", "")),
        author=one_line(metadata.get("Author", "")) or None,
        text="\n\n".join(parts),
        note=_note_on(unread),
        doubt="Much of this PDF is pictures, which were not read." if mostly_unread else None,
    )


def _note_on(unread: list[int]) -> str:
    if not unread:
        return ""
    named = ", ".join(map(str, unread[:_MOST_PAGES_NAMED]))
    more = " and others" if len(unread) > _MOST_PAGES_NAMED else ""
    return f"Not read, for lack of a text layer: {count(len(unread), 'page')} ({named}{more})."
