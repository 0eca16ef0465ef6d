import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from didread import Page
from didread.engine import views
from didread.text import urls
from didread.text.markdown import link_targets
from didread.values.requests import ViewRequest

URL = "https://a.example/docs/3/library/manual.html"
FILLER = "Filler about nothing in particular. " * 60
MANUAL = (
    "# Manual\n\nIt needs Python **3.9** and the [foo\\_bar](https://a.example/x) package.\n\n"
    "```sh\n# not a heading\n\nmake\n```\n\n## Backups\n\nSnapshots are restored nightly.\n\n"
    f"{FILLER}\n\n## 灯台\n\n港の灯台は明治七年に点灯された。"
)
REFERENCE = f"""# Settings

## Connections

Raise `max_links` before `spare_links`, or the server will not start.

`max_links` (`integer`)

Sets how many links may be open at once. {"It is read at the start. " * 40}

Note

The default is 100.

`spare_links` (`integer`)

Sets how many are kept for the operator.

Default: 3

## Ports

{FILLER}

| Service | Port | Since |
| --- | --- | --- |
| lamp | 81 | 1874 |
| horn | 82 | 1901 |

- The lamp is lit at dusk.
- The bell is rung in fog,
  twice a minute.
- The flag is flown by day.
"""


def view(text, limit=8000, page=None, **asked):
    page = Page(**{"url": URL, "text": text} | (page or {}))
    source = views.source_of(page, whole=asked.get("whole", False))
    return views.cut(source, ViewRequest(max_chars=limit, **asked), limit)


@given(st.text("ab \n`#。", min_size=1), st.integers(1, 30))
def test_windows_tile_any_text(text, limit):
    offset = 0
    while offset < len(text):
        shown = view(text, limit, offset=offset).text
        assert 0 < len(shown) <= limit and text.startswith(shown, offset)
        offset += len(shown)


PIECES = st.sampled_from([*'ab *\n#İﬁ|:`_\\{}[]",1灯', "\n\n", "- ", "```\n", "](x)", "| --- |\n"])


@given(
    st.lists(PIECES, min_size=1, max_size=80).map("".join),
    st.lists(PIECES, min_size=1, max_size=3).map("".join).filter(str.strip),
    st.integers(1, 200),
)
def test_a_view_fits_and_shows_all_that_it_claims(text, words, limit):
    kinds = [{"find": words}, {"query": words}, {"outline": True}, {"links": True}]
    for asked in (*kinds, {"fragment": f":~:text={words}"}):
        shown = view(text, limit, {"whole_text": f"{text}\nab"}, **asked)
        assert len(shown.text) <= limit
        assert all(text[start:end].strip() in shown.text for start, end in shown.spans)
        assert not (shown.sought == words and words.strip() in text and "find" in asked)


def test_a_window_ends_before_a_code_block_that_it_would_split():
    assert view(MANUAL, MANUAL.index("make") + 2).text.endswith("package.\n\n")


def test_the_outline_gives_offsets_and_skips_code():
    lines = view(MANUAL, outline=True).text.splitlines()
    assert lines == [
        f"[offset {MANUAL.index(h)}] {h}" for h in ("# Manual", "## Backups", "## 灯台")
    ]


def test_find_sees_through_markup_and_beyond_the_main_text():
    for needle in ("python 3.9", "foo_bar package"):
        assert "It needs Python" in view(MANUAL, find=needle).text
    assert view(MANUAL, find="python 3x9").sought == "python 3x9"
    outside = view(MANUAL, page={"whole_text": f"{MANUAL}\n\nCall 555-0100"}, find="555-0100")
    assert (outside.text, outside.spans) == ("[outside the main text]\nCall 555-0100", ())


