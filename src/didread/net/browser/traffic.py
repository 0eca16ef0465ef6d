"""What a page is waiting for."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from playwright.async_api import Request, Response

_MAY_BRING_TEXT = ("document", "script", "stylesheet", "xhr", "fetch")
_ONE_PACKET = 1400  # bytes


class Traffic:
    def __init__(self) -> None:
        self.is_listening = False  # to a socket, a stream or a worker, which may speak at any time
        self._pending: set[Request] = set()
        self._last_ended = time.monotonic()

    @property
    def listeners(self) -> dict[str, Callable[[Any], None]]:
        """For a Playwright page's events."""
        return {
            "request": self._on_start,
            "response": self._on_response,
            "requestfinished": self._on_end,
            "requestfailed": self._on_end,
            "websocket": self._on_listener,
            "worker": self._on_listener,
        }

    @property
    def is_pending(self) -> bool:
        return bool(self._pending)

    @property
    def idle_for(self) -> float:
        return 0.0 if self._pending else time.monotonic() - self._last_ended

    def forget(self) -> None:
        """A page that is left does not report the end of its requests."""
        self._pending.clear()
        self.is_listening = False

    def _on_start(self, request: Request) -> None:
        if request.resource_type in _MAY_BRING_TEXT:
            self._pending.add(request)
        self.is_listening |= request.resource_type == "eventsource"

    def _on_response(self, response: Response) -> None:
        """A reply that the page never reads does not finish, so a small one counts as here."""
        length = response.headers.get("content-length", "")
        if length.isdecimal() and int(length) <= _ONE_PACKET:
            self._on_end(response.request)

    def _on_end(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self._last_ended = time.monotonic()

    def _on_listener(self, _: object) -> None:
        self.is_listening = True
