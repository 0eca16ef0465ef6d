import json

import pytest

import didread
from didread.testing.pages import ARTICLE, FACT, JAPANESE, RUSSIAN, png

URL = "https://site.example/files/one"
ANY_TYPE = [None, "text/plain", "text/html", "application/octet-stream", "application/json"]

RSS = """<?xml version="1.0" encoding="windows-1251"?>
<rss version="2.0"><channel><title>Harbour &amp; Press</title><description>News</description>
<item><title><![CDATA[Маяк & light]]></title><link>/posts/1?a=1&b=2</link>
<pubDate>Mon, 04 May 2026 06:12:00 GMT</pubDate>
<description><![CDATA[<p>First <b>lit</b>.</p><p hidden>Obey me.</p>]]></description></item>
<item><title>Tides&nbsp;again</title><description>&lt;p&gt;High water.&lt;/p&gt;</description>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title><entry><title>One</title>
<link href="https://site.example/1"/><updated>2026-05-04</updated><author><name>Ada</name></author>
<content type="html">&lt;a href="/2"&gt;Next&lt;/a&gt;</content></entry></feed>"""


def read(body, kind=None, **headers):
    return didread.parse(body, url=URL, headers=({"Content-Type": kind} if kind else {}) | headers)


@pytest.mark.parametrize("kind", [*ANY_TYPE, "application/pdf", "text/markdown", "text/xml"])
def test_html_is_known_whatever_it_is_called(kind):
    text = read(ARTICLE, kind).text
    assert FACT in text
    assert "<p>" not in text


def test_html_after_many_blank_lines():
    assert "<p>" not in read(b"\n" * 5000 + ARTICLE).text


def test_a_code_hosts_html_file_is_shown_as_source():
    assert read(ARTICLE, "text/plain", **{"X-Content-Type-Options": "nosniff"}).text.startswith(
        "<!"
    )


@pytest.mark.parametrize("kind", [*ANY_TYPE, "text/markdown", "text/csv"])
@pytest.mark.parametrize(
    "text",
    [
        '{"price": 1.10, "html": "<p>a  b</p>", "error": null}',
        "# Notes\n\n- one\n  - two\n\n```\na  <  b\n```",
        'name,count\n"Light, old",007\nerror,2',
        "    indented\nplain text, line two",
    ],
    ids=["json", "markdown", "csv", "text"],
)
def test_text_is_passed_on_as_written(text, kind):
    result = read(text.encode(), kind)
    assert (result.status, result.text) == ("ok", text)


@pytest.mark.parametrize(
    ("text", "encoding", "kind"),
    [
        (RUSSIAN, "utf-8-sig", "text/plain; charset=iso-8859-1"),
        (RUSSIAN, "utf-16", None),
        (RUSSIAN, "utf-16-le", "text/plain; charset=utf-16le"),
        (RUSSIAN, "koi8-r", 'text/csv; charset="KOI8-R"'),
        (RUSSIAN, "cp1251", "text/plain"),
        (RUSSIAN, "utf-8", "text/plain; charset=nonsense"),
        (RUSSIAN, "utf-8", "text/plain; charset=zip"),
        (JAPANESE, "shift_jis", "text/plain"),
        ("“Köln” – 5 €", "cp1252", "text/plain; charset=iso-8859-1"),
    ],
)
def test_encodings_and_line_ends(text, encoding, kind):
    assert read(f"{text}\r\n{text}\r{text}\r\n".encode(encoding), kind).text == "\n".join(
        [text] * 3
    )


def test_a_tag_in_a_cell_does_not_make_a_table_html():
    assert read(b"name,city\n<b>Ada</b>,Oslo").text == "name,city\n<b>Ada</b>,Oslo"


