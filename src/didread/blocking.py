"""The same calls for code that does not await, inside a notebook's running loop too."""

from __future__ import annotations

import asyncio
import functools
import inspect
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from didread.task import Task
from didread.web import Web

T = TypeVar("T")


class BlockingWeb:
    """A `Web` on a loop and a thread of its own. Use it as `with BlockingWeb() as web`."""

    def __init__(self, **settings: Any) -> None:
        self.web = Web(**settings)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="didread", daemon=True)
        self._thread.start()

    def task(self, name: str | None = None, **options: Any) -> BlockingTask:
        return BlockingTask(self.web.task(name, **options), self)

    def submit(self, call: Coroutine[Any, Any, T]) -> Future[T]:
        """Start a coroutine on the loop that `web` belongs to."""
        return asyncio.run_coroutine_threadsafe(call, self._loop)

    def wait_for(self, call: Coroutine[Any, Any, T]) -> T:
        future = self.submit(call)
        try:
            return future.result()
        finally:
            future.cancel()  # on Ctrl-C the call must not go on spending

    def close(self) -> None:
        if not self._loop.is_closed():
            self.wait_for(self.web.aclose())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BlockingTask:
    """Has every method and property of `Task`; the methods return their results."""

    def __init__(self, task: Task, web: BlockingWeb) -> None:
        self._task = task
        self._web = web

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._task, name)
        if not inspect.iscoroutinefunction(member):
            return member
        return functools.wraps(member)(lambda *a, **k: self._web.wait_for(member(*a, **k)))

    def __dir__(self) -> list[str]:
        return dir(self._task)
