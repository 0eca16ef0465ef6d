"""A loopback HTTP server that can answer in any way, the broken ones included."""

from __future__ import annotations

import asyncio
import contextlib
import socket
import ssl
import struct
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from http.client import responses
from typing import Self

HTML = "text/html; charset=utf-8"
Handler = Callable[["Exchange"], Awaitable[None]]


@dataclass
class Exchange:
    """One request, and the ways to answer it."""

    writer: asyncio.StreamWriter
    method: str = ""
    target: str = ""  # the path with its query
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""
    hit: int = 0  # on the misbehaving site: 1 for the first request of a case
    age: float = 0.0  # and the seconds since that first request

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    async def write(self, data: bytes) -> None:
        self.writer.write(data)
        await self.writer.drain()

    async def chunk(self, data: bytes) -> None:
        await self.write(b"%x\r\n%b\r\n" % (len(data), data))

    async def head(self, status: int = 200, kind: str = HTML, **headers: object) -> None:
        lines = [f"HTTP/1.1 {status} {responses.get(status, '')}", f"Content-Type: {kind}"]
        lines += [f"{name.replace('_', '-').title()}: {value}" for name, value in headers.items()]
        await self.write("\r\n".join([*lines, "Connection: close", "", ""]).encode())

    async def send(self, body: bytes, status: int = 200, kind: str = HTML, **extra: object) -> None:
        await self.head(status, kind, content_length=len(body), **extra)
        await self.write(body)

    def reset(self) -> None:
        """End the connection with a TCP reset instead of an orderly close."""
        with contextlib.suppress(OSError):
            linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
            sock = self.writer.get_extra_info("socket")
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self.writer.transport.abort()


def fixed(body: bytes, status: int = 200, kind: str = HTML, **headers: object) -> Handler:
    return lambda x: x.send(body, status, kind, **headers)


def redirect(location: str) -> Handler:
    return fixed(b"", 302, location=location)


class Server:
    """Answers with `handler`, on 127.0.0.1 only. After `hold` seconds a request is reset."""

    def __init__(
        self, handler: Handler, port: int = 0, hold: float = 60.0, tls: ssl.SSLContext | None = None
    ) -> None:
        self.port = port
        self.hold = hold
        self.requests: list[Exchange] = []
        self._handler = handler
        self._tls = tls
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def origin(self) -> str:
        return f"http{'s' if self._tls else ''}://127.0.0.1:{self.port}"

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(
            self._accept, "127.0.0.1", self.port, backlog=1024, ssl=self._tls
        )
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        await asyncio.sleep(0)  # lets a connection that was just accepted reach its handler
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._server.wait_closed()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, Exchange(writer)))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader: asyncio.StreamReader, x: Exchange) -> None:
        try:
            await asyncio.wait_for(self._answer(reader, x), self.hold)
        except (TimeoutError, asyncio.LimitOverrunError, EOFError, OSError, ValueError):
            x.reset()  # time is up, the client left, or the request was not HTTP
        except asyncio.CancelledError:
            x.reset()
            raise

    async def _answer(self, reader: asyncio.StreamReader, x: Exchange) -> None:
        request, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")
        x.method, x.target, _version = request.split(" ")
        fields = (line.partition(":") for line in lines if line)
        x.headers = {name.lower(): value.strip() for name, _, value in fields}
        x.body = await reader.readexactly(int(x.headers.get("content-length", 0)))
        self.requests.append(x)
        await self._handler(x)
        x.writer.close()
        await x.writer.wait_closed()
