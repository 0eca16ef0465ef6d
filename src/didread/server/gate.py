"""What a request must pass before it reaches the tools, cheapest test first."""

from __future__ import annotations

import asyncio
import math
from collections import Counter
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from didread.engine.web import Web
from didread.errors import StoreError
from didread.server.options import ServerOptions, address, is_loopback
from didread.server.tenants import Tenant
from didread.store import tenants, waiting_until
from didread.text import urls
from didread.values.deadline import Deadline

LARGEST_REQUEST = 1024 * 1024
CALLER = "didread.admission"  # in the request's ASGI scope

_TIME_FOR_A_BODY = 10.0
_TIME_TO_BE_READY = 2.0
_ONE_TENANTS_SHARE = 0.75  # of the requests at once, so that none can shut the others out
_REFUSED = -32000  # JSON-RPC's code for an error of the server's own


@dataclass(frozen=True)
class Caller:
    tenant: Tenant
    outage: StoreError | None = None  # set if the request could not be counted


class Gate:
    def __init__(self, app: ASGIApp, web: Web, options: ServerOptions) -> None:
        self._app = app
        self._store = web.store
        self._timeout = web.settings.timeout
        self._options = options
        self._names = {_host_in(name) for name in (options.host, *options.public_hosts)} - {""}
        self._under_way: Counter[str] = Counter()
        self._probe: asyncio.Task[Response] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif response := await self._serve(scope, receive, send):
            await response(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> Response | None:
        """Pass the request on, or return our own answer to it."""
        if scope["path"] == "/healthz":
            return PlainTextResponse("ok")
        if scope["path"] == "/readyz":
            if not self._probe or self._probe.done():  # anyone may ask, so askers share a query
                self._probe = asyncio.create_task(self._readiness())
            return await asyncio.shield(self._probe)
        headers = Headers(scope=scope)
        if refusal := self._vet_addresses(headers):
            return refusal
        if not (tenant := self._options.tenants.bearing(headers.get("authorization", ""))):
            challenge = {"WWW-Authenticate": "Bearer"}
            return _refusal(HTTPStatus.UNAUTHORIZED, "A valid bearer token is needed.", challenge)
        if not self._has_room_for(tenant):
            return _later(HTTPStatus.SERVICE_UNAVAILABLE, "The server is busy", 1)
        self._under_way[tenant.name] += 1
        try:
            try:
                if seconds := await self._over_rate_for(tenant):
                    return _later(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests", seconds)
                scope[CALLER] = Caller(tenant)
            except StoreError as error:
                scope[CALLER] = Caller(tenant, error)
            await self._app(scope, _in_time(receive), send)
            return None
        finally:
            self._under_way[tenant.name] -= 1

    def _vet_addresses(self, headers: Headers) -> Response | None:
        """Keep out web pages, which can reach a private server through their visitor's browser."""
        host = _host_in(headers.get("host", ""))
        # Rebinding needs a name, so a bare address is safe; load balancers often send one.
        if not (self._is_ours(host) or (self._options.tenants and address(host))):
            return _refusal(HTTPStatus.MISDIRECTED_REQUEST, "Unknown Host: see --public-host.")
        if not all(self._is_ours(urls.host(origin)) for origin in headers.getlist("origin")):
            return _refusal(
                HTTPStatus.FORBIDDEN, "Pages from that Origin may not call this server."
            )
        return None

    def _is_ours(self, host: str) -> bool:
        return is_loopback(host) or host in self._names

    def _has_room_for(self, tenant: Tenant) -> bool:
        most = self._options.max_requests
        share = most * _ONE_TENANTS_SHARE if len(self._options.tenants) > 1 else most
        return self._under_way.total() < most and self._under_way[tenant.name] < share

    async def _over_rate_for(self, tenant: Tenant) -> float:
        if not tenant.requests_per_minute:
            return 0
        with waiting_until(Deadline.after(self._timeout)):
            return await self._store.run(tenants.admit, tenant.name, tenant.requests_per_minute)

    async def _readiness(self) -> Response:
        try:
            with waiting_until(Deadline.after(_TIME_TO_BE_READY)):
                await self._store.run(lambda tx: tx.execute("SELECT 1"))
        except StoreError:
            return PlainTextResponse("the store is down", HTTPStatus.SERVICE_UNAVAILABLE)
        return PlainTextResponse("ready")


def _host_in(text: str) -> str:
    return urls.host(text if "://" in text else f"http://{text}")


def _in_time(receive: Receive) -> Receive:
    """Treat a client that is slow to send its body as gone, since it takes up a place."""
    deadline: Deadline | None = Deadline.after(_TIME_FOR_A_BODY)

    async def receive_in_time() -> Message:
        nonlocal deadline
        try:
            async with asyncio.timeout(deadline.left if deadline else None):
                message = await receive()
        except TimeoutError:
            return {"type": "http.disconnect"}
        deadline = deadline if message.get("more_body") else None
        return message

    return receive_in_time


def _later(status: HTTPStatus, reason: str, seconds: float) -> Response:
    whole = math.ceil(seconds)
    message = f"{reason}, so nothing was done. Try again in {whole} s."
    return _refusal(status, message, {"Retry-After": str(whole)})


def _refusal(status: HTTPStatus, message: str, headers: dict[str, str] | None = None) -> Response:
    """As a JSON-RPC error, whose message MCP clients pass on."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": _REFUSED, "message": message}}
    return JSONResponse(body, status, headers)
