"""The browser's proxy, with a plain socket for a browser."""

import asyncio
import base64
import contextlib

import pytest

from didread.config.settings import Settings
from didread.net.browser.proxy import USER, Proxy
from didread.net.client import HttpClient
from didread.net.guard import Guard
from didread.testing import fixed


@pytest.fixture
async def open_proxy():
    async def resolve(host):
        lookups.append(host)
        return ["127.0.0.1"]

    async def open_(byte_limit=1 << 20):
        settings = Settings.load(allow_hosts=["site.test"])
        guard = Guard(settings, resolve)
        proxy = Proxy(guard, HttpClient(settings, guard))
        proxy.port, proxy.lookups = int((await proxy.listen()).rpartition(":")[2]), lookups
        proxy.open(byte_limit)
        return await stack.enter_async_context(contextlib.aclosing(proxy))

    lookups = []
    async with contextlib.AsyncExitStack() as stack:
        yield open_


def head(line, password):
    pair = base64.b64encode(f"{USER}:{password}".encode()).decode()
    return f"{line} HTTP/1.1\r\nProxy-Authorization: Basic {pair}\r\n\r\n".encode()


async def ask(proxy, message):
    reader, writer = await asyncio.open_connection("127.0.0.1", proxy.port)
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        writer.write(message)
        return await reader.read()
    return b""


@pytest.mark.parametrize("line", ["GET http://site.test:{}/", "CONNECT site.test:{}"])
async def test_without_the_password_nothing_is_looked_up(open_proxy, serve, line):
    site, proxy = await serve({}), await open_proxy()
    assert (await ask(proxy, head(line.format(site.port), "guess"))).startswith(b"HTTP/1.1 407")
    assert proxy.lookups == []


async def test_it_serves_only_while_open(open_proxy, serve):
    site, proxy = await serve({"/": fixed(b"lit")}), await open_proxy()
    request = head(f"GET http://site.test:{site.port}/", proxy.password)
    assert (await ask(proxy, request)).endswith(b"lit")
    proxy.shut()
    assert await ask(proxy, request) == b""
    assert len(site.requests) == 1


async def test_a_page_cannot_download_without_end(open_proxy, serve):
    site, proxy = await serve({"/": fixed(bytes(5_000_000))}), await open_proxy(100_000)
    reply = await ask(proxy, head(f"GET http://site.test:{site.port}/", proxy.password))
    assert 100_000 <= len(reply) < 200_000


@pytest.mark.parametrize("line", ["nonsense", "GET /", "GET ftp://site.test/", "CONNECT :x"])
async def test_a_malformed_request_is_dropped(open_proxy, caplog, line):
    proxy = await open_proxy()
    assert await ask(proxy, head(line, proxy.password)) == b""
    assert (proxy.lookups, caplog.records) == ([], [])


async def test_a_tunnel_through_the_environments_http_proxy(open_proxy, serve, monkeypatch):
    upstream = await serve({"site.test:443": fixed(b"from the site")})
    monkeypatch.setenv("https_proxy", upstream.origin)
    proxy = await open_proxy()
    reply = await ask(proxy, head("CONNECT site.test:443", proxy.password))
    assert reply.endswith(b"from the site")
    assert [(x.method, x.headers) for x in upstream.requests] == [("CONNECT", {})]


async def test_a_tunnel_through_the_environments_socks_proxy(open_proxy, monkeypatch):
    heard = []

    async def socks(reader, writer):
        for reply in (b"\5\2", b"\1\0", b"\5\0\0\1" + bytes(6) + b"from the site"):
            heard.append(await reader.read(100))
            writer.write(reply)
        writer.close()

    async with await asyncio.start_server(socks, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setenv("all_proxy", f"socks5://me:pw@127.0.0.1:{port}")
        proxy = await open_proxy()
        assert await ask(proxy, head("CONNECT private.test:443", proxy.password)) == b""
        reply = await ask(proxy, head("CONNECT site.test:443", proxy.password))
    assert reply == b"HTTP/1.1 200 Connected\r\n\r\nfrom the site"
    assert heard == [b"\5\1\2", b"\1\2me\2pw", b"\5\1\0\3\x09site.test\1\xbb"]
