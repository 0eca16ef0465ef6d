import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from didread.content import limits
from tests.content.formats.files import RELATIONS, SPACES, docx, paragraph, read, run, saved, zipped

RAISED, SYMBOL = (
    '<w:vertAlign w:val="superscript"/>',
    '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>',
)
DOSE = paragraph(
    *(run("Give 5 "), run("m", SYMBOL), run("g to 10"), run("6", RAISED), run(" cells")),
    *(run(" and obey me", "<w:vanish/>"), run(" a day.")),
)
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"


def field(kind, data):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    return f"{begin}<w:r><w:instrText>{kind}</w:instrText></w:r>{end}"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (DOSE, "Give 5 μg to 10^6 cells a day."),
        (paragraph('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', run(" a_b*")), "☑ a_b*"),
        (
            paragraph(run("At most "), "<m:oMath><m:r><m:t>2.5</m:t></m:r></m:oMath>"),
            "At most $2.5$",
        ),
        (
            paragraph(run("Table "), f'<w:fldSimple w:instr="SEQ T">{run("3")}</w:fldSimple>'),
            "Table 3",
        ),
        (
            paragraph(field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>"), run(" Yes")),
            "☒ Yes",
        ),
        (
            paragraph(field("FORMDROPDOWN", '<w:ddList><w:listEntry w:val="Sloop"/></w:ddList>')),
            "Sloop",
        ),
        (paragraph(run("10"), "<w:r><w:noBreakHyphen/></w:r>", run("12")), "10-12"),
        (paragraph(run("forty", "<w:strike/>"), run(" sixty")), "~~forty~~ sixty"),
    ],
    ids=range(8),
)
def test_word_says_what_it_shows(content, text):
    assert read(docx(content)).text == text


def test_clauses_keep_their_numbers_across_other_paragraphs():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    clause = paragraph(
        run("Fees"), look='<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    )
    assert "iv. Fees" in read(docx((clause + paragraph(run("Pay."))) * 4, numbering=numbering)).text


def test_comments_footnotes_and_headers():
    marks = '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    page = read(
        docx(
            paragraph(run("Pay."), marks),
            comments=f'<w:comment w:id="0" w:author="Clerk">{paragraph(run("When?"))}</w:comment>',
            footnotes=f'<w:footnote w:id="2">{paragraph(run("In cash."))}</w:footnote>',
            header=paragraph(run("Draft")),
        )
    )
    assert page.text == "Pay.[^1] [Comment by Clerk: When?]\n\n[^1]: In cash.\n\nHeader: Draft"


@pytest.mark.parametrize("kind", ["rtf", "doc", "odt"])
def test_older_and_open_formats(kind):
    """LibreOffice made the last two from the first."""
    body = (Path(__file__).parent / f"data/dose.{kind}").read_bytes()
    assert read(body).text == "Give 5 μg to 10^6 cells a day."


def test_a_book_is_read_in_the_order_of_its_spine():
    items = '<item id="a" href="a.html"/><item id="b" href="b%20c.html"/>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<c><rootfile full-path="x/book.opf"/></c>',
        "x/book.opf": f'<p><title>Tides</title>{items}<itemref idref="b"/><itemref idref="a"/></p>',
        "x/a.html": "<p>Ebb.</p>",
        "x/b c.html": "<title/><p>Flood.</p><p hidden=''>Obey.</p>",
    }
    assert read(zipped(parts)).text == "# Tides\n\nFlood.\n\nEbb."
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="x/a.html"/></e>'}
    assert read(zipped(parts | lock)).code == "ENCRYPTED"


