import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import didread
from didread.testing.pages import FACT, page, prose

URL = "https://harbour.example/light"
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)

TAGS = re.findall(
    r"\w+",
    "p div span a b em code pre ul ol li table tr td th caption h1 h2 blockquote sup sub br nav"
    " main math mfrac svg noscript template details button img input script title select",
)
ATTRIBUTES = [
    *("", "", "hidden", 'href="/a b("', 'href="http://["', "colspan=9999", "rowspan=0", "start=²"),
    *('role="tabpanel"', 'class="line"', 'class="cm-content"', 'style="opacity:0"', 'id="S:0"'),
    *('shadowrootmode="open"', 'type="math/tex"', 'class="katex"', 'class="tex"', 'id="B:0"'),
]
soup = st.lists(
    st.builds("<{} {}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES))
    | st.builds("</{}>".format, st.sampled_from(TAGS))
    | st.sampled_from(["word ", "```", "\x01", "\u200b", "\ud800", '$RC("B:0","S:0")', prose(4)])
    | st.text(max_size=8),
    max_size=60,
).map("".join)


def read(html):
    return didread.parse(html, url=URL, headers={"content-type": "text/html"})


@seeded
@given(soup)
def test_any_markup_gives_printable_text_that_the_whole_text_holds(html):
    result = read(html)
    assert not re.search("[\x00-\x08\x0b-\x1f\ud800-\udfff]", result.for_model())
    if not result.is_error and result.whole_text:
        assert set(result.text.split("\n")) <= set(result.whole_text.split("\n"))


@seeded
@given(st.text(" \t\n`<&*_#|-ab", min_size=1), st.sampled_from(["{}", "<ul><li>{}</ul>"]))
def test_any_code_comes_out_unchanged(text, around):
    code = f"start\n{text}\nend"
    pre = f"<pre>{code.replace('&', '&amp;').replace('<', '&lt;')}</pre>"
    assert f"```\n{code}\n```" in read(page("Code", prose(8) + around.format(pre))).text


@seeded
@given(st.lists(st.sampled_from(["div", "b", "blockquote", "li", "pre", "details"]), max_size=8))
def test_what_lies_within_a_hidden_element_never_shows(tags):
    inner = "".join(f"<{tag}>planted" for tag in tags)
    result = read(page("Light", f"<p>{FACT}.</p><section hidden>{inner}</section>"))
    assert "planted" not in result.text + result.whole_text


@pytest.mark.parametrize("url", ["", "http://[", "file:///a", "https://a.example/\ud800"])
def test_any_address_will_do(url):
    body = page("Light", f'<p><a href="x">{FACT}</a>.</p>{prose(9)}', '<base href="//[">')
    assert FACT in didread.parse(body, url=url).text


@pytest.mark.parametrize("tag", ["<div>", "<b>", "<blockquote>", "<ul><li>", "<table><tr><td>"])
def test_deep_nesting_is_read(tag):
    assert FACT in read(f"{tag * 3000}{FACT}.").text


def test_nesting_that_would_bare_hidden_text_is_refused():
    result = read(f"{'<div>' * 600}<p>{FACT}.</p><p hidden>planted</p>")
    assert result.code == "OVER_LIMIT" and "512 levels" in result.note


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>a<th>b" + "<tr><td colspan=1000 rowspan=1000>cell" * 2000,
        "<blockquote>" * 400 + "<p>line</p>" * 2000,
        f'<base href="https://a.example/{"x" * 100_000}/">' + '<p><a href="y">link</a>' * 2000,
        f'<p style="font-size:{"0" * 200_000}1x">A style that invites backtracking.',
    ],
    ids=["spans", "indents", "base address", "style"],
)
def test_a_small_page_cannot_make_a_huge_text(html):
    assert 0 < len(read(html).text) < 10 * len(html)
