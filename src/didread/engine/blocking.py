"""The same calls for code that does not await, inside a notebook's running loop too."""

from __future__ import annotations

import asyncio
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from didread.engine.task import Task
from didread.engine.web import Web, WebKeywords
from didread.errors import UsageError
from didread.values.attempts import Attempt
from didread.values.budget import Budget, Spend
from didread.values.ledger import Ledger

P = ParamSpec("P")
T = TypeVar("T")


class BlockingWeb:
    """A `Web` on a loop and a thread of its own. Use it as `with BlockingWeb() as web`."""

    def __init__(self, **settings: Unpack[WebKeywords]) -> None:
        self.web = Web(**settings)
        self._start()

    def _start(self) -> None:
        self._process, self._is_closed = os.getpid(), False
        self._changing = threading.Lock()
        self._calls: set[asyncio.Task[Any]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="didread", daemon=True)
        self._thread.start()

    def task(
        self,
        name: str | None = None,
        *,
        prompt: str = "",
        budget: Budget | None = None,
        tenant: str = "",
        tenant_budget: Budget | None = None,
    ) -> BlockingTask:
        """As `Web.task`."""
        task = self.web.task(
            name, prompt=prompt, budget=budget, tenant=tenant, tenant_budget=tenant_budget
        )
        return BlockingTask(task, self)

    def submit(self, call: Coroutine[Any, Any, T]) -> Future[T]:
        """Start a coroutine on the loop that `web` belongs to."""
        if self._process != os.getpid() and not self._is_closed:  # a fork takes no thread along
            self._start()
        with self._changing:
            if self._is_closed:
                call.close()
                raise UsageError("This BlockingWeb is closed.")
            return asyncio.run_coroutine_threadsafe(self._tracked(call), self._loop)

    def wait_for(self, call: Coroutine[Any, Any, T]) -> T:
        if threading.current_thread() is self._thread:
            call.close()
            raise UsageError("A BlockingWeb cannot be called from one of its own callbacks.")
        future = self.submit(call)
        try:
            return future.result()
        finally:
            future.cancel()  # on Ctrl-C the call must not go on spending

    def close(self) -> None:
        """Calls that other threads still wait for are cancelled."""
        if self._process != os.getpid():
            self._is_closed = True
            return
        with self._changing:
            if self._is_closed:
                return
            self._is_closed = True
        asyncio.run_coroutine_threadsafe(self._wind_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _wind_up(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        await self.web.aclose()

    async def _tracked(self, call: Coroutine[Any, Any, T]) -> T:
        task = asyncio.current_task()
        assert task
        self._calls.add(task)
        try:
            return await call
        finally:
            self._calls.remove(task)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _blocking(
    method: Callable[Concatenate[Task, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[BlockingTask, P], T]:
    """Keeps the method's signature, for type checkers and for `help`."""

    def wait(task: BlockingTask, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return task._web.wait_for(method(task._task, *args, **kwargs))

    functools.update_wrapper(wait, method)
    return wait


class BlockingTask:
    """Has every method and property of `Task`; the methods return their results."""

    def __init__(self, task: Task, web: BlockingWeb) -> None:
        self._task = task
        self._web = web

    read = _blocking(Task.read)
    read_together = _blocking(Task.read_together)
    read_each = _blocking(Task.read_each)
    search = _blocking(Task.search)
    map = _blocking(Task.map)
    gather = _blocking(Task.gather)
    record = _blocking(Task.record)
    record_entries = _blocking(Task.record_entries)
    begin_turn = _blocking(Task.begin_turn)
    end_turn = _blocking(Task.end_turn)
    check = _blocking(Task.check)

    @property
    def name(self) -> str | None:
        return self._task.name

    @property
    def prompt(self) -> str:
        return self._task.prompt

    @property
    def budget(self) -> Budget:
        return self._task.budget

    @property
    def spent(self) -> Spend:
        return self._task.spent

    @property
    def ledger(self) -> Ledger:
        return self._task.ledger

    @property
    def attempts(self) -> list[Attempt]:
        return self._task.attempts