@pytest.mark.parametrize(
    ("written", "sought"),
    [
        ("the ﬁrst oﬃce", "first office"),
        ("cafe\u0301 au lait", "café"),
        ("wait… what", "wait... what"),
        ("1874—1901", "1874-1901"),
        ("the harbour light", '"harbour light"'),
        ("the _harbour_ **light**", "the harbour light"),
        ("> the harbour\n> light", "harbour light"),
        ("港の灯台は\n明治七年", "灯台は明治"),
        ("call \\_\\_init\\_\\_ first", "__init__"),
        ("Signature: " + "\\_" * 40, "Signature: " + "_" * 40),
        ("a || b", "||"),
    ],
)
def test_find_sees_through_typography(written, sought):
    assert written in view(written, find=sought).text


def test_find_takes_marks_to_the_letter_where_the_page_has_them():
    assert "Plain" not in view("Plain args come first.\n\nThen come `*args`.", find="*args").text


def test_find_shows_a_whole_entry_under_its_heading_and_not_the_next():
    shown = view(REFERENCE, find="max_links").text
    start = REFERENCE.index("`max_links` (")
    assert f"[offset {start}] Connections\n`max_links` (`integer`)" in shown
    assert shown.endswith("The default is 100.") and "will not start" in shown
    assert view(REFERENCE, find="for the operator").text.endswith("operator.\n\nDefault: 3")


def test_find_shows_a_row_with_its_columns_and_an_item_without_its_neighbours():
    row = view(REFERENCE, find="horn").text.splitlines()
    assert row[1:] == ["| Service | Port | Since |", "| --- | --- | --- |", "| horn | 82 | 1901 |"]
    assert view(REFERENCE, find="bell").text.endswith(
        "\n- The bell is rung in fog,\n  twice a minute."
    )


@pytest.mark.parametrize("separator", ["", "\n\n"])
def test_find_leads_on_to_the_matches_that_did_not_fit(separator):
    text = "".join(f"Lamp {n}. {'Filler. ' * 200}{separator}" for n in range(9))
    seen, offset = "", ["", "0"]
    while offset:
        shown = view(text, 1000, find="lamp", offset=int(offset[1]))
        seen, offset = seen + shown.text, re.search(r"from offset (\d+)", shown.note)
    assert re.findall(r"Lamp (\d)", seen) == list("012345678")


def test_query_matches_word_forms_and_names_what_is_absent():
    shown = view(MANUAL, query="restoring a snapshot to tape")
    assert "restored nightly" in shown.text and "nothing on: tape" in shown.note
    assert shown.sought == "tape"


@pytest.mark.parametrize(
    ("written", "query"),
    [
        ("港の灯台は明治七年に点灯された。", "灯台はいつ点灯"),
        ("ประภาคารนี้สร้างขึ้นเมื่อปีก่อน", "สร้างเมื่อไร"),
        ("यह प्रकाशस्तंभ पुराना है।", "प्रकाशस्तंभ"),
        ("Das Bundesverfassungsgericht tagt.", "Gericht"),
        ("Call getLampColour first.", "colour"),
        ("The Who played here.", "the who"),
        ("Le café est ouvert.", "cafe"),
    ],
)
@pytest.mark.parametrize("is_left_out", [False, True])
def test_query_never_denies_a_word_that_the_page_has(written, query, is_left_out):
    whole = f"{FILLER}\n\n## More\n\n{written}"
    page = {"whole_text": whole} if is_left_out else None
    shown = view(FILLER if is_left_out else whole, page=page, query=query)
    assert written in shown.text and not shown.sought


@pytest.mark.parametrize(
    ("fragment", "first", "last"),
    [
        ("GUC-SPARE", "`spare_links` (", "Default: 3"),
        ("connections", "## Connections", "Default: 3"),
        (":~:text=The%20bell,minute", "- The bell", "by day."),
        (":~:text=The-,flag", "- The flag", "by day."),
    ],
)
def test_a_fragment_opens_at_its_place(fragment, first, last):
    anchors = {"GUC-SPARE": REFERENCE.index("`spare_links` (")}
    shown = view(REFERENCE, page={"anchors": anchors}, fragment=fragment)
    assert shown.text.startswith(first) and shown.text.rstrip().endswith(last)


@pytest.mark.parametrize("fragment", ["winter", "page=9", ":~:text=silver%20coins"])
def test_a_fragment_that_is_not_there_is_said_to_be_missing(fragment):
    shown = view(REFERENCE, fragment=fragment)
    assert shown.text == REFERENCE and "is missing" in shown.note


