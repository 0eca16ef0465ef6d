import pytest
from hypothesis import given
from hypothesis import strategies as st

from didread import DidreadError
from didread.text import urls


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.com/a b", "https://example.com/a%20b"),
        (" <https://example.com/café>. ", "https://example.com/caf%C3%A9"),
        ("[docs](https://example.com/a_(b))", "https://example.com/a_(b)"),
        ("https://ｅxample.com.", "https://example.com/"),
        ("bücher.example", "https://xn--bcher-kva.example/"),
        ("localhost:3000/x", "http://localhost:3000/x"),
        ("[::1]:80", "http://[::1]/"),
        ("//example.com/a", "https://example.com/a"),
        ("HTTP://Example.com:8000.", "http://example.com:8000/"),
    ],
)
def test_urls_as_typed(typed, meant):
    assert urls.tidy(typed) == meant


@pytest.mark.parametrize(
    "typed",
    ["https://!/", "http://a.1!/", "", "hello", "/etc/passwd", "me@example.com", "data:,x", "12"],
)
def test_what_is_no_url_is_refused(typed):
    with pytest.raises(DidreadError):
        urls.tidy(typed)


@pytest.mark.parametrize(
    ("spelling", "same"),
    [
        ("http://WWW.example.com:80/caf%c3%a9/?b=2&a=1&utm_source=x#top", True),
        ("example.com/café?a=%31&b=2", True),
        ("https://example.com/café/more?a=1&b=2", False),
        ("https://example.com/Café?a=1&b=2", False),
        ("https://example.com/café?a=1", False),
        ("https://example.com:8443/café?a=1&b=2", False),
    ],
)
def test_one_page_has_many_spellings(spelling, same):
    assert (urls.identity(spelling) == urls.identity("https://example.com/café?a=1&b=2")) is same


def test_a_redacted_url_is_still_the_same_page_and_no_other():
    url = "https://me:pw@example.com/a?keyword=x&api_key=abc123"
    assert "abc123" not in urls.redact(url) and "pw" not in urls.redact(url)
    assert "keyword=x" in urls.redact(url)
    assert urls.identity(urls.redact(url)) == urls.identity(url) != urls.identity(url + "4")


@given(st.text() | st.text("htps:/.[]<>()@%a1 ?#"))
def test_any_text_is_a_web_url_or_is_refused(typed):
    urls.identity(typed)
    try:
        assert urls.tidy(typed).startswith(("http://", "https://"))
    except DidreadError as refusal:
        assert str(refusal).endswith(".")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a.test/app#/pricing", "a.test/app#/refunds", False),
        ("a.test/app#/pricing", "a.test/app", False),
        ("a.test/#!one", "a.test/#!two", False),
        ("a.test/#/item?id=1", "a.test/#/item?id=2", False),
        ("a.test/app/#/caf%C3%A9/#menu", "a.test/app#!/café?utm_source=x", True),
        ("a.test/app#/", "a.test/app#pricing", True),
        ("a.test/api.json#/paths/a", "a.test/api.json", True),
        ("a.test/?w=p%E9che", "a.test/?w=p%EAche", False),
        ("a.test/p%E9che", "a.test/p%EAche", False),
        ("a.test/p%E9che", "a.test/p%e9che", True),
        ("a.test/?q=a+b", "a.test/?q=a%2Bb", False),
    ],
)
def test_a_route_is_a_page_and_so_is_each_byte_of_an_escape(one, other, same):
    assert (urls.identity(one) == urls.identity(other)) is same
