"""The browser's only way out: a loopback HTTP proxy that dials through the guard.

Hooks inside a browser miss some requests, such as a worker's WebSocket; a proxy misses none.
Other users of the machine and the browser's own calls home lack its password, and are refused
before any name is looked up.
"""

from __future__ import annotations

import asyncio
import base64
import contextlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace

from didread.net.browser import upstream
from didread.net.browser.termination import HANDSHAKE, Terminated
from didread.net.client import NETWORK_ERRORS, HttpClient
from didread.net.guard import Guard
from didread.text import urls

USER = "didread"

_Source = asyncio.StreamReader | Terminated
_Sink = asyncio.StreamWriter | Terminated

_CHUNK = 1 << 16
_MOST_CONNECTIONS = 128
_SECONDS_TO_ASK = 10
_FOR_US_ALONE = ("proxy-authorization", "proxy-connection", "connection")
# A browser calls these services of its maker's on a tab's behalf, and so with its password.
_BROWSER_SERVICES = (
    *("content-autofill.googleapis.com", "optimizationguide-pa.googleapis.com"),
    *("safebrowsing.googleapis.com", "sb-ssl.google.com", "passwordsleakcheck-pa.googleapis.com"),
    *("update.googleapis.com", "clientservices.googleapis.com", "clients2.google.com"),
    *("gvt1.com", "gvt2.com", "edge.microsoft.com", "smartscreen.microsoft.com"),
)
_WHO_ARE_YOU = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="didread"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n'
)


@dataclass(frozen=True)
class _Request:
    method: str
    target: str  # a whole URL, or `host:port` for a tunnel
    fields: list[tuple[str, str]]

    @classmethod
    def parse(cls, head: bytes) -> _Request:
        first, *lines = head.decode("latin-1").rstrip("\r\n").split("\r\n")
        method, target, _version = first.split(" ")
        fields = (line.partition(":") for line in lines)
        return cls(method, target, [(name, value.strip()) for name, _, value in fields])

    @property
    def is_tunnel(self) -> bool:
        return self.method == "CONNECT"

    @property
    def url(self) -> str:
        return f"https://{self.target}" if self.is_tunnel else self.target

    def field(self, wanted: str) -> str:
        return next((value for name, value in self.fields if name.lower() == wanted), "")

    def for_site(self) -> _Request:
        return replace(self, target="/" + self.target.split("/", 3)[3])

    def head(self, extra: Mapping[str, str]) -> bytes:
        fields = [field for field in self.fields if field[0].lower() not in _FOR_US_ALONE]
        lines = [f"{name}: {value}" for name, value in (*fields, *extra.items())]
        return "\r\n".join([f"{self.method} {self.target} HTTP/1.1", *lines, "", ""]).encode(
            "latin-1"
        )


class Proxy:
    """It starts shut. While open, it carries a bounded number of bytes to the browser."""

    def __init__(self, guard: Guard, http: HttpClient) -> None:
        self.password = secrets.token_urlsafe()
        self.failures: dict[tuple[str, int], BaseException] = {}  # by host and port
        self.ends_tls = bool(http.trust.bundles)
        self._guard = guard
        self._http = http
        self._is_open = False
        self._bytes_left = 0
        self._connections: set[asyncio.Task[None]] = set()

    async def listen(self) -> str:
        """Returns its URL."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=1 << 22)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def open(self, byte_limit: int) -> None:
        self._is_open, self._bytes_left = True, byte_limit
        self.failures.clear()

    def shut(self) -> None:
        """End every connection, and take no more."""
        self._is_open = False
        for connection in self._connections:
            connection.cancel()

    @property
    def is_spent(self) -> bool:
        return self._bytes_left <= 0

    async def aclose(self) -> None:
        self._server.close()
        self.shut()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if not self._is_open or self.is_spent or len(self._connections) >= _MOST_CONNECTIONS:
            writer.transport.abort()
            return
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            async with asyncio.timeout(_SECONDS_TO_ASK):
                request = _Request.parse(await reader.readuntil(b"\r\n\r\n"))
            if not self._knows_password(request):
                writer.write(_WHO_ARE_YOU)
                return
            host, port = urls.host(request.url), urls.port(request.url)
            if any(urls.in_domain(host, service) for service in _BROWSER_SERVICES):
                return
            with contextlib.ExitStack() as closing:
                try:
                    route = await upstream.connect(request.url, self._guard, self._http)
                    closing.callback(route.close)
                    inner = await self._begin(request, reader, writer, route)
                except NETWORK_ERRORS as error:
                    self.failures[host, port] = error
                    return
                await self._relay(request, inner or reader, inner or writer, route)

    def _knows_password(self, request: _Request) -> bool:
        expected = b"Basic " + base64.b64encode(f"{USER}:{self.password}".encode())
        return secrets.compare_digest(request.field("proxy-authorization").encode(), expected)

    async def _begin(
        self,
        request: _Request,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        route: upstream.Route,
    ) -> Terminated | None:
        """Pass the request on. Returns the browser's side of any TLS that ends here."""
        if request.is_tunnel and self.ends_tls:
            await upstream.open_tunnel(route, request.target)
        last = {} if request.is_tunnel else {"Connection": "close"}
        if route.proxy_fields is not None:
            route.writer.write(request.head(route.proxy_fields | last))
        elif request.is_tunnel:
            writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        else:
            route.writer.write(request.for_site().head(last))
        if not (request.is_tunnel and self.ends_tls):
            return None
        if not (hello := await reader.read(_CHUNK)).startswith(HANDSHAKE):
            route.writer.write(hello)
            return None
        await route.secure(self._http.trust, urls.host(request.url))
        return Terminated(hello, reader, writer)

    async def _relay(
        self, request: _Request, reader: _Source, writer: _Sink, route: upstream.Route
    ) -> None:
        directions = [
            asyncio.create_task(_upload(request, reader, route.writer)),
            asyncio.create_task(self._download(request, route.reader, writer)),
        ]
        try:
            await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for direction in directions:
                direction.cancel()
            await asyncio.gather(*directions, return_exceptions=True)

    async def _download(
        self, request: _Request, site: asyncio.StreamReader, browser: _Sink
    ) -> None:
        if not request.is_tunnel:  # whatever the site says, this connection is not for reuse
            browser.write(await site.readline() + b"Connection: close\r\n")
        while not self.is_spent and (chunk := await site.read(_CHUNK)):
            self._bytes_left -= len(chunk)
            browser.write(chunk)
            await browser.drain()


async def _upload(request: _Request, browser: _Source, site: asyncio.StreamWriter) -> None:
    """Bytes past a plain request's body would be a second request, perhaps for another site."""
    left = float("inf") if request.is_tunnel else int(request.field("content-length") or 0)
    while (chunk := await browser.read(_CHUNK)) and (left := left - len(chunk)) >= 0:
        site.write(chunk)
        await site.drain()
