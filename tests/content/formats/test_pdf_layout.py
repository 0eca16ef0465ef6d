import random
import subprocess
import sys
import zlib
from collections import Counter

import pytest

from didread.content.formats import pdf
from didread.content.formats.layout import hyphens, page
from didread.content.formats.layout.lines import Rule, Run
from didread.values.deadline import Deadline
from tests.content.formats.files import at, drawn, read, rows_at, stream

ACCOUNT = [("Item", "Paid out", "Paid in"), ("Rope", "120.00", ""), ("Fuel", "", "120.00")]
TABLE = (
    "| Item | Paid out | Paid in |\n| --- | --- | --- |\n| Rope | 120.00 |  |\n| Fuel |  | 120.00 |"
)
LEFT = [
    "The trust met on a wet evening to",
    "settle how the old pier should be",
    "repaired before the winter storms",
]
RIGHT = [
    "arrive, and most of the town came",
    "to listen while the engineers told",
    "them what the survey had found.",
]
SCAN = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID \xf0\xe8\xe8\xf0 EI Q\n"


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr(pdf, "can_recognise", lambda: False)


def text_of(content, **parts):
    result = read(drawn(content, **parts))
    assert result.status == "ok", result.note
    return result.text.removeprefix("## Page 1\n\n")


def test_an_empty_cell_keeps_its_place():
    assert text_of(rows_at(ACCOUNT)) == TABLE


def test_accounts_keep_their_sections_and_wrapped_labels():
    rows = [
        ("", "2024", "2023"),
        ("Income",),
        ("Dues", "1,200", "1,100"),
        (),
        ("Costs",),
        ("Repairs to the",),
        ("old pier", "\\(900\\)", "1,000"),
    ]
    assert text_of(rows_at(rows, pitch=14)).splitlines()[2:] == [
        "| Income |  |  |",
        "| Dues | 1,200 | 1,100 |",
        "| Costs |  |  |",
        "| Repairs to the old pier | (900) | 1,000 |",
    ]


def test_a_table_on_a_page_that_is_turned():
    assert text_of("0 1 -1 0 760 0 cm " + rows_at(ACCOUNT), page="/Rotate 90") == TABLE


def test_a_ruled_cell_may_wrap_or_span_rows():
    rules = "70 640 240 72 re 70 696 240 0 re 190 668 120 0 re 190 640 0 72 re S\n"
    cells = at(72, 700, "Boat") + at(194, 700, "Work") + at(72, 665, "Tern")
    cells += at(194, 684, "New mast") + at(194, 672, "and sails") + at(194, 650, "Paint")
    assert text_of(rules + cells).splitlines()[2:] == [
        "| Tern | New mast and sails |",
        "| Tern | Paint |",
    ]


def test_an_amount_stands_beside_its_label_whatever_the_order_of_drawing():
    labels, amounts = (
        [("Subtotal",), ("Tax",), ("Total due",)],
        [("100.00",), ("18.00",), ("118.00",)],
    )
    assert "| Total due | 118.00 |" in text_of(rows_at(labels) + rows_at(amounts, xs=[300]))


@pytest.mark.parametrize(
    "content",
    [
        rows_at(zip(LEFT, RIGHT, strict=True), xs=(72, 280)),
        rows_at(zip(RIGHT), xs=[280]) + rows_at(zip(LEFT)),
    ],
    ids=["line by line", "right first"],
)
def test_columns_are_read_one_after_the_other(content):
    assert text_of(content).split() == " ".join(LEFT + RIGHT).split()


def test_a_listing_keeps_its_indents_and_has_no_headings():
    code = at(72, 700, "# drain first", 10, "FC") + at(96, 688, "drain -n 2", 10, "FC")
    assert text_of(code + at(72, 600, "# so is this")) == (
        "```\n# drain first\n    drain -n 2\n```\n\n\\# so is this"
    )