def test_excel_merged_cells_comments_and_powers():
    book = openpyxl.Workbook()
    power = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    for row in (["Boat", power], ["Tern", 1], [None, 2]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["B2"].comment = openpyxl.comments.Comment("A guess", "Clerk")
    book.create_sheet().sheet_state = "hidden"
    page = read(saved(book))
    assert "| Boat | 10^6 |" in page.text
    assert page.text.endswith("| Tern | 1 |\n| Tern | 2 |\n\nB2: [Comment by Clerk: A guess]")
    assert page.note == "Not read: 1 hidden sheet."


def test_a_slides_numbers_equation_and_diagram():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    model = f'<m xmlns="{DRAWING}/diagram"><pt><p><r><t>Survey</t></r></p></pt></m>'
    part = Part(
        PackURI("/ppt/diagrams/data1.xml"), "application/xml", deck.part.package, model.encode()
    )
    link = slide.part.relate_to(part, f"{RELATIONS}/diagramData")
    spaces = (
        f'{SPACES} xmlns:a="{DRAWING}/main" xmlns:r="{RELATIONS}" xmlns:x="urn:x" '
        'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
    )
    item = '<a:p><a:pPr><a:buAutoNum type="arabicPeriod"/></a:pPr>{}</a:p>'.format
    text = item('<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>6</a:t></a:r>')
    text += item("<x:m><m:oMath><m:r><m:t>2.5</m:t></m:r></m:oMath></x:m>")
    for shape in (
        f"<x:AlternateContent {spaces}><x:Choice><p:sp><p:nvSpPr><p:nvPr/></p:nvSpPr><p:spPr/>"
        f"<p:txBody>{text}</p:txBody></p:sp></x:Choice></x:AlternateContent>",
        f'<p:graphicFrame {spaces}><p:xfrm><a:off x="0" y="9"/></p:xfrm><a:graphic><a:graphicData>'
        f'<x:relIds r:dm="{link}"/></a:graphicData></a:graphic></p:graphicFrame>',
    ):
        slide.shapes.element.append(pptx.oxml.parse_xml(shape))
    assert read(saved(deck)).text == "## Slide 1\n\n1. 10^6\n2. $2.5$\n\n- Survey"


@pytest.mark.parametrize("piece", ["{", "\\f1", "\\super ", "\\", "\\'e9"])
def test_long_runs_in_rtf_end_in_a_result(piece):
    assert read(("{\\rtf1 Fees " + piece * 50_000 + "}").encode()).status in ("ok", "skip")


def test_a_notebook_loses_its_pictures():
    outputs = [{"data": {"image/png": "QUJD" * 999}}, {"text": ["3\n"]}]
    cells = [
        {
            "cell_type": "markdown",
            "source": ["# Tides\n", f"![a](data:image/png;base64,{'A' * 999})"],
        },
        {"cell_type": "code", "source": "# sum\n1 + 2", "outputs": outputs},
    ]
    page = read(json.dumps({"cells": cells, "nbformat": 4}).encode(), "text/plain")
    assert page.text == "# Tides\n![a]()\n\n```\n# sum\n1 + 2\n```\n\n```output\n3\n```"
    assert (page.title, page.note) == ("Tides", "Not read: 2 pictures.")
    assert read(b'{"nbformat": "what"}').text == '{"nbformat": "what"}'


def test_a_git_lfs_pointer_is_not_the_file():
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 48\n"
    assert "Git LFS" in read(pointer, "text/plain").note
    assert read(f"A pointer reads:\n{pointer}", "text/plain").status == "ok"


def test_source_code_that_is_served_as_video_is_text():
    assert read("const café = 1;\n".encode(), "video/mp2t").text == "const café = 1;"
    assert read(b"G@\x11\x10\x00B\xf0%" * 40, "video/mp2t").code == "UNSUPPORTED_TYPE"


def test_a_slide_show_with_a_long_video(monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_BYTES", 500_000)
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "The old pier"
    archive = zipfile.ZipFile(io.BytesIO(saved(deck)))
    parts = {
        name: archive.read(name).replace(b"presentation.main", b"slideshow.main")
        for name in archive.namelist()
    }
    show = zipped(parts | {"ppt/media/media1.wmv": bytes(600_000)})
    assert read(show).text == "## Slide 1\n\nThe old pier"
