"""asyncio's sockets as a network backend for httpcore2, dialled through the guard."""

from __future__ import annotations

import asyncio
import contextlib
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

import httpcore2

from didread.net.guard import Guard
from didread.net.mended_head import END_OF_HEAD, mended_head

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Dialer = Callable[[str, int], Awaitable[Streams]]

_LONGEST_HEAD = 1 << 18


async def system_dialer(address: str, port: int) -> Streams:
    return await asyncio.open_connection(address, port, limit=1 << 18)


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
        data = await self._reader.read(max_bytes)
        starts_reply, self._reply_is_next = self._reply_is_next, False
        if not (starts_reply and data.lstrip().startswith(b"HTTP/")):  # SOCKS comes here too
            return data
        data = data.lstrip()
        while not (end := END_OF_HEAD.search(data)):
            if len(data) > _LONGEST_HEAD or not (more := await self._reader.read(max_bytes)):
                return data
            data += more
        return mended_head(data[: end.start()]) + data[end.end() :]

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
            await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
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