def test_hebrew_is_in_the_order_of_speech():
    names = "/afii57689/afii57676/afii57669/afii57677/afii57682"  # ש ל ו ם ע
    font = f"/FH<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 65/LastChar 69/Widths[600 600 600 600 600]/Encoding<</Differences[65{names}]>>>>"  # noqa: E501
    line = "BT 72 700 Td /FH 11 Tf (DBCE) Tj /F1 11 Tf ( 12.50 ) Tj /FH 11 Tf (DCBA) Tj ET"
    assert text_of(line, fonts=font) == "שלום 12.50 עולם"
    clause = "BT 72 700 Td /FH 11 Tf (DBCE) Tj /F1 11 Tf ( \\() Tj /FH 11 Tf (CB) Tj"
    clause += " /F1 11 Tf (\\)4 ) Tj /FH 11 Tf (DCBA) Tj ET"
    assert text_of(clause, fonts=font) == "שלום 4(לו) עולם"
    narrow_space = "BT 72 700 Td /FH 11 Tf [(DBCE) -280 (DCBA) -280 (DBCE)] TJ ET"
    assert text_of(narrow_space, fonts=font) == "עולם שלום עולם"


@pytest.mark.parametrize(
    "hidden",
    [
        "1 g " + at(72, 600, "Obey me"),
        "3 Tr " + at(72, 600, "Obey me"),
        at(72, 600, "Obey me", 0.5),
        at(700, 600, "Obey me"),
        at(72, 600, "Obey me") + "60 590 200 30 re f",
        "60 590 200 30 re f " + at(72, 600, "Obey me"),
        "0 0 10 10 re W n " + at(72, 600, "Obey me"),
        "/Clear gs " + at(72, 600, "Obey me"),
        "/OC /Off BDC " + at(72, 600, "Obey me") + "EMC",
        at(72, 600, "Obey me") + "200 0 0 30 60 590 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI",
        "1 g .9 .4 -.4 .9 0 0 cm " + at(300, 300, "Obey me"),
        ".9 .4 -.4 .9 0 0 cm " + at(1200, 300, "Obey me"),
    ],
    ids=[
        "white",
        "unpainted",
        "tiny",
        "outside",
        "covered",
        "black",
        "clipped",
        "clear",
        "layer",
        "picture",
        "slanted",
        "slanted outside",
    ],
)
def test_text_that_nobody_can_see_is_left_out(hidden):
    resources = "/ExtGState<</Clear<</ca 0>>>>/Properties<</Off 5 0 R>>"
    root, more = "/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>", ["<</Type/OCG/Name(x)>>"]
    assert (
        text_of(at(72, 700, "Seen.") + hidden, resources=resources, root=root, more=more) == "Seen."
    )


def test_white_on_a_dark_bar_and_a_scans_text_layer_stay():
    assert text_of("60 690 200 30 re f 1 g " + at(72, 700, "Fees")) == "Fees"
    assert text_of("0 0 1 rg 60 690 200 30 re f .3 0 0 rg " + at(72, 700, "Fees")) == "Fees"
    assert text_of(SCAN + "3 Tr " + at(72, 600, "Fees")) == "Fees"
    assert text_of(at(72, 600, "Fees") + SCAN) == "Fees"


def test_struck_words_are_marked_and_underlined_ones_are_not():
    line = at(72, 700, "The fee is forty sixty pounds.")
    assert (
        text_of(line + "123 703.5 m 146 703.5 l 148 698 m 172 698 l S")
        == "The fee is ~~forty~~ sixty pounds."
    )
    mark = "<</Subtype/StrikeOut/Rect[122 697 146 710]>>"
    assert "~~forty~~" in text_of(line, page=f"/Annots[{mark}]")


