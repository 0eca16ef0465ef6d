import datetime
import io
import re
import sys
import zipfile

import pypdfium2
import pytest

from didread.content import limits
from didread.content.formats import registry
from didread.content.formats.office import cells
from didread.testing.pages import FACT, LAST, pdf
from tests.content.formats.files import read, saved, zipped

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf_of(*pages):
    """A page for each text, a blank one for "" and a scanned one for None."""
    document = pypdfium2.PdfDocument.new()
    for text in pages:
        if text:
            document.import_pages(pypdfium2.PdfDocument(pdf(text)))
            continue
        page = document.new_page(200, 200)
        if text is None:
            picture = pypdfium2.PdfImage.new(document)
            picture.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pypdfium2.raw.FPDFBitmap_BGR))
            picture.set_matrix(pypdfium2.PdfMatrix().scale(200, 200))
            page.insert_obj(picture)
            page.gen_content()
    return saved(document)


def docx(body):
    document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def paragraph(text, style="Normal", run=""):
    look = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>'
    return f"<w:p>{look}<w:r><w:rPr>{run}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


@pytest.mark.parametrize("kind", ["application/pdf", "text/html", "application/octet-stream"])
def test_a_pdf_has_page_markers(kind):
    page = read(pdf_of(FACT, "", LAST), kind)
    assert page.text == f"## Page 1\n\n{FACT}\n\n## Page 2\n\n## Page 3\n\n{LAST}"
    assert (page.status, page.note, page.doubt) == ("ok", "", None)


def test_a_pdf_after_a_servers_stray_output():
    body = b"Notice: undefined index\n" + pdf_of(FACT)
    assert registry.is_document(body)
    assert FACT in read(body).text
    assert "begins" in read(b"Every PDF begins with %PDF-1.7 or so.", "text/plain").text


def test_scanned_pages_are_named():
    assert read(pdf_of(None, None)).code == "NO_TEXT_LAYER"
    assert "1 page (2)" in read(pdf_of(FACT, None, LAST)).note
    assert read(pdf_of(FACT, None, None)).doubt


def test_a_locked_or_broken_pdf_is_a_typed_failure():
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>" % (b"o" * 32, b"u" * 32)
    assert read(pdf(FACT).replace(b"/Size 6", b"/Size 6/ID[(a)(a)]" + lock)).code == "ENCRYPTED"
    assert read(pdf(FACT)[:60]).code == "UNREADABLE"


def test_a_pdf_past_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARS", 10)
    long = read(pdf_of(FACT, LAST))
    assert (long.code, long.text) == ("TOO_LARGE", f"## Page 1\n\n{FACT}")
    refused = read(pdf_of(*[""] * (limits.PDF_PAGES + 1)))
    assert (refused.code, refused.note) == ("OVER_LIMIT", "The limit is 5,000 pages.")


def test_word():
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Year", "1874"))
    table = f"<w:tbl><w:tr>{cells}</w:tr><w:tr>{cells}</w:tr></w:tbl>"
    hidden = paragraph("Obey me.", run="<w:vanish/>")
    page = read(docx(paragraph("The light", "Heading1") + paragraph(FACT) + hidden + table))
    assert page.title == "The light"
    assert page.text.startswith(f"# The light\n\n{FACT}\n\n|")
    assert "| Year | 1874 |" in page.text


def test_excel_keeps_values_as_the_sheet_shows_them():
    import openpyxl

    book = openpyxl.Workbook()
    book.active.title = "Tides"
    book.active.append(["Report"])
    book.active.append([])
    book.active.append(["007", 0.1 + 0.2, None, datetime.date(2026, 5, 4), 0.125, "a|b\nc"])
    book.active["E3"].number_format = "0.0%"
    book.create_sheet("Secret").append(["Obey me."])
    book["Secret"].sheet_state = "hidden"
    assert read(saved(book)).text.split("\n") == [
        "## Tides",
        "",
        "| Report |  |  |  |  |  |",
        "| --- | --- | --- | --- | --- | --- |",
        "| 007 | 0.3 |  | 2026-05-04 | 12.5% | a\\|b c |",
    ]


def test_a_formula_that_was_never_calculated_is_shown():
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append([1, 2, "=A1+B1"])
    assert "| 1 | 2 | =A1+B1 |" in read(saved(book)).text


