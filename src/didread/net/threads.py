"""Blocking calls that cannot be cancelled, such as a DNS lookup or a user's function."""

from __future__ import annotations

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def on_a_daemon_thread(work: Callable[[], T]) -> T:
    """Unlike with `asyncio.to_thread`, a stuck call holds up no other, nor the process's end."""
    answer: Future[T] = Future()
    answer.set_running_or_notify_cancel()

    def run() -> None:
        try:
            answer.set_result(work())
        except BaseException as error:
            unfit = isinstance(error, StopIteration) or not isinstance(error, Exception)
            answer.set_exception(RuntimeError(repr(error)) if unfit else error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return await asyncio.wrap_future(answer)
