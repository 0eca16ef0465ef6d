import pypdfium2
import pytest

from didread.content.formats import pdf, pictures, registry
from didread.testing.pages import png
from didread.values.deadline import Deadline
from tests.content.formats.files import at, drawn, read, rows_at, saved
from tests.needs import need

SENTENCE = "The harbour light was first lit in 1874."
ROWS = [("Item", "Paid out", "Paid in"), ("Rope", "120.00", ""), ("Fuel", "", "45.50")]


@pytest.fixture(scope="module")
def picture():
    need(registry.can_recognise(), "the ocr extra is not installed")
    page = pypdfium2.PdfDocument(drawn(at(72, 750, SENTENCE) + rows_at(ROWS, pitch=20)))[0]
    return page.render(2, crop=(40, 630, 200, 10)).to_pil().convert("RGB")


@pytest.mark.parametrize(("kind", "turn"), [("PNG", 0), ("JPEG", 2), ("TIFF", 90), ("WEBP", 180)])
def test_a_picture_is_read_and_marked(picture, kind, turn):
    page = read(saved(picture.rotate(turn, expand=True, fillcolor="white"), kind))
    assert page.text.startswith(f"[Recognised from a picture]\n\n{SENTENCE}")
    assert "| Fuel |  | 45.50 |" in page.text
    assert "OCR" in page.note


def test_a_scanned_page_is_read_or_named_in_time(picture):
    document = pypdfium2.PdfDocument(drawn(at(72, 700, "A typed page.")))
    document.import_pages(pypdfium2.PdfDocument(saved(picture, "PDF")))
    whole = read(saved(document))
    assert (whole.status, SENTENCE in whole.text) == ("ok", True)
    assert whole.note.endswith("may be wrong: 1 page (2).")
    hurried = read(saved(document), deadline=Deadline.after(1.4))
    assert (hurried.code, hurried.note) == ("DEADLINE", "Not read, for lack of time: 1 page (2).")


def test_without_the_extra_the_failure_names_it(picture, monkeypatch):
    for module in (pdf, pictures):
        monkeypatch.setattr(module, "can_recognise", lambda: False)
    results = read(saved(picture, "PDF")), read(saved(picture, "PNG"))
    assert [result.code for result in results] == ["NO_TEXT_LAYER", "UNSUPPORTED_TYPE"]
    assert all("ocr extra" in result.note for result in results)


def test_pictures_that_cannot_be_read(picture):
    assert read(saved(picture, "PNG")[:200]).code == "UNREADABLE"
    assert read(png()).code == "UNSUPPORTED_TYPE"
    assert read(saved(picture.convert("1").resize((9000, 9000)), "PNG")).code == "OVER_LIMIT"