def test_a_document_is_read_by_its_pages_and_bookmarks():
    sheets = [f"## Page {n}\n\nSheet {n} is on tide {n * 11}. {FILLER}\n\n" for n in range(1, 5)]
    text, starts = "".join(sheets), [n * len(sheets[0]) for n in range(4)]
    page = {
        "anchors": {f"page={n}": start for n, start in enumerate(starts, 1)},
        "bookmarks": ((1, "Spring", 0), (2, "Neap", starts[2])),
    }
    assert view(text, page=page, fragment="page=3&zoom=50").text == sheets[2]
    assert view(text, page=page, outline=True).text.splitlines() == [
        "[offset 0, page 1] # Spring",
        f"[offset {starts[2]}, page 3] ## Neap",
    ]
    for asked in ({"find": "tide 44"}, {"query": "tide 44"}):
        assert re.search(r"\[offset \d+, page 4\] Neap\n", view(text, page=page, **asked).text)
    assert "page 2" in view(text, page=page, offset=starts[1] + 50).note


TARGETS = [
    "https://a.example/docs/3/library/str.html#split",
    "https://a.example/docs/3/library/",
    "https://a.example/docs/3/library/Help:Contents",
    "https://a.example/docs/3/library/?page=2",
    "https://a.example/docs/3/howto/sort_(list).html",
    "https://a.example//twice",
    "https://a.example/about",
    "https://a.example.org/about",
]


def test_shortened_links_lead_where_they_did_and_code_is_left_alone():
    links = " ".join(f"[link {n}]({target})" for n, target in enumerate(TARGETS * 2))
    code = f"`[a]({TARGETS[0]})`\n\n```\n[b]({TARGETS[0]})\n```"
    text = f"{links}\n\n{FILLER * 3}\n\n{code}\n\n## End\n\nThe end."
    page = {"title": "Manual", "anchors": {"fin": text.index("## End")}}
    shown = view(text, page=page).text
    assert [urls.join(URL, target) for target in link_targets(shown)[:8]] == TARGETS
    assert "(str.html#split)" in shown and code in shown
    assert view(text, page=page, fragment="fin").text == "## End\n\nThe end."
    assert view(text).text == text  # with no title, it is data or code


def test_a_page_thick_with_links_shows_some_targets_and_lists_them_all():
    text = "".join(
        f"See [f{n}](https://a.example/docs/3/library/os.html#os.f{n}). " for n in range(400)
    )
    page = {"title": "Manual"}
    shown = view(text, page=page).text
    assert "[f0](os.html#os.f0)" in shown and "[f42]." in shown
    assert sum(map(len, link_targets(shown))) < 0.12 * len(shown)
    chosen = view(text, page=page, links=True, find="F42")
    assert chosen.text == "[f42](https://a.example/docs/3/library/os.html#os.f42)"
    listed, offset = [], ["", "0"]
    while offset:
        shown = view(text, 1000, page, links=True, offset=int(offset[1]))
        listed, offset = listed + link_targets(shown.text), re.search(r"offset (\d+)", shown.note)
    assert listed == link_targets(text)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_has_an_outline_and_its_matches_have_paths(indent):
    lamps = [{"name": f"lamp {n}", "lit": 1800 + n} for n in range(300)]
    text = json.dumps({"count": 300, "data": {"all lamps": lamps}}, indent=indent)
    outline = [line.split("] ", 1)[1] for line in view(text, outline=True).text.splitlines()]
    assert outline[:2] == ["$: object of 2 keys", "$.count: number"]
    assert '$.data["all lamps"]: array of 300 items' in outline
    assert outline[-1] == '$.data["all lamps"][0].lit: number'
    for whole_or_cut in (text, text[:-200]):
        label, found = view(whole_or_cut, find="lamp 174").text.split("\n", 1)
        assert label.endswith('$.data["all lamps"][174].name') and json.loads(found) == lamps[174]