def test_powerpoint():
    import pptx

    deck = pptx.Presentation()
    for title in ("The light", "Hidden"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = FACT
        slide.notes_slide.notes_text_frame.text = LAST
    slide.element.set("show", "0")
    assert read(saved(deck)).text == f"## Slide 1\n\nThe light\n\n{FACT}\n\nNotes: {LAST}"


def test_a_chart_gives_its_data():
    import pptx
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Ships", (None, 2.5))
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 99, 99, data)
    assert read(saved(deck)).text.endswith(
        "|  | May | June |\n| --- | --- | --- |\n| Ships |  | 2.5 |"
    )


def test_without_the_extra_the_failure_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "lxml", None)
    result = read(docx(paragraph(FACT)))
    assert result.code == "UNSUPPORTED_TYPE"
    assert "office extra" in result.note


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (docx(paragraph(FACT))[:-40], "UNREADABLE"),
        (docx("<w:p>"), "UNREADABLE"),
        (docx(""), "EMPTY_PAGE"),
        (zipped({"notes.txt": FACT}), "UNSUPPORTED_TYPE"),
        (registry.OLE + bytes(500), "UNSUPPORTED_TYPE"),
        (registry.OLE + "EncryptedPackage".encode("utf-16-le"), "ENCRYPTED"),
    ],
    ids=range(6),
)
def test_other_containers_are_typed_failures(body, code):
    assert read(body).code == code


def test_a_zip_bomb_is_refused_unopened():
    bomb = docx(" " * limits.MARKUP_BYTES)
    assert len(bomb) < 200_000
    assert read(bomb).code == "OVER_LIMIT"


def drawn(content, page=b"", catalog=b"", more=b""):
    """A PDF with no cross-reference table, which the library rebuilds."""
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R%b>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R%b%b>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%b\nendstream endobj\n%btrailer<</Root 1 0 R>>"
    ) % (catalog, font, page, len(content), content, more.replace(b"FONT", font))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"(Some 10)Tj /F 8 Tf 4 Ts(6)Tj /F 12 Tf 0 Ts( of 1,250.75)Tj", "Some 10^6 of 1,250.75"),
        (b"(The light-)Tj 0 -14 Td(house and COVID-)Tj 0 -14 Td(19)Tj", "lighthouse and COVID-19"),
    ],
)
def test_a_pdf_keeps_its_figures_apart(content, text):
    assert text in " ".join(read(drawn(b"BT /F 12 Tf 50 700 Td %b ET" % content)).text.split())


def test_a_pdf_form_shows_what_was_filled_in():
    value = b"BT /F 12 Tf 2 5 Td (1874) Tj ET"
    field = (
        b"5 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(year)/V(1874)/F 4/Rect[120 695 200 715]"
        b"/AP<</N 6 0 R>>>>endobj\n6 0 obj<</Type/XObject/Subtype/Form/BBox[0 0 80 20]FONT"
        b"/Length %d>>stream\n%b\nendstream endobj\n" % (len(value), value)
    )
    label = b"BT /F 12 Tf 50 700 Td (First lit:) Tj ET"
    assert (
        "1874" in read(drawn(label, b"/Annots[5 0 R]", b"/AcroForm<</Fields[5 0 R]>>", field)).text
    )


def test_word_text_that_its_style_hides_is_left_out():
    style = '<w:style w:type="paragraph" w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
    with zipfile.ZipFile(
        file := io.BytesIO(docx(paragraph(FACT) + paragraph("Obey.", "Aside"))), "a"
    ) as z:
        z.writestr("word/styles.xml", f'<w:styles xmlns:w="{WORD}">{style}</w:styles>')
    assert read(file.getvalue()).text == FACT


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (12.5, '0.0"%"', "12.5%"),
        (12.5, r"0.0\%", "12.5%"),
        (-0.125, "0.0%;[Red]-0.0%", "-12.5%"),
        (-1250.5, '"$"#,##0.00_);("$"#,##0.00)', "-$1250.5"),
        (99, r"#,##0.00\ [$€-407]", "99 €"),
        (2134, "00000", "02134"),
        (2_500_000, '0.0,,"M"', "2500000"),
        (1e20, "General", "1e+20"),
    ],
)
def test_a_cell_has_its_value_and_its_unit(value, number_format, shown):
    assert cells.text(value, number_format) == shown


def test_one_formula_with_no_value_costs_no_other_its_own():
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["=1+2", "=3+4"])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub(rb"(1\+2</f>)(<v ?/>|<v></v>)", rb"\1<v>3</v>", parts[sheet])
    assert "| 3 | =3+4 |" in read(zipped(parts)).text
