"""One worker process, as its owner sees it."""

from __future__ import annotations

import asyncio
import contextlib
import pickle
import subprocess
from collections.abc import Callable
from concurrent import futures
from typing import cast

from didread.content.parsed import Parsed
from didread.workers import processes
from didread.workers.job import Job


class WorkerDied(Exception):
    """It crashed, or ran out of memory or time."""


class Worker:
    def __init__(self, start: Callable[[], subprocess.Popen[bytes]] = processes.start) -> None:
        # Threads, because not every event loop can run a subprocess: a notebook's on Windows.
        self._thread = futures.ThreadPoolExecutor(1, "didread-worker")
        self._started = self._thread.submit(start)
        self.jobs_done = 0

    async def run(self, job: Job) -> Parsed:
        return await asyncio.wrap_future(self._thread.submit(self._exchange, job))

    def run_blocking(self, job: Job) -> Parsed:
        return self._thread.submit(self._exchange, job).result()

    def _exchange(self, job: Job) -> Parsed:
        process = self._started.result()
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            self.jobs_done += 1
            return cast("Parsed", pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerDied from error

    @property
    def is_alive(self) -> bool:
        return not self._started.exception() and self._started.result().poll() is None

    def kill(self) -> None:
        self._started.add_done_callback(_kill)
        self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)

    def _reap(self) -> None:
        with contextlib.suppress(OSError):
            self._started.result().__exit__(None, None, None)
        self._started.result().wait()

    def join(self) -> None:
        self._thread.shutdown()


def _kill(started: futures.Future[subprocess.Popen[bytes]]) -> None:
    if not started.exception():
        started.result().kill()
