"""One HTTP exchange at a time: pooled, guarded, bounded, and keeping whatever arrived."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import socket
import ssl
import string
import time
import zlib
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import httpcore2
import httpx2

from didread.config.settings import Settings
from didread.errors import UsageError
from didread.net.guard import Guard
from didread.net.mended_head import unzipped
from didread.net.semaphores import Semaphores
from didread.net.transport import Backend, Dialer, system_dialer
from didread.text import urls
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed

REDIRECTS = frozenset({301, 302, 303, 307, 308})
# Everything that `HttpClient.send` raises because of the other side.
NETWORK_ERRORS = (
    Failed,
    OSError,  # with TimeoutError and ssl.SSLError
    httpcore2.NetworkError,
    httpcore2.ProtocolError,
    httpcore2.ProxyError,
    httpx2.DecodingError,
    httpx2.InvalidURL,
    zlib.error,
)

_MOST_REQUESTS_AT_ONCE = 256  # stays under the usual limits on open files
_BYTE_FOR_BYTE = "latin-1"  # cookies go back as they came, whatever their encoding
_LONGEST_WAIT = 24 * 3600.0
_PARSED_BYTES_A_SECOND = 6_000_000
_TIME_FOR_A_REDIRECTS_BODY = 0.25  # it is read only so that the connection can be used again


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    headers: httpx2.Headers
    body: bytes
    shortfall: Code | None = None  # CUT, DEADLINE or TOO_LARGE if the body is not whole

    @property
    def location(self) -> str | None:
        """Where a redirect leads."""
        if self.status not in REDIRECTS or "location" not in self.headers:
            return None
        return urls.join(self.url, self.first("location"))

    def first(self, name: str) -> str:
        """A header that should come only once, with what is not ASCII escaped as in a URL."""
        values = (value for key, value in self.headers.raw if key.lower() == name.encode())
        return quote(next(values, b"").strip(), safe=f"{string.punctuation} ")

    @property
    def retry_after(self) -> float | None:
        """Seconds to wait. A date is read against the server's own clock, if it gave one."""
        value = self.first("retry-after")
        if value.replace(".", "", 1).isdecimal():
            return min(float(value), _LONGEST_WAIT)
        if (until := _timestamp(value)) is None:
            return None
        now = _timestamp(self.first("date")) or time.time()
        return min(max(0.0, until - now), _LONGEST_WAIT)


