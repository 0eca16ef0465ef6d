"""A PDF as Markdown, with a heading for each page. PDFium parses it, and `layout` orders it."""

from __future__ import annotations

import re
import threading
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import pypdfium2
from pypdfium2 import raw

from didread.content import limits
from didread.content.formats import ocr
from didread.content.formats.pdf import characters, pages
from didread.content.formats.registry import Body, can_recognise
from didread.content.formats.sheets import Sheet, joined
from didread.content.formats.texts import tidy
from didread.text.words import count, one_line
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failure, Page

_PDFIUM = threading.Lock()  # the library is not thread-safe, even across documents
_BAD_PAGE = (pypdfium2.PdfiumError, ValueError, ArithmeticError)  # its places may be infinite
_MOST_BOOKMARKS = 20_000
_LONGEST_PLACEHOLDER = 1500  # the page that asks for another viewer
_COLLECTION = re.compile(rb"/Collection\s{0,9}(?:<<|\d{1,9} \d R)")
_TIME_TO_FINISH = 0.1  # of the time that there is


def read(body: Body) -> Page | Failure:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(body.data) as document:
            if len(document) > limits.PDF_PAGES:
                return limits.refusal(limits.PDF_PAGES, "pages")
            return _read(document, body)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return Failure(code=Code.ENCRYPTED if locked else Code.UNREADABLE)


def _read(document: Any, body: Body) -> Page | Failure:
    if document.get_formtype() != raw.FORMTYPE_NONE:
        _open_form(document)
    sheets, stopped = _sheets(document, body.deadline)
    attached = document.count_attachments()
    if len(sheets) == len(document) == 1 and (what := _stands_for(document, sheets[0], body.data)):
        return Failure(code=Code.UNSUPPORTED_TYPE, note=f"It is {what}.")
    if can_recognise() and not _recognise(document, sheets, body.deadline):
        stopped = stopped or Code.DEADLINE
    if not any(sheet.text for sheet in sheets):
        if stopped or not any(sheet.unread for sheet in sheets):
            return Failure(code=stopped or Code.EMPTY_PAGE)
        return Failure(code=Code.NO_TEXT_LAYER, note="" if can_recognise() else ocr.ADVICE)
    page = joined(sheets, len(document), stopped)
    left_out = f" Not read: {count(attached, 'attached file')}." if attached else ""
    return replace(
        page,
        title=one_line(document.get_metadata_value("Title")),
        author=one_line(document.get_metadata_value("Author")) or None,
        note=(page.note + left_out).strip(),
        bookmarks=_bookmarks(document, page),
    )


def _stands_for(document: Any, only: Sheet, data: bytes) -> str | None:
    """What the file really is, if its one page only asks for Adobe's viewer."""
    if len(only.text) > _LONGEST_PLACEHOLDER:
        return None
    form, names_adobe = raw.FPDF_GetFormType(document), "Adobe" in only.text
    if form == raw.FORMTYPE_XFA_FULL or (form == raw.FORMTYPE_XFA_FOREGROUND and names_adobe):
        return "an XFA form"
    if _COLLECTION.search(data) or (names_adobe and document.count_attachments()):
        return "a portfolio of other files"
    return None


def _open_form(document: Any) -> None:
    """pypdfium2 would warn of a form with XFA, though we ask only for its ordinary fields."""
    document.get_formtype = lambda: raw.FORMTYPE_ACRO_FORM
    document.init_forms()


def _sheets(document: Any, deadline: Deadline | None) -> tuple[list[Sheet], Code | None]:
    sheets: list[Sheet] = []
    size, reserve = 0, _TIME_TO_FINISH * deadline.left if deadline else 0
    for index in range(len(document)):
        if size > limits.DOCUMENT_CHARS:
            return sheets, Code.TOO_LARGE
        if deadline and deadline.left <= reserve:
            return sheets, Code.DEADLINE
        try:
            sheets.append(pages.read(document, index))
        except _BAD_PAGE:
            sheets.append(Sheet("", unread=True))
        size += len(sheets[-1].text)
    return sheets, None


def _recognise(document: Any, sheets: list[Sheet], deadline: Deadline | None) -> bool:
    """Read the unread pages as pictures. Says whether there was time for all."""
    for index, sheet in enumerate(sheets):
        if not sheet.unread:
            continue
        try:
            with closing(document[index]) as page:
                scale = min(ocr.LONGEST_SIDE / max(*page.get_size(), 1), 4)
                text = ocr.markdown(page.render(scale).to_numpy()[..., :3], deadline)
        except _BAD_PAGE:
            continue
        except TimeoutError:
            return False
        # What gives no more than its stamp may be handwriting, or in a script that is not known.
        if text and len(text) > 1.1 * len(sheet.text.replace(characters.UNKNOWN, "")) + 3:
            sheets[index] = Sheet(text, recognised=True)
    return True


def _bookmarks(document: Any, page: Page) -> tuple[tuple[int, str, int], ...]:
    """Each leads to the line that has its title, or else to the top of its page."""
    text = page.text + "\n"
    starts = [*page.anchors.values(), len(text)]
    found = []
    for mark in islice(document.get_toc(), _MOST_BOOKMARKS):
        index = target.get_index() if (target := mark.get_dest()) else None
        title = one_line(tidy(mark.get_title()))
        if title and index is not None and index < len(starts) - 1:
            start, end = starts[index], min(starts[index + 1] + 1, starts[index] + 20_000)
            at = text.find(f"{title}\n", start, end)
            line = text.rfind("\n", start, max(at, start)) + 1
            found.append((mark.level + 1, title, line if line and at - line < 20 else start))
    return tuple(sorted(found, key=lambda each: each[2]))
