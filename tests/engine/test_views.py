import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from didread.engine import views

MANUAL = (
    "# Manual\n\nIt needs Python **3.9** and the [foo\\_bar](https://a.example/x) package.\n\n"
    "```sh\n# not a heading\n\nmake\n```\n\n## Backups\n\nSnapshots are restored nightly.\n\n"
    + "Filler about nothing in particular. " * 60
    + "\n\n## 灯台\n\n港の灯台は明治七年に点灯された。"
)


@given(st.text("ab \n`#。", min_size=1), st.integers(1, 30))
def test_windows_tile_any_text(text, limit):
    offset = 0
    while offset < len(text):
        shown = views.window(text, offset, limit).text
        assert 0 < len(shown) <= limit and text.startswith(shown, offset)
        offset += len(shown)


@given(st.text("ab *\n#İ", min_size=1), st.text("ab*(\\", min_size=1), st.integers(1, 60))
def test_no_view_is_longer_than_asked(text, words, limit):
    assert len(views.find(text, text + "\nab", words, limit).text) <= limit
    assert len(views.passages(text, words, limit).text) <= limit
    assert len(views.outline(text, limit).text) <= limit


def test_a_window_ends_before_a_code_block_that_it_would_split():
    assert views.window(MANUAL, 0, MANUAL.index("make") + 2).text.endswith("package.\n\n")


def test_the_outline_gives_offsets_and_skips_code():
    lines = views.outline(MANUAL, 8000).text.splitlines()
    assert lines == [
        f"[offset {MANUAL.index(h)}] {h}" for h in ("# Manual", "## Backups", "## 灯台")
    ]


def test_find_sees_through_markup_and_beyond_the_main_text():
    for needle in ("python 3.9", "foo_bar package"):
        assert "It needs Python" in views.find(MANUAL, "", needle, 8000).text
    assert views.find(MANUAL, "", "python 3x9", 8000).text == ""
    outside = views.find(MANUAL, f"{MANUAL}\n\nCall 555-0100", "555-0100", 8000)
    assert (outside.text, outside.spans) == ("[outside the main text]\nCall 555-0100", ())


def test_query_matches_word_forms_and_names_what_is_absent():
    view = views.passages(MANUAL, "restoring a snapshot to tape", 8000)
    assert "restored nightly" in view.text and "nothing on: tape" in view.note
    assert "明治七年" in views.passages(MANUAL, "灯台はいつ点灯", 8000).text


@pytest.mark.parametrize(
    ("written", "sought"),
    [
        ("the ﬁrst oﬃce", "first office"),
        ("cafe\u0301 au lait", "café"),
        ("wait… what", "wait... what"),
        ("1874—1901", "1874-1901"),
        ("the harbour light", '"harbour light"'),
    ],
)
def test_find_sees_through_typography(written, sought):
    assert written in views.find(written, "", sought, 500).text


def test_find_leads_on_to_the_matches_that_did_not_fit():
    text = "".join(f"Lamp {n}. {'Filler. ' * 200}" for n in range(9))
    seen, offset = "", ["", "0"]
    while offset:
        view = views.find(text, "", "lamp", 1000, int(offset[1]))
        seen, offset = seen + view.text, re.search(r"from offset (\d+)", view.note)
    assert re.findall(r"Lamp (\d)", seen) == list("012345678")


def test_a_query_of_common_words_claims_no_absence():
    assert "only common words" in views.passages(MANUAL, "what is it", 500).note
