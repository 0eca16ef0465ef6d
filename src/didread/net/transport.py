"""asyncio's sockets as a network backend for httpcore2, dialled through the guard."""

from __future__ import annotations

import asyncio
import contextlib
import re
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

import httpcore2

from didread.net.guard import Guard
from didread.net.mended_head import END_OF_HEAD, mended_head

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Dialer = Callable[[str, int], Awaitable[Streams]]

_BUFFER = 1 << 18
_MOST_HEADS = 20
_INTERIM = re.compile(rb"HTTP/1\.[01] 1(?!01)\d\d")  # such as Early Hints


async def system_dialer(address: str, port: int) -> Streams:
    return await asyncio.open_connection(address, port, limit=_BUFFER)


async def secure(streams: Streams, context: ssl.SSLContext, name: str | None) -> None:
    """Start TLS. Bytes that came before it would be read as if they had come through it."""
    reader, writer = streams
    await writer.drain()
    if getattr(reader, "_buffer", b""):
        raise ssl.SSLError("Data came before the TLS handshake.")
    await writer.start_tls(context, server_hostname=name)


class Backend(httpcore2.AsyncNetworkBackend):
    """With no guard it dials any host: that is for proxies and providers that the user named."""

    def __init__(self, guard: Guard | None, dialer: Dialer) -> None:
        self._guard = guard
        self._dialer = dialer

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> _Stream:
        if self._guard:
            return _Stream(*await self._guard.dial(host, port, self._dialer))
        return _Stream(*await self._dialer(host, port))

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class _Stream(httpcore2.AsyncNetworkStream):
    """Timeouts are ignored: one deadline covers the whole call."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._loop = asyncio.get_running_loop()
        self._reply_is_next = False

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        """It gives all that has come: h11 takes any amount, and each piece costs it time."""
        data = await self._reader.read(_BUFFER)
        starts_reply, self._reply_is_next = self._reply_is_next, False
        if not (starts_reply and data.lstrip().startswith(b"HTTP/")):  # SOCKS comes here too
            if len(data) == _BUFFER:  # it came without a wait, so others have had no turn
                await asyncio.sleep(0)
            return data
        for _ in range(_MOST_HEADS):
            head, data = await self._split_at_end_of_head(data.lstrip())
            if not _INTERIM.match(head):
                return mended_head(head) + data if head else data
        raise httpcore2.RemoteProtocolError("The server sends only interim replies.")

    async def _split_at_end_of_head(self, data: bytes) -> tuple[bytes, bytes]:
        """With no head if it has no end."""
        searched = 0
        while not (end := END_OF_HEAD.search(data, searched)):
            searched = max(0, len(data) - 2)
            if len(data) > _BUFFER or not (more := await self._reader.read(_BUFFER)):
                return b"", data
            data += more
        return data[: end.start()], data[end.end() :]

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer:
            self._reply_is_next = True
            self._writer.write(buffer)
            await self._writer.drain()

    async def aclose(self) -> None:
        with contextlib.suppress(RuntimeError):  # its loop has closed, and left it to the collector
            self._writer.transport.abort()

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> _Stream:
        try:
            await secure((self._reader, self._writer), ssl_context, server_hostname)
        except BaseException:
            await self.aclose()
            raise
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # asked of an idle connection, to learn if the server left
            stranded = self._loop is not asyncio.get_running_loop()
            return stranded or self._reader.at_eof() or self._writer.is_closing()
        names = {"client_addr": "sockname", "server_addr": "peername"}
        return self._writer.get_extra_info(names.get(info, info))
