"""One HTTP exchange at a time: pooled, guarded, bounded, and keeping whatever arrived."""

from __future__ import annotations

import asyncio
import socket
import ssl
import string
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote

import httpcore2
import httpx2
from ada_url import URL

from didread.config.settings import Settings
from didread.net.cookies import Cookies
from didread.net.decoding import DecodingError, decoded
from didread.net.guard import Guard
from didread.net.occupancy import Occupancy
from didread.net.proxies import Proxies, parse_proxy
from didread.net.semaphores import Semaphores
from didread.net.transport import Backend, Dialer, system_dialer
from didread.net.trust import Trust
from didread.text import urls
from didread.text.rate_limits import wait_named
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
    httpx2.InvalidURL,
    DecodingError,
)

_MOST_REQUESTS_AT_ONCE = 256  # stays under the usual limits on open files
_MOST_FIELDS = 1_000  # looking one up costs as many steps as there are
_LONGEST_URL = 65_000
_ENOUGH_TO_TELL = 2048  # bytes, of which kind a file is
_LONGEST_TURN = 0.01  # seconds for which a download may keep the loop to itself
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
        """Seconds to wait."""
        return wait_named(dict(self.headers.items()))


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
    return Code.UNREACHABLE


class HttpClient:
    def __init__(self, settings: Settings, guard: Guard, dialer: Dialer = system_dialer) -> None:
        self._settings = settings
        self._guard = guard
        self.dialer = dialer
        self.proxies = Proxies()
        self.trust = Trust()
        self.occupancy = Occupancy()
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
        cookies: Cookies | None = None,
        trusted: bool = False,
        byte_limit: Callable[[httpx2.Headers, bytes], int] | None = None,
    ) -> Response:
        """Send one request, following no redirect. Once headers arrive, it does not raise.

        `trusted` lifts the guard, for an address that the operator set. `byte_limit` gets the
        response's headers and first bytes, and says how much of the body is wanted.
        """
        fields = {"user-agent": self._settings.user_agent, "accept-encoding": "gzip"}
        fields |= {name.lower(): value for name, value in (headers or {}).items()}
        request = _request(method, url, fields, content, cookies)
        turn = self._turns.named(urls.origin(url), self._connections(trusted))
        any_turn = self._turns.named("any origin", _MOST_REQUESTS_AT_ONCE)
        head: Response | None = None
        body, shortfall = bytearray(), None
        try:
            async with deadline.enforced() as clock, turn, any_turn:
                pool = await self._pool_for(url, trusted)
                reply = await pool.handle_async_request(request)
                try:
                    if len(reply.headers) > _MOST_FIELDS:
                        raise httpcore2.RemoteProtocolError("The reply has too many headers.")
                    head = Response(url, reply.status, httpx2.Headers(reply.headers), b"")
                    if cookies is not None:
                        cookies.keep(url, reply.headers)
                    shortfall = await self._download(reply, head, body, byte_limit, clock)
                finally:
                    await reply.aclose()
        except NETWORK_ERRORS as error:
            if head is None:
                self.trust.own_up_to(error)
                raise
            shortfall = Code.DEADLINE if isinstance(error, TimeoutError) else Code.CUT
        return Response(url, head.status, head.headers, bytes(body), shortfall)

    def _connections(self, trusted: bool) -> int:
        return _MOST_REQUESTS_AT_ONCE if trusted else self._settings.connections_per_host

    async def _download(
        self,
        reply: httpcore2.Response,
        head: Response,
        body: bytearray,
        byte_limit: Callable[[httpx2.Headers, bytes], int] | None,
        clock: asyncio.Timeout,
    ) -> Code | None:
        limit, end = self._settings.max_bytes, clock.when() or 0.0
        now = asyncio.get_running_loop().time()
        most_kept_back = (end - now) / 4
        if head.status in REDIRECTS and "location" in head.headers:
            clock.reschedule(end := min(end, now + _TIME_FOR_A_REDIRECTS_BODY))
        turn_ends = time.monotonic() + _LONGEST_TURN
        async for piece in decoded(reply.aiter_stream(), head.headers.get("content-encoding", "")):
            is_start = len(body) < _ENOUGH_TO_TELL
            body += piece
            if byte_limit and piece and is_start:
                limit = byte_limit(head.headers, bytes(body[:_ENOUGH_TO_TELL]))
            if len(body) > limit:
                del body[limit:]
                return Code.TOO_LARGE
            if len(body) > 1_000_000:  # a stalled body is of use only with time left to parse it
                clock.reschedule(end - min(len(body) / _PARSED_BYTES_A_SECOND, most_kept_back))
            if time.monotonic() > turn_ends:  # decoding can go on with no wait on the socket
                await asyncio.sleep(0)
                turn_ends = time.monotonic() + _LONGEST_TURN
        return None

    async def _pool_for(self, url: str, trusted: bool) -> httpcore2.AsyncConnectionPool:
        proxy, secure = self.proxies.for_url(url), url.startswith("https:")
        if not trusted:
            self._guard.vet_url(url)
            if proxy:
                await self._guard.vet_for_proxy(urls.host(url), urls.port(url))
        key = (proxy, trusted, secure)
        if key not in self._pools:
            self._pools[key] = httpcore2.AsyncConnectionPool(
                ssl_context=self.trust.context if secure else None,
                proxy=parse_proxy(proxy) if proxy else None,
                max_connections=None,
                max_keepalive_connections=32,
                keepalive_expiry=15,
                network_backend=Backend(None if proxy or trusted else self._guard, self.dialer),
            )
        return self._pools[key]

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()


def _request(
    method: str, url: str, fields: Mapping[str, str], content: bytes | None, cookies: Cookies | None
) -> httpcore2.Request:
    """The URL goes out as a browser spells it, which is how the guard and robots.txt saw it."""
    parts = URL(url)
    if len(parts.href) > _LONGEST_URL or parts.protocol not in ("http:", "https:"):
        raise Failed(Code.BAD_REQUEST, "It is not an http or https URL of a usual length.")
    query = parts.search or "?" * parts.href.partition("#")[0].endswith("?")
    target = httpcore2.URL(
        scheme=parts.protocol[:-1],
        host=parts.hostname.strip("[]"),
        port=int(parts.port) if parts.port else None,
        target=parts.pathname + query,
    )
    sent = {b"host": parts.host.encode()}
    if cookies and (jarred := cookies.header_for(url)):
        sent[b"cookie"] = jarred
    if content or method == "POST":
        sent[b"content-length"] = b"%d" % len(content or b"")
    sent |= {name.encode(): value.encode() for name, value in fields.items()}
    return httpcore2.Request(method, target, headers=list(sent.items()), content=content or None)
