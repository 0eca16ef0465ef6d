"""Stopping a call that an older client gave up on over HTTP, so that it records no page.

The SDK does this for the current protocol only. An older client hangs up, or sends a cancellation
as a request of its own, which any replica may get.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import secrets
import time

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from didread.engine.cache import hashed
from didread.engine.delivery import Delivery
from didread.engine.web import Web
from didread.errors import StoreError
from didread.server.callers import TASK_HEADER
from didread.server.gate import CALLER
from didread.server.mcp import Context
from didread.store import memos
from didread.text.untrusted_json import Loose

_SESSION = "mcp-session-id"
_CANCELLED = -32800  # as in the Language Server Protocol
_LONGEST_NOTICE = 20_000  # bytes


class Cancels:
    def __init__(self, web: Web) -> None:
        self._store = web.store
        self._settings = web.settings
        self._under_way: dict[str, list[asyncio.Task[HandlerResult]]] = {}

    async def __call__(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        """Middleware for the MCP server."""
        request = ctx.request
        if ctx.method != "tools/call" or ctx.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return await call_next(ctx)
        assert request
        key = _key(request.scope, ctx.request_id)

        async def answer() -> HandlerResult:
            async with Delivery():
                result = await call_next(ctx)
                if _SESSION in request.headers and await self._was_cancelled_elsewhere(key):
                    raise asyncio.CancelledError
                return result

        call = asyncio.create_task(answer())
        hang_up = asyncio.create_task(_hang_up(request.receive, call))
        self._under_way.setdefault(key, []).append(call)
        try:
            await asyncio.wait([call])
        finally:
            call.cancel()
            hang_up.cancel()
            self._under_way[key].remove(call)
            if not self._under_way[key]:
                del self._under_way[key]
        if call.cancelled():
            raise MCPError(_CANCELLED, "The call was cancelled.")
        return call.result()

    def listening(self, app: ASGIApp) -> ASGIApp:
        """`app`, but cancellations are acted on, and each client gets a name to send them under."""

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            body = bytearray()

            async def receive_and_keep() -> Message:
                message = await receive()
                if len(body) < _LONGEST_NOTICE:
                    body.extend(message.get("body", b""))
                return message

            async def act_and_send(message: Message) -> None:
                if message["type"] == "http.response.start" and message["status"] < 300:
                    message["headers"] = [*message["headers"], *await self._heed(scope, body)]
                await send(message)

            if scope["type"] == "http":
                await app(scope, receive_and_keep, act_and_send)
            else:
                await app(scope, receive, send)

        return serve

    async def _heed(self, scope: Scope, body: bytearray) -> list[tuple[bytes, bytes]]:
        """Returns headers for the reply."""
        if len(body) >= _LONGEST_NOTICE or not (b"initialize" in body or b"cancelled" in body):
            return []
        sent = Loose.parse(bytes(body))
        if sent["method"].text == "initialize":
            # Clients number their requests alike. Nothing is kept under this name.
            return [(_SESSION.encode(), secrets.token_hex(16).encode())]
        if sent["method"].text == "notifications/cancelled":
            key = _key(scope, sent["params"]["requestId"].value)
            if len(calls := self._under_way.get(key, [])) == 1:
                calls[0].cancel()
            elif _SESSION in Headers(scope=scope):
                expires, room = time.time() + 2 * self._settings.timeout, self._settings.cache_chars
                with contextlib.suppress(StoreError):
                    await self._store.run(memos.put, key, "", expires, room)
        return []

    async def _was_cancelled_elsewhere(self, key: str) -> bool:
        with contextlib.suppress(StoreError):
            return bool(await self._store.run(memos.changed, {key: 0}))
        return False


def _key(scope: Scope, request_id: object) -> str:
    headers = Headers(scope=scope)
    address, _ = scope.get("client") or ("", 0)
    client = headers.get(_SESSION) or [address, headers.get(TASK_HEADER)]
    return hashed(json.dumps(["cancelled", scope[CALLER].tenant.name, client, str(request_id)]))


async def _hang_up(receive: Receive, call: asyncio.Task[HandlerResult]) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    call.cancel()
