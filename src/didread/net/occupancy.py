"""Connections, workers and shared reads belong to one process, and to one event loop at a time."""

from __future__ import annotations

import asyncio
import contextlib
import os
import threading
from collections.abc import Iterator

from didread.errors import UsageError


class Occupancy:
    def __init__(self) -> None:
        self._process = os.getpid()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._calls = 0
        self._changing = threading.Lock()

    @property
    def is_inherited(self) -> bool:
        return self._process != os.getpid()

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        if self.is_inherited:
            raise UsageError("This task was begun before a fork: call web.task() again after it.")
        loop = asyncio.get_running_loop()
        with self._changing:
            if self._loop is not loop:
                if self._loop and self._calls and not self._loop.is_closed():
                    raise UsageError(
                        "This Web is in use on another event loop: from several threads, share a"
                        " BlockingWeb or give each its own Web."
                    )
                self._loop, self._calls = loop, 0
            self._calls += 1
        try:
            yield
        finally:
            with self._changing:
                self._calls -= self._loop is loop
