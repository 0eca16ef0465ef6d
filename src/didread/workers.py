"""Parsing in other processes, which can be killed at the deadline and can crash alone.

A small page is parsed in place, since that is quickest. Large bodies and documents always go to
a worker. So do small pages during a backlog, to a pool of their own, where they never wait behind
a large one. A worker ends when its standard input does, so none outlives its owner.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from didread import content
from didread.codes import Code
from didread.content.formats import is_document
from didread.deadline import Deadline
from didread.results import Failure, Page
from didread.semaphores import Semaphores

_SMALL_BYTES = 1_000_000
_SMALL_TAGS = 8_000  # the work follows the number of tags more than the size
_BACKLOG = 12  # reads under way
_SALVAGED_BYTES = 100_000
_JOBS_PER_WORKER = 2_000  # native parsers may keep what they have once allocated
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class Job:
    """The arguments of `parse`."""

    body: bytes
    url: str
    requested_url: str
    status: int
    headers: Mapping[str, str]

    def run(self) -> Page | Failure:
        return content.parse(
            self.body,
            url=self.url,
            requested_url=self.requested_url,
            status=self.status,
            headers=self.headers,
        )

    def failed(self, code: Code) -> Failure:
        return Failure(code=code, url=self.url, requested_url=self.requested_url)

    @property
    def is_small(self) -> bool:
        body = self.body
        return len(body) < _SMALL_BYTES and not is_document(body) and body.count(b"<") < _SMALL_TAGS


class WorkerDied(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        # -P keeps the current folder, which may be a stranger's, off the import path.
        path = [str(Path(__file__).parent.parent), *filter(None, sys.path[1:])]
        threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "didread.workers"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | threads | {"PYTHONPATH": os.pathsep.join(path)},
        )
        # Threads, because not every event loop can run a subprocess: a notebook's on Windows.
        self._thread = ThreadPoolExecutor(1, "didread-worker")
        self.jobs_done = 0

    async def run(self, job: Job) -> Page | Failure:
        return await asyncio.wrap_future(self._thread.submit(self._exchange, job))

    def _exchange(self, job: Job) -> Page | Failure:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            self.jobs_done += 1
            return cast("Page | Failure", pickle.load(self._process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerDied from error

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()
        self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)

    def _reap(self) -> None:
        with contextlib.suppress(OSError):
            self._process.__exit__(None, None, None)
        self._process.wait()

    def join(self) -> None:
        self._thread.shutdown()


class _Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._turns = Semaphores()
        self._idle: list[_Worker] = []
        self._live: set[_Worker] = set()

    async def run(self, job: Job) -> Page | Failure:
        async with self._turns.named("a worker", self._size):
            worker = self._take()
            try:
                result = await worker.run(job)
            except BaseException:
                self._retire(worker)
                raise
            if worker.jobs_done < _JOBS_PER_WORKER:
                self._idle.append(worker)
            else:
                self._retire(worker)
            return result

    def _take(self) -> _Worker:
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
            self._retire(worker)
        self._live.add(worker := _Worker())
        return worker

    def _retire(self, worker: _Worker) -> None:
        if worker in self._live:
            self._live.remove(worker)
            worker.kill()

    def close(self) -> None:
        self._idle.clear()
        for worker in list(self._live):
            self._retire(worker)
            worker.join()


class Parsers:
    def __init__(self) -> None:
        self._for_large = _Pool(min(max(_CORES, 3), 6))
        self._for_backlog = _Pool(min(_CORES, 8))
        self.reads_under_way = 0

    async def parse(self, job: Job, deadline: Deadline) -> Page | Failure:
        small = job.is_small
        if small and (self.reads_under_way < _BACKLOG or _CORES == 1 or deadline.left < 2):
            return job.run()
        try:
            async with deadline.sooner(0.25).enforced():
                return await (self._for_backlog if small else self._for_large).run(job)
        except WorkerDied:
            return job.failed(Code.UNREADABLE)
        except TimeoutError:
            return job.run() if small else _salvage(job)

    def close(self) -> None:
        self._for_large.close()
        self._for_backlog.close()


def _salvage(job: Job) -> Page | Failure:
    """The start of a page that there was no time to parse whole."""
    start = replace(job, body=job.body[:_SALVAGED_BYTES])
    if start.is_small and isinstance(page := start.run(), Page):
        return replace(page, code=Code.DEADLINE)
    return job.failed(Code.TIMEOUT)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the owner decides what Ctrl-C means
    if hasattr(os, "nice"):
        os.nice(5)  # the owner's small reads go first
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt the results
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer).run(), results)
            results.flush()


if __name__ == "__main__":
    _serve()
