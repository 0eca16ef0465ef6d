"""What every lasting database shares: threads to wait on, bounded waits and owed writes."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import logging
import os
import threading
import time
import weakref
import zlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Concatenate

from didread.errors import DidreadError, StoreError
from didread.store.database import P, T, Transaction
from didread.values.deadline import Deadline

TIMEOUT = 5.0  # seconds without an answer, after which a store counts as down
NO_ANSWER = "it did not answer in time"

_LEAST_TIMEOUT = 1.0  # a call that has run out of time must still go on record
_TIME_TO_COMMIT = 0.25
_RETRY_PAUSE = 0.25
# What decoding a row raises when it is not as it was written. A database checks little of that.
_UNSOUND_ROW = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, zlib.error)

_call_deadline: ContextVar[Deadline | None] = ContextVar("call_deadline", default=None)

logger = logging.getLogger("didread")


@contextlib.contextmanager
def waiting_until(deadline: Deadline) -> Iterator[None]:
    """Inside this, a store that does not answer is given up on at the deadline."""
    token = _call_deadline.set(deadline)
    try:
        yield
    finally:
        _call_deadline.reset(token)


class Wait:
    """How much longer a transaction is wanted. One that is no longer wanted does not commit.

    Time in a queue that is moving does not count: a busy process is not a store that is down.
    """

    def __init__(self, seconds: float, last_answer: Callable[[], float]) -> None:
        self._seconds = seconds
        self._since = time.monotonic()
        self._last_answer = last_answer

    @property
    def left(self) -> float:
        return max(self._since, self._last_answer()) + self._seconds - time.monotonic()

    def leave_queue(self) -> None:
        latest = self._last_answer()
        self._last_answer = lambda: latest

    def end(self) -> None:
        self._seconds = float("-inf")


class ThreadedDatabase(ABC):
    def __init__(self, threads: int, timeout: float) -> None:
        self._timeout = timeout
        self._new_threads = functools.partial(ThreadPoolExecutor, threads, "didread-store")
        self._last_answer = float("-inf")
        self._start()
        _databases.add(self)

    def _start(self) -> None:
        """Also run in a fork, which has none of the threads and must use none of the sockets."""
        self._threads = self._new_threads()
        self._owed = _OwedWrites(self._run_briefly)

    @abstractmethod
    def _transaction(self, wait: Wait) -> contextlib.AbstractContextManager[Transaction]:
        """Commits unless its body raises. Turns the database's errors into `StoreError`."""

    @abstractmethod
    def _error(self, reason: str) -> StoreError: ...

    @abstractmethod
    def _disconnect(self) -> None: ...

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        wait = self._wait(self._timeout)
        job = self._threads.submit(self._transact, wait, lambda tx: work(tx, *args, **kwargs))
        outcome = asyncio.wrap_future(job)
        try:
            while not job.done():
                if (left := wait.left + _TIME_TO_COMMIT) <= 0:
                    raise self._error(NO_ANSWER)
                await asyncio.wait([outcome], timeout=left)
            return await outcome
        finally:
            wait.end()
            outcome.cancel()

    def run_blocking(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return self._transact(self._wait(self._timeout), lambda tx: work(tx, *args, **kwargs))

    async def run_or_retry_later(self, work: Callable[[Transaction], object]) -> None:
        try:
            await self.run(work)
        except StoreError:
            self._owed.add(work)
        except asyncio.CancelledError:
            self._owed.add(work)
            raise

    def close(self) -> None:
        """Finish what is queued and disconnect. A later call connects again."""
        threads, self._threads = self._threads, self._new_threads()
        threads.shutdown()
        self._owed.finish()
        self._disconnect()

    def _wait(self, seconds: float) -> Wait:
        if deadline := _call_deadline.get():
            seconds = min(seconds, max(deadline.left, _LEAST_TIMEOUT))
        return Wait(seconds, lambda: self._last_answer)

    def _run_briefly(self, work: Callable[[Transaction], object]) -> None:
        self._transact(self._wait(_LEAST_TIMEOUT), work)

    def _transact(self, wait: Wait, work: Callable[[Transaction], T]) -> T:
        wait.leave_queue()
        with self._transaction(wait) as tx:
            try:
                result = work(tx)
            except DidreadError:
                raise
            except _UNSOUND_ROW as error:
                raise self._error(f"a record in it is damaged: {type(error).__name__}") from error
            if wait.left <= 0:
                raise self._error(NO_ANSWER)
        self._last_answer = time.monotonic()
        return result


_databases: weakref.WeakSet[ThreadedDatabase] = weakref.WeakSet()


def _start_all() -> None:
    for database in _databases:
        database._start()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_all)


class _OwedWrites:
    """Writes that the store missed, tried on a thread of their own until they land."""

    def __init__(self, run: Callable[[Callable[[Transaction], object]], None]) -> None:
        self._run = run
        self._writes: deque[Callable[[Transaction], object]] = deque()
        self._thread: threading.Thread | None = None
        self._changing = threading.Lock()
        self._finishing = threading.Event()

    def add(self, work: Callable[[Transaction], object]) -> None:
        with self._changing:
            self._writes.append(work)
            if not self._thread:
                self._thread = threading.Thread(target=self._retry, name="didread", daemon=True)
                self._thread.start()

    def finish(self) -> None:
        """Make a last try."""
        if thread := self._thread:
            self._finishing.set()
            thread.join()
            self._finishing.clear()

    def _retry(self) -> None:
        while True:
            last_try = self._finishing.wait(_RETRY_PAUSE)
            try:
                while self._writes:
                    self._run(self._writes[0])
                    self._writes.popleft()
            except StoreError as error:
                self._writes.rotate(-1)  # one that can never land must not hold up the rest
                if last_try:
                    logger.error("%s Calls left unsettled: %d.", error, len(self._writes))
            with self._changing:
                if last_try or not self._writes:
                    self._thread = None
                    return