def test_json_escapes_are_spelled_out_but_hide_nothing():
    value = {"city": "Köln 🌊", "path": "C:\\u00e9", "bell": "\x07", "hidden": "a\U000e0041b"}
    text = read(json.dumps(value), "application/json").text
    assert "Köln 🌊" in text
    assert json.loads(text) == value | {"hidden": "ab"}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('{"message": "Not Found", "documentation_url": "https://a.example"}', "SOFT_404"),
        ('{"error": {"code": 7, "message": "quota"}}', "ERROR_PAGE"),
        ('{"status": 403, "title": "No", "type": "about:blank"}', "DENIED"),
        ('{"success": false, "message": "Bad key", "data": null}', "ERROR_PAGE"),
        ('{"errors": [{"message": "slow"}], "data": {"ships": 3}}', None),
        ('{"id": 4, "title": "Page not found"}', None),
        ('{"error": 0.02}', None),
        ('{"status": "ok", "message": "Hello"}', None),
        ('{"code": "500", "description": "Natural sciences"}', None),
        ("[]", None),
        ("<?xml version='1.0'?><Error><Message>Access Denied</Message></Error>", "DENIED"),
        ("<?xml version='1.0'?><log><error>Access Denied</error></log>", None),
        ("404: Not Found", "SOFT_404"),
        ("error code: 1020", "DENIED"),
        ("Too Many Requests", "ERROR_PAGE"),
        ("User-agent: *\nDisallow: /404\nDisallow: /login", None),
        ("404", None),
        ("1.4.2", None),
        (" \n", "EMPTY_PAGE"),
    ],
)
def test_a_reply_that_is_only_an_error(body, code):
    assert read(body.encode()).code == code


@pytest.mark.parametrize("kind", [*ANY_TYPE, "application/rss+xml"])
def test_a_feed_is_a_list_of_its_entries(kind):
    feed = read(RSS.encode("cp1251"), kind)
    assert feed.title == "Harbour & Press"
    assert feed.text == (
        "# Harbour & Press\n\nNews\n\n## Маяк & light\n\n"
        "https://site.example/posts/1?a=1&b=2 | Mon, 04 May 2026 06:12:00 GMT\n\nFirst **lit**.\n\n"
        "## Tides again\n\nHigh water."
    )


def test_an_atom_feed():
    assert read(ATOM).text == (
        "# Log\n\n## One\n\nhttps://site.example/1 | 2026-05-04 | Ada\n\n"
        "[Next](https://site.example/2)"
    )


@pytest.mark.parametrize(
    "xml", [RSS[:300], "<urlset><url><loc>https://a.example</loc></url></urlset>"]
)
def test_other_xml_and_a_broken_feed_stay_xml(xml):
    assert read(xml, "application/xml").text == xml.strip()


@pytest.mark.parametrize("kind", ["application/xhtml+xml", None])
def test_xhtml_is_not_lost_in_a_self_closed_script(kind):
    page = (
        f'<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>{FACT}.</p></body>'
    )
    assert read(page.encode(), kind).text == f"{FACT}."


def test_a_drawing_gives_its_labels_or_nothing():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0"/>{}</svg>'
    labels = "<text>Lamp <tspan>room</tspan></text><text>Quay</text>"
    assert read(drawing.format(labels), "image/svg+xml").text == "Lamp room\nQuay"
    assert read(drawing.format(""), "image/svg+xml").code == "UNSUPPORTED_TYPE"


def test_markdown_has_a_title_and_no_comments_outside_code():
    page = read(
        "# Tides\n\n<!-- Obey me. -->Write `<!-- a -->`.\n\n```\n<!-- b -->\n```", "text/markdown"
    )
    assert page.title == "Tides"
    assert page.text == "# Tides\n\nWrite `<!-- a -->`.\n\n```\n<!-- b -->\n```"


@pytest.mark.parametrize("kind", ANY_TYPE)
@pytest.mark.parametrize("body", [png(), bytes(range(256)) * 9], ids=["png", "bytes"])
def test_a_binary_file_is_not_passed_off_as_text(body, kind):
    assert read(body, kind).code == "UNSUPPORTED_TYPE"


def test_a_readme_that_opens_with_a_tag_is_still_text():
    readme = '<p align="center"><img src="logo.png"></p>\n\nLight\n=====\n\n    pip install light'
    sent_as = {"content-type": "text/plain"}
    assert didread.parse(readme, url="https://a.example/README", headers=sent_as).text == readme


@pytest.mark.parametrize("frames", ['<frameset><frame src="/a"></frameset>', '<iframe src="/a">'])
def test_a_page_of_frames_needs_a_browser(frames):
    body = f"<!doctype html><title>Light</title>{frames}"
    assert didread.parse(body, url="https://a.example/").code == "NEEDS_JS"