RUNS = [
    "_",
    "\\_",
    "*",
    " ",
    "\n",
    "[",
    "](",
    "[a](",
    "`",
    "> ",
    "| ",
    "a",
    "a\n\n",
    "# a\n",
    '{"a":',
]


@pytest.mark.parametrize("run", [*RUNS, "](http://", "ﬁ", "灯 ", '["', "- a\n", "```\n"])
def test_long_runs_and_near_misses_end(run):
    """Any view that took quadratic time would need minutes for this."""
    text = f"{run * (60_000 // len(run))}x"
    for asked in ({"find": f"{run * 40}!"}, {"find": "a"}, {"query": "a b"}, {"outline": True}):
        assert len(view(text, page={"title": "Runs"}, **asked).text) <= 8000
    assert len(view(text, links=True).text) <= 8000


@pytest.mark.parametrize(
    "entry",
    [
        "opt_{n}\n\n{what}\n\nType integer\n\nDefault is {n}07\n\n",
        "`opt_{n}`:\n\n{what}\n\n```\nx = 1\n\ny = 2\n```\n\nThe default is {n}07.\n\n",
        "- **opt_{n}**\n\n  {what}\n\n  The default is {n}07.\n",
        "# opt_{n}\n\n{what}\n\nThe default is {n}07.\n\n",
        "`opt_{n}` {what} The default is {n}07.\n\n",
        "> opt_{n}(*size*)\n\n> {what}\n\n```\nx = 1\n```\n\n> The default is {n}07.\n\n",
        "**opt_{n}**\n\n> In bytes\n\n> {what}\n\n> The default is {n}07.\n\n",
    ],
)
def test_find_reaches_the_default_however_an_entry_is_laid_out(entry):
    text = "".join(entry.format(n=n, what=FILLER.strip()) for n in range(9))
    shown = view(text, find="opt_4").text
    assert "407" in shown and "507" not in shown


@given(
    st.lists(st.sampled_from(["lamp", " x" * 90, "\n\n", "\n- ", "\n\n## ", ". "]), max_size=60),
    st.integers(150, 900),
)
def test_following_the_notes_of_find_shows_every_match(pieces, limit):
    text, spans, offset = "Log " + "".join(pieces), [], ["", "0"]
    for _ in range(100):
        shown = view(text, limit, find="lamp", offset=int(offset[1]))
        spans += shown.spans
        if not (offset := re.search(r"from offset (\d+)", shown.note)):
            break
    starts = (match.start() for match in re.finditer("lamp", text))
    assert not offset and all(any(a <= at < b for a, b in spans) for at in starts)


def test_a_fragment_in_a_quotation_shows_its_own_entry():
    text = "Methods:\n\n> light()\n\n> Lights it.\n\n> dim()\n\n> Dims it."
    page = {"anchors": {name: text.index(f"> {name}") for name in ("light", "dim")}}
    assert view(text, page=page, fragment="light").text == "> light()\n\n> Lights it.\n\n"


def test_find_shows_a_repeated_menu_once():
    page = {"whole_text": f"- Lamp room\n\n{FILLER}\n\n- Lamp room"}
    assert view(FILLER, page=page, find="lamp").text.count("Lamp room") == 1


@pytest.mark.parametrize("page", [{"title": "Changes"}, {"anchors": {"top": 0}}])
def test_links_to_other_sites_come_first_but_share_the_same_room(page):
    text = "".join(
        f"- A fault in [f{n}](https://a.example/f{n}) is mended: [#{n}](https://b.example/{n})\n"
        for n in range(400)
    )
    shown = view(text, page=page).text
    assert "[f9] is mended: [#9](https://b.example/9)" in shown
    assert sum(map(len, link_targets(shown))) < 0.12 * len(shown)


@pytest.mark.parametrize("pair", [('"id":7,"n"', '"id": 7, "n"'), ("wait=True", "wait = True")])
def test_find_takes_code_with_or_without_spaces(pair):
    for written, sought in (pair, pair[::-1]):
        assert written in view(f"{FILLER}\n\nSet {written} first.", find=sought).text
