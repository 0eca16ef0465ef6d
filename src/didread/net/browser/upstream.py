"""A vetted connection towards a site: straight there, or by the environment's proxy."""

from __future__ import annotations

import asyncio
import base64
from dataclasses import dataclass

import httpcore2

from didread.net import transport
from didread.net.client import HttpClient
from didread.net.guard import Guard
from didread.net.proxies import parse_proxy
from didread.net.trust import Trust
from didread.text import urls

_USUAL_PORTS = {b"http": 80, b"https": 443}
_SOCKS_PORT = 1080


@dataclass
class Route:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    # Set when the other end is an HTTP proxy: the header fields that it wants.
    proxy_fields: dict[str, str] | None = None

    async def secure(self, trust: Trust, name: str) -> None:
        try:
            await transport.secure((self.reader, self.writer), trust.context, name)
        except OSError as error:
            trust.own_up_to(error)
            raise

    def close(self) -> None:
        self.writer.transport.abort()


async def connect(url: str, guard: Guard, http: HttpClient) -> Route:
    """Raises one of `NETWORK_ERRORS`."""
    guard.vet_url(url)
    host, port = urls.host(url), urls.port(url)
    if not (address := http.proxies.for_url(url)):
        return Route(*await guard.dial(host, port, http.dialer))
    await guard.vet_for_proxy(host, port)
    proxy = parse_proxy(address)
    scheme, name = proxy.url.scheme, proxy.url.host.decode()
    route = Route(*await http.dialer(name, proxy.url.port or _USUAL_PORTS.get(scheme, _SOCKS_PORT)))
    try:
        if scheme == b"https":
            await route.secure(http.trust, name)
        if scheme not in _USUAL_PORTS:
            await _ask_socks(route, proxy.auth, host, port)
        elif proxy.auth:
            pair = base64.b64encode(b":".join(proxy.auth)).decode()
            route.proxy_fields = {"Proxy-Authorization": f"Basic {pair}"}
        else:
            route.proxy_fields = {}
    except BaseException:
        route.close()
        raise
    return route


async def open_tunnel(route: Route, target: str) -> None:
    """Ask an HTTP proxy for a way to `host:port`, if the route ends at one."""
    if route.proxy_fields is not None:
        fields = "".join(f"{name}: {value}\r\n" for name, value in route.proxy_fields.items())
        route.writer.write(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{fields}\r\n".encode())
        if not (await route.reader.readuntil(b"\r\n\r\n")).partition(b" ")[2].startswith(b"2"):
            raise httpcore2.ProxyError("The proxy refused a tunnel.")
        route.proxy_fields = None


async def _ask_socks(route: Route, auth: tuple[bytes, bytes] | None, host: str, port: int) -> None:
    """The SOCKS5 handshake, by RFC 1928 and 1929. The second byte of a reply is its verdict."""

    async def exchange(message: bytes, agreed: int = 0) -> None:
        route.writer.write(message)
        if (await route.reader.readexactly(2))[1] != agreed:
            raise httpcore2.ProxyError("The SOCKS proxy refused.")

    def sized(field: bytes) -> bytes:
        return bytes([len(field)]) + field

    method = 2 if auth else 0
    await exchange(bytes([5, 1, method]), method)
    if auth:
        await exchange(b"\1" + b"".join(map(sized, auth)))
    await exchange(b"\5\1\0\3" + sized(host.encode()) + port.to_bytes(2))
    _, kind, first = await route.reader.readexactly(3)
    await route.reader.readexactly({1: 3, 4: 15}.get(kind, first) + 2)  # the rest of its address