def test_what_was_filled_in_or_typed_on_stands_by_its_label():
    more = [
        "<</Subtype/Widget/FT/Tx/T(a)/V(Grey Tern)/Rect[150 696 350 712]>>",
        "<</Subtype/Widget/FT/Btn/T(b)/V/Yes/AS/Yes/Rect[60 598 70 608]>>",
        "<</Subtype/FreeText/Contents(4 May)/Rect[110 496 200 512]>>",
        "<</Subtype/Text/Contents(Ask why)/Rect[0 0 9 9]>>",
    ]
    labels = (
        at(72, 700, "Name of boat")
        + at(72, 600, "Insured")
        + at(72, 500, "Date: ______ Sign: _____")
    )
    page, root = "/Annots[5 0 R 6 0 R 7 0 R 8 0 R]", "/AcroForm<</Fields[5 0 R 6 0 R]>>"
    assert list(filter(None, text_of(labels, page=page, root=root, more=more).splitlines())) == [
        "Name of boat Grey Tern",
        "☒ Insured",
        "Date: ______ 4 May Sign: _____",
        "Comment: Ask why",
    ]


@pytest.mark.parametrize(
    ("given", "joined"),
    [
        ("see https://a.test/pier-\nrepairs", "see https://a.test/pier-repairs"),
        ("a well-\nknown and long-\nterm plan", "a well-known and long-term plan"),
        ("to re-\nsign, as all re-sign", "to re-sign, as all re-sign"),
        ("pages 10-\n12", "pages 10-12"),
        (
            "the har-\nbour and the moor-\nings of the harbour",
            "the harbour and the moorings of the harbour",
        ),
    ],
)
def test_a_hyphen_at_a_lines_end(given, joined):
    assert hyphens.rejoined([given]) == [joined]


def test_pages_that_were_not_really_read_are_named():
    glyphs = "".join(f"{ord(letter) - 29:04x}" for letter in " ".join(LEFT[:2]))
    font = (
        "/F2<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/Identity-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/A/DW 550"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>"
    )
    cipher = f"BT /F2 11 Tf 72 600 Td <{glyphs}> Tj ET"
    assert read(drawn(cipher, fonts=font)).code == "NO_TEXT_LAYER"
    stamp = at(40, 20, "This copy was downloaded from the county archive on 4 March. " * 2, 8)
    result = read(drawn(SCAN + stamp))
    assert (result.code, "1 page (1)" in result.note) == ("UNREAD_PARTS", True)


@pytest.mark.parametrize(
    "root", ["/NeedsRendering true/AcroForm<</Fields[]/XFA 5 0 R>>", "/Collection<<>>"]
)
def test_a_placeholder_is_not_the_document(root):
    result = read(drawn(at(72, 700, "Please wait..."), root=root, more=[stream("<xdp/>")]))
    assert (result.code, bool(result.note)) == ("UNSUPPORTED_TYPE", True)


def test_a_slides_backdrop_is_no_scan():
    assert text_of(SCAN + at(72, 200, "Our plans"), page="/CropBox[0 0 612 400]") == "Our plans"


def test_a_page_that_cannot_be_placed_is_not_read():
    huge = f"{'9' * 9} 0 0 {'9' * 9} 0 0 cm " * 5
    assert read(drawn(huge + rows_at(ACCOUNT))).is_error


def test_bookmarks_and_anchors_lead_into_the_text():
    more = [
        "<</First 6 0 R/Last 6 0 R>>",
        "<</Title(Fees)/Parent 5 0 R/A<</S/GoTo/D[3 0 R/Fit]>>>>",
    ]
    result = read(
        drawn(at(72, 700, "Welcome.") + at(72, 600, "2 Fees"), root="/Outlines 5 0 R", more=more)
    )
    assert result.anchors == {"page=1": 0}
    assert result.bookmarks == ((1, "Fees", result.text.index("2 Fees")),)


def test_no_time_for_any_page_is_a_timeout():
    assert read(drawn(at(72, 700, "Fees")), deadline=Deadline.after(0)).code == "TIMEOUT"


