"""Each pattern meets long runs and near misses. One that is not linear would never end here."""

import pytest

import didread
from didread.testing.pages import FACT

URL = "https://harbour.example/light"
TIMES = 60_000
SHEETS = ["/* ", '"', "'a", "@media ", "@media a{", "{", "}", "color:a", ":", "a,", "(", "[", " "]
MARKDOWN = [" ", "`", "``a", "<a ", '<a b="', "<a b='' ", "<!--", "data:image/a;", "    a\n", "> "]
PROSE = ["{{ ", "Loading ", ": ", "1,", "this ", "<b>1</b>", "<sup>99</sup>", "`<i>{{</i>"]


def read(body, kind):
    return didread.parse(body, url=URL, headers={"content-type": kind})


@pytest.mark.parametrize("unit", SHEETS)
def test_in_a_style_sheet(unit):
    run = unit * TIMES
    body = f"<style>.a{{display:none}}{run}{{display:none;{run}</style><p>{FACT}.<p class=a>x"
    assert read(body, "text/html").text == f"{FACT}."


@pytest.mark.parametrize("unit", MARKDOWN)
def test_in_markdown(unit):
    text = f"---\ntitle:{unit * TIMES}x\n\n{FACT}. --> <p hidden></p>\n\n{unit * TIMES}x"
    assert FACT in read(text, "text/markdown").text


@pytest.mark.parametrize("unit", PROSE)
def test_in_prose(unit):
    body = f"<script></script><p>{FACT}.<table><tr><th>a<th>b<tr><td>{unit * (TIMES // 10)}..."
    assert FACT in read(body, "text/html").text


def test_a_huge_attribute_that_the_parser_copies_is_refused():
    body = f'<p><a href="/{"a" * 500_000}">' + "<p>x" * 7000
    assert read(body, "text/html").code == "OVER_LIMIT"