def _timestamp(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def code_for(error: BaseException) -> Code:
    """The one place where one of `NETWORK_ERRORS` becomes a code."""
    match error:
        case Failed():
            return error.failure.code
        case TimeoutError():
            return Code.TIMEOUT
        case socket.gaierror() if error.errno != socket.EAI_AGAIN:
            return Code.NO_SUCH_HOST
        case ssl.SSLError() if not isinstance(error, ssl.SSLEOFError | ssl.SSLSyscallError):
            return Code.TLS_ERROR
        case httpx2.InvalidURL() | httpcore2.LocalProtocolError():
            return Code.BAD_REQUEST
        case httpx2.DecodingError():
            return Code.UNREADABLE
    return Code.UNREACHABLE


class HttpClient:
    def __init__(self, settings: Settings, guard: Guard, dialer: Dialer = system_dialer) -> None:
        self._settings = settings
        self._guard = guard
        self.dialer = dialer
        self._proxies = getproxies()
        self._pools: dict[tuple[str | None, bool, bool], httpcore2.AsyncConnectionPool] = {}
        self._turns = Semaphores()

    async def send(
        self,
        url: str,
        deadline: Deadline,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        cookies: httpx2.Cookies | None = None,
        trusted: bool = False,
        byte_limit: Callable[[httpx2.Headers, bytes], int] | None = None,
    ) -> Response:
        """Send one request, following no redirect. Once headers arrive, it does not raise.

        `trusted` lifts the guard, for an address that the operator set. `byte_limit` gets the
        response's headers and first bytes, and says how much of the body is wanted.
        """
        # No brotli: a stream of it that is cut short looks whole.
        usual = {"user-agent": self._settings.user_agent, "accept-encoding": "gzip"}
        sent = httpx2.Headers(usual, encoding="utf-8")
        sent.update(httpx2.Headers(headers, encoding="utf-8"))
        request = httpx2.Request(method, url, headers=sent, content=content)
        if cookies:
            request.headers.encoding = _BYTE_FOR_BYTE
            cookies.set_cookie_header(request)
        turn = self._turns.named(urls.origin(url), self._connections(trusted))
        any_turn = self._turns.named("any origin", _MOST_REQUESTS_AT_ONCE)
        reply: httpx2.Response | None = None
        body, shortfall = bytearray(), None
        try:
            async with deadline.enforced() as clock, turn, any_turn:
                pool = await self._pool_for(url, trusted)
                async with _exchange(pool, request) as reply:
                    if cookies is not None and "set-cookie" in reply.headers:
                        reply.headers.encoding = _BYTE_FOR_BYTE
                        cookies.extract_cookies(reply)
                    shortfall = await self._download(reply, body, byte_limit, clock)
        except NETWORK_ERRORS as error:
            if reply is None:
                raise
            shortfall = Code.DEADLINE if isinstance(error, TimeoutError) else Code.CUT
        return Response(url, reply.status_code, reply.headers, bytes(body), shortfall)

    def _connections(self, trusted: bool) -> int:
        return _MOST_REQUESTS_AT_ONCE if trusted else self._settings.connections_per_host

    async def _download(
        self,
        reply: httpx2.Response,
        body: bytearray,
        byte_limit: Callable[[httpx2.Headers, bytes], int] | None,
        clock: asyncio.Timeout,
    ) -> Code | None:
        limit, end = self._settings.max_bytes, clock.when() or 0.0
        now = asyncio.get_running_loop().time()
        most_kept_back = (end - now) / 4
        if reply.has_redirect_location:
            clock.reschedule(end := min(end, now + _TIME_FOR_A_REDIRECTS_BODY))
        is_gzip = reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip")
        async for chunk in unzipped(reply.aiter_raw()) if is_gzip else reply.aiter_bytes():
            if byte_limit and not body:
                limit = byte_limit(reply.headers, chunk)
            body += chunk
            if len(body) > limit:
                del body[limit:]
                return Code.TOO_LARGE
            if len(body) > 1_000_000:  # a stalled body is of use only with time left to parse it
                clock.reschedule(end - min(len(body) / _PARSED_BYTES_A_SECOND, most_kept_back))
                await asyncio.sleep(0)  # unzipping can go on for long with no wait on the socket
        return None

    async def _pool_for(self, url: str, trusted: bool) -> httpcore2.AsyncConnectionPool:
        proxy, secure = self.proxy_for(url), url.startswith("https:")
        if not trusted:
            self._guard.vet_url(url)
            if proxy:
                await self._guard.vet_for_proxy(urls.host(url), urls.port(url))
        key = (proxy, trusted, secure)
        if key not in self._pools:
            self._pools[key] = httpcore2.AsyncConnectionPool(
                ssl_context=self.tls if secure else None,
                proxy=parse_proxy(proxy) if proxy else None,
                max_connections=None,
                max_keepalive_connections=32,
                keepalive_expiry=15,
                network_backend=Backend(None if proxy or trusted else self._guard, self.dialer),
            )
        return self._pools[key]

    def proxy_for(self, url: str) -> str | None:
        """The environment's proxy for this URL. A proxy's loopback is not ours, so none there."""
        proxy = self._proxies.get(url.partition(":")[0]) or self._proxies.get("all")
        if not proxy or urls.host(url) in ("localhost", "127.0.0.1", "::1"):
            return None
        return None if proxy_bypass(urls.origin(url).partition("://")[2]) else proxy

    @functools.cached_property
    def tls(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()


def parse_proxy(address: str) -> httpcore2.Proxy:
    try:
        proxy = httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        raise UsageError("The proxy in the environment is not an http or SOCKS5 URL.") from None
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)


@contextlib.asynccontextmanager
async def _exchange(
    pool: httpcore2.AsyncConnectionPool, request: httpx2.Request
) -> AsyncIterator[httpx2.Response]:
    """httpx2 builds the request and decodes the body; its client would log URLs with tokens."""
    url = request.url
    target = httpcore2.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    )
    async with pool.stream(
        request.method, target, headers=request.headers.raw, content=request.content or None
    ) as raw:
        yield httpx2.Response(raw.status, headers=raw.headers, stream=_Body(raw), request=request)


class _Body(httpx2.AsyncByteStream):
    def __init__(self, raw: httpcore2.Response) -> None:
        self._raw = raw

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._raw.aiter_stream()