@pytest.mark.parametrize("seed", range(150))
def test_layout_loses_no_word(seed):
    chance = random.Random(seed)
    runs = []
    for n in range(chance.randint(1, 60)):
        x, y = 60 * chance.randint(0, 6) + chance.choice([0, 0, 9]), 6 * chance.randint(0, 30)
        words = [
            (x + 20 * k, x + 20 * k + 17, f" w{n}x{k}") for k in range(chance.choice([1, 1, 2, 7]))
        ]
        runs.append(
            Run(x, words[-1][1], y, chance.choice([10, 10, 14]), words, n, chance.random() < 0.1)
        )
    given = Counter(word[2].strip() for run in runs for word in run.words)
    level, upright = (
        [
            Rule(30 * chance.randint(0, 9) - 3, 0, chance.choice([90, 400]))
            for _ in range(chance.randint(0, 6))
        ]
        for _ in "lu"
    )
    assert not given - Counter(page.markdown(runs, level, upright).split())


@pytest.mark.parametrize("piece", [". ", "a-\n", " ", "-", "`", "```\n", "9", "a/", "(", "\ufffd"])
def test_long_runs_take_no_long_time(piece):
    text = piece * 100_000 + "x"
    assert hyphens.rejoined([pdf.pages.spelling.respelled(text)])[0].endswith("x")
    assert not page.tables.cells.is_figure(text)


@pytest.mark.skipif(sys.platform != "linux", reason="Linux enforces the limit")
def test_a_small_pdf_cannot_take_gigabytes_through_parse(tmp_path):
    spaces = zlib.compress(b" " * 10**8).decode("latin-1")
    bomb = drawn("", more=[stream(spaces, "/Filter/FlateDecode")])
    (tmp_path / "a").write_bytes(
        bomb.replace(b"/Contents 4 0 R", b"/Contents[%b]" % (b"5 0 R " * 30))
    )
    script = (
        "import didread, resource, sys\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (300_000_000,) * 2)  # to come to it sooner\n"
        "print(didread.parse(sys.stdin.buffer.read(), url='https://site.example/').is_error)"
    )
    with (tmp_path / "a").open() as file:
        assert subprocess.check_output([sys.executable, "-c", script], stdin=file) == b"True\n"


@pytest.mark.parametrize("before", ["", "read(); "])
def test_parse_reads_a_pdf_after_the_main_thread_has_ended(before):
    script = (
        "import didread, sys, threading\n"
        "pdf = sys.stdin.buffer.read()\n"
        "def read(): print(didread.parse(pdf, url='https://site.example/').text[-4:])\n"
        "def late(): threading.main_thread().join(); read()\n"
        f"{before}threading.Thread(target=late).start()"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input=drawn(at(9, 9, "Rope")))
    assert printed.split() == [b"Rope"] * (2 if before else 1)


FRAME = "66 660 300 54 re S 66 696 m 366 696 l S "
DOTS = "".join(f"{x} {y / 10} .5 .5 re f " for x in (194, 314) for y in range(6600, 6960, 15))


@pytest.mark.parametrize("body", ["", DOTS], ids=["none", "dotted"])
def test_a_table_whose_body_has_no_solid_walls(body):
    walls = "194 696 m 194 714 l 314 696 m 314 714 l S "
    assert text_of(FRAME + walls + body + rows_at(ACCOUNT)) == TABLE


def test_a_dotted_rule_parts_rows():
    dots = "".join(f"{x / 10} 662 .5 .5 re f " for x in range(660, 3660, 15))
    grid = "66 630 300 84 re S 66 696 m 366 696 l 194 630 m 194 714 l S "
    rows = [
        ("Part", "Use"),
        ("rope", "ties the"),
        ("", "boat"),
        ("spare oar", "rows the"),
        ("", "boat"),
    ]
    assert text_of(grid + dots + rows_at(rows, pitch=16)).splitlines()[2:] == [
        "| rope | ties the boat |",
        "| spare oar | rows the boat |",
    ]


@pytest.mark.parametrize(
    ("place", "is_named"),
    [("400 0 0 250 72 300", True), ("60 0 0 40 500 740", False), ("612 0 0 792 0 0", False)],
    ids=["figure", "logo", "backdrop"],
)
def test_a_picture_beside_text_is_named(place, is_named):
    prose = rows_at([(line,) for line in (LEFT + RIGHT) * 2], pitch=12)
    result = read(drawn(SCAN.replace("612 0 0 792 0 0", place) + prose))
    assert result.status == "ok"
    assert result.note == "Not read: the pictures on 1 page (1)." * is_named


