"""Replies that are outside the rules, and that every browser shows."""

import asyncio
import gzip
import zlib

import pytest

from didread.testing import fixed
from didread.testing.pages import FACT, SHORT

ZIPPED = gzip.compress(SHORT)
CHUNKED = b"%x\r\n%b\r\n0\r\n\r\n" % (len(SHORT), SHORT)


def reply(headers, body=SHORT, status=b"200 OK"):
    head = b"HTTP/1.1 %b\r\nConnection: close\r\nContent-Type: text/html\r\n" % status
    return head + headers + b"\r\n\r\n" + body


def sending(data):
    async def in_pieces(x):
        for piece in (data[:30], data[30:-1], data[-1:]):
            await x.write(piece)
            await asyncio.sleep(0.005)

    return in_pieces


WHOLE_PAGES = {
    "space in a name": reply(b"X Frame: 1"),
    "no colon": reply(b"Warning of a script\r\n: empty"),
    "NUL in a value": reply(b"X-A: a\0b"),
    "folded": reply(b"Content-Encoding:\r\n gzip", ZIPPED),
    "space before a colon": reply(b"Transfer-Encoding : chunked", CHUNKED),
    "chunked twice": reply(b"Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked", CHUNKED),
    "identity": reply(b"Transfer-Encoding: identity"),
    "length in words": reply(b"Content-Length: unknown"),
    "blank line first": b"\r\n" + reply(b"X-A: 1"),
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + reply(b"X-A: 1"),
    "HTTP/1.0 with bare line feeds": b"HTTP/1.0 200\nContent-Type: text/html\n\n" + SHORT,
    "comment after gzip": reply(b"Content-Encoding: gzip", ZIPPED + b"<!-- cached -->"),
    "line feed after gzip": reply(b"Content-Encoding: gzip", ZIPPED + b"\n"),
    "two gzip members": reply(
        b"Content-Encoding: gzip", gzip.compress(SHORT[:50]) + gzip.compress(SHORT[50:])
    ),
    "x-gzip": reply(b"Content-Encoding: x-gzip", ZIPPED),
    "plain, called gzip": reply(b"Content-Encoding: gzip"),
    "deflate": reply(b"Content-Encoding: deflate", zlib.compress(SHORT)),
}


@pytest.mark.parametrize("case", WHOLE_PAGES)
async def test_the_page_is_read_whole(web, serve, case):
    site = await serve({"/a": sending(WHOLE_PAGES[case])})
    page = await web.task().read(f"{site.origin}/a")
    assert (page.status, len(site.page_requests)) == ("ok", 1)
    assert FACT in page.text


@pytest.mark.parametrize(
    ("status", "headers", "path"),
    [
        (b"302 Found", b"Location: /caf\xc3\xa9\r\nX-Name: Ren\xe9", "/caf%C3%A9"),
        (b"302 Found", b"Location: /caf\xe9", "/caf%E9"),
        (b"302 Found", b"Location: /next\r\nLocation: /next", "/next"),
        (b"200 OK", b'Refresh: 0; url="/next"', "/next"),
    ],
)
async def test_it_goes_where_a_browser_would(web, serve, status, headers, path):
    site = await serve({"/a": sending(reply(headers, b"<p>Wait</p>", status)), path: fixed(SHORT)})
    page = await web.task().read(f"{site.origin}/a")
    assert (page.status, page.url) == ("ok", site.origin + path)


async def test_a_redirect_whose_body_never_ends_is_followed(web, serve):
    async def stalling(x):
        await x.head(302, location="/next")
        await asyncio.sleep(30)

    site = await serve({"/a": stalling, "/next": fixed(SHORT)})
    assert (await web.task().read(f"{site.origin}/a")).status == "ok"


@pytest.mark.parametrize("cookie", ["city=東京".encode(), b"name=Ren\xe9"])
async def test_a_cookie_goes_back_byte_for_byte(web, serve, cookie):
    setting = reply(b"Location: /next\r\nSet-Cookie: " + cookie, b"", b"302 Found")
    site = await serve({"/a": sending(setting), "/next": fixed(SHORT)})
    assert (await web.task().read(f"{site.origin}/a")).status == "ok"
    assert site.requests[-1].headers["cookie"].encode("latin-1") == cookie


async def test_a_pause_that_is_asked_for_twice_is_kept(web, serve):
    busy = reply(b"Retry-After: 120\r\nRetry-After: 120", b"", b"429 Slow")
    site = await serve({"/a": sending(busy)})
    result = await web.task().read(f"{site.origin}/a")
    assert (result.retry_after, len(site.page_requests)) == (120, 1)


@pytest.mark.parametrize(
    ("directives", "requests"),
    [("max-age=0, Private", 2), ('private="set-cookie"', 1), ("public", 1)],
)
async def test_a_private_page_stays_in_its_task(web, serve, directives, requests):
    site = await serve({"/a": fixed(SHORT, cache_control=directives)})
    for task in (first := web.task(), first, web.task()):
        assert (await task.read(f"{site.origin}/a")).status == "ok"
    assert len(site.page_requests) == requests


async def test_a_route_outlasts_a_redirect(web, serve):
    site = await serve({"/app": fixed(b"", 301, location="/app/"), "/app/": fixed(SHORT)})
    assert (await web.task().read(f"{site.origin}/app#/a")).url == f"{site.origin}/app/#/a"


async def test_a_flood_of_headers_is_refused(web, serve):
    site = await serve({"/a": fixed(SHORT, **{f"h{n}": 1 for n in range(9_000)})})
    assert (await web.task().read(f"{site.origin}/a")).code == "UNREACHABLE"


@pytest.mark.parametrize(("hints", "code"), [(2, None), (50_000, "UNREACHABLE")])
async def test_a_few_interim_replies_are_passed_over(web, serve, hints, code):
    interim = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    site = await serve({"/a": sending(interim * hints + reply(b"not a header", SHORT))})
    assert (await web.task().read(f"{site.origin}/a")).code == code
