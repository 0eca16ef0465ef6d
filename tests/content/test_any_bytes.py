"""Whatever arrives, `parse` returns a result that keeps the contract."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import didread
from didread.content import limits
from didread.content.parsing import judge_text
from didread.testing.pages import ARTICLE, CHALLENGE, FACT, pdf, prose
from didread.text.words import printable

URL = "https://site.example/page"
PIECES = [
    *("<!doctype html>", "<html>", "<title>", "</title>", "<h1>", "<p>", "<pre>", "<table><td>"),
    *("<script>", "</script>", "<noscript>", "<svg>", "<text>", "<a href='//[", "<base href='"),
    *("<meta http-equiv=refresh content='0;url=", "<meta charset=", "'>", "<input type=password>"),
    *("<?xml version='1.0' encoding='", "<rss version='2.0'><channel>", "<item><link>", "]]>"),
    *("</link></item>", "</channel></rss>", "<![CDATA[", "<!--", "&#xd800;", "&#0;", "\\ud800"),
    *('{"error":', "[", "]", "(", "}", '"', "```\n", "# ", "\n", "\0", "\x1b", "\ud800", "\ufeff"),
    *("%PDF-1.4\n", "PK\x03\x04", "Page not found", "accept all", "subscribe to read", FACT),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=25).map("".join)
encodings = st.sampled_from(["utf-8", "utf-16", "cp1251"])
bodies = texts | st.builds(str.encode, texts, encodings, st.just("replace")) | st.binary()
types = st.sampled_from(
    [
        "",
        "text/html",
        "text/plain",
        "text/markdown",
        "text/xml",
        "application/json",
        "image/svg+xml",
    ]
)
charsets = st.sampled_from(["", "utf-16", "utf-7", "replacement", "x-user-defined", "rot13"])
addresses = st.sampled_from([URL, "https://site.example/", "", "http://[", "a b"]) | texts


def assert_sound(result):
    assert bool(result.text) != result.is_error
    assert result.text == printable(result.text)
    assert result.title == printable(result.title)


@settings(max_examples=400)
@given(bodies, types, charsets, addresses, addresses, st.sampled_from([200, 200, 206, 403, 0]))
def test_any_response(body, kind, charset, url, requested_url, status):
    headers = {"content-type": f"{kind}; charset={charset}"}
    assert_sound(
        didread.parse(body, url=url, requested_url=requested_url, status=status, headers=headers)
    )


@given(texts, texts, addresses)
def test_any_text_from_a_provider(text, title, url):
    assert_sound(judge_text(text, url=url, title=title))


@given(st.sampled_from([ARTICLE, CHALLENGE, pdf(FACT)]), st.integers(0, 700), st.binary(max_size=9))
def test_a_damaged_file(body, at, noise):
    assert_sound(didread.parse(body[:at] + noise + body[at + len(noise) :], url=URL))
    assert_sound(didread.parse(body[:at], url=URL))


@given(st.lists(st.text(st.characters(categories=["L", "N", "P"])) | st.integers(), min_size=2))
def test_json_means_the_same_after_reading(value):
    assert json.loads(didread.parse(json.dumps(value), url=URL).text) == value


@given(
    st.sampled_from(["Page not found", "Access denied", "Verify you are human"]), st.integers(0, 30)
)
def test_no_phrase_makes_an_article_a_wall(phrase, at):
    body = f"<title>The log</title><h1>The log</h1>{prose(at)}<p>{phrase}.</p>{prose(30 - at)}"
    assert didread.parse(body, url=URL).status == "ok"


@pytest.mark.parametrize(
    ("piece", "times"), [(b"a", limits.TEXT_BYTES + 1), (b"<p>", limits.TAGS + 1)]
)
def test_input_past_a_limit_is_refused_with_the_limit(piece, times):
    result = didread.parse(piece * times, url=URL)
    assert result.code == "OVER_LIMIT"
    assert f"{times - 1:,}" in result.note


@pytest.mark.parametrize("opening", ["[", '{"a":', "<div>", "<a:b>", "<svg><text>", "<rss><item>"])
def test_deep_nesting(opening):
    assert_sound(didread.parse(opening * 20_000 + FACT, url=URL))