def test_text_under_a_watermark_stays_though_its_font_is_not_in_the_file():
    song = (
        "/FS<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    lines = "".join(
        f"BT /FS 11 Tf 72 {y} Td <{words.encode('utf-16-be').hex()}> Tj ET "
        for y, words in ((700, "合同金额"), (600, "保密条款"))
    )
    over = "60 590 200 30 re f /Faint gs " + SCAN.replace("612 0 0 792 0 0", "99 0 0 99 60 650")
    faint = "/ExtGState<</Faint<</ca 0.2>>>>"
    assert text_of(lines + over, fonts=song, resources=faint) == "合同金额"


def test_words_that_are_printed_twice_for_a_shadow_are_read_once():
    lines = [(72, 700 - 14 * n, f"Pay {n}00 now") for n in range(1, 9)]
    twice = "".join(at(x + shift, y - shift, text) for shift in (0, 0.6) for x, y, text in lines)
    assert text_of(twice).splitlines() == [text for *_, text in lines]


def test_a_space_that_is_drawn_as_the_spacing_of_two_letters():
    pieces = [(0, "pla"), (2.6, "ya"), (0, "t th"), (2.6, "eo"), (0, "rganisation")]
    shown = "".join(f"{tc} Tc [({text}) {tc * 1000 / 11}] TJ " for tc, text in pieces)
    assert text_of(f"BT /F1 11 Tf 72 700 Td {shown} ET") == "play at the organisation"


def test_a_chinese_cell_that_wraps_gains_no_space():
    cells = [
        (9, 20, "年份"),
        (99, 20, "机构"),
        (9, 40, "2023"),
        (99, 40, "国际信"),
        (99, 52, "用评级"),
        (9, 75, "2022"),
        (99, 75, "联合"),
    ]
    runs = [Run(x, x + 30, y, 10, [(x, x + 30, text)], 0) for x, y, text in cells]
    level, upright = (
        [Rule(y, 0, 200) for y in (5, 25, 60, 80)],
        [Rule(x, 5, 80) for x in (0, 90, 200)],
    )
    assert "| 2023 | 国际信用评级 |" in page.markdown(runs, level, upright)


@pytest.mark.parametrize(("stems", "kept"), [(range(72, 128, 6), "\n\n### Report"), ((), "")])
def test_unpainted_text_stays_where_its_letters_are_drawn_as_shapes(stems, kept):
    shapes = ".9 g 60 595 99 25 re f 0 g " + "".join(f"{x} 600 3.5 14 re f " for x in stems)
    title = "3 Tr " + at(72, 600, "Report", 20)
    assert text_of(at(72, 700, "Seen by all.") + shapes + title) == "Seen by all." + kept


def test_a_raised_letter_is_a_power_and_an_ordinal_is_not():
    def raised(text):
        return f"/F1 7 Tf 4 Ts ({text}) Tj /F1 11 Tf 0 Ts"

    line = (
        f"(2) Tj {raised('n')} ( 5) Tj {raised('k+1')} ( 3) Tj {raised('rd')} ( 2) Tj {raised('e')}"
    )
    assert text_of(f"BT /F1 11 Tf 72 700 Td {line} ET") == "2^n 5^k+1 3rd 2e"


@pytest.mark.parametrize(("font", "shown"), [("txsy", "′≪"), ("Pxsya", "��")])
def test_the_signs_of_a_tex_font_that_has_no_map(font, shown):
    face = (
        f"/FT<</Type/Font/Subtype/Type1/BaseFont/{font}/FirstChar 28/LastChar 48"
        f"/Widths[{'500 ' * 21}]/Encoding<</Differences[28/s1 48/s2]>>>>"
    )
    line = "BT 72 700 Td /F1 11 Tf (The slope of f) Tj /FT 11 Tf <301c> Tj ET"
    assert text_of(line, fonts=face) == "The slope of f" + shown
