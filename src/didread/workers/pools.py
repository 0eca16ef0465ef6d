"""Where each page is parsed.

A small page is parsed in place, since that is quickest. Large bodies and documents always go to
a worker. So do ordinary pages during a backlog, to a pool of their own, where they never wait
behind a large one.
"""

from __future__ import annotations

import asyncio
import contextlib
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import cast

from didread.content.parsed import Parsed
from didread.net.semaphores import Semaphores
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Page
from didread.workers import processes
from didread.workers.job import Job
from didread.workers.processes import CORES

_BACKLOG = 12  # reads under way
_ORDINARY = 4  # the weight up to which a page is no hold-up in a queue
_SALVAGED_BYTES = 100_000
_JOBS_PER_WORKER = 2_000  # native parsers may keep what they have once allocated


class WorkerDied(Exception):
    pass


class _Worker:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        # Threads, because not every event loop can run a subprocess: a notebook's on Windows.
        self._thread = ThreadPoolExecutor(1, "didread-worker")
        self.jobs_done = 0

    async def run(self, job: Job) -> Parsed:
        return await asyncio.wrap_future(self._thread.submit(self._exchange, job))

    def _exchange(self, job: Job) -> Parsed:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            self.jobs_done += 1
            return cast("Parsed", pickle.load(self._process.stdout))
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

    async def run(self, job: Job) -> Parsed:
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
        self._live.add(worker := _Worker(processes.start()))
        return worker

    def adopt(self, process: subprocess.Popen[bytes]) -> None:
        self._live.add(worker := _Worker(process))
        self._idle.append(worker)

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
        self._for_large = _Pool(min(max(CORES, 3), 6))
        self._for_backlog = _Pool(min(CORES, 8))
        self.reads_under_way = 0
        if early := processes.take_early():
            self._for_backlog.adopt(early)
        self._loaded_elsewhere = early is not None

    async def parse(self, job: Job, deadline: Deadline) -> Parsed:
        small = job.weight < 1
        hands_out = self._loaded_elsewhere or (self.reads_under_way >= _BACKLOG and CORES > 1)
        if small and (not hands_out or deadline.left < 2):
            return job.run()
        pool = self._for_backlog if hands_out and job.weight < _ORDINARY else self._for_large
        try:
            async with deadline.sooner(0.25).enforced():
                return await pool.run(replace(job, deadline=deadline.sooner(0.5)))
        except WorkerDied:
            return job.failed(Code.UNREADABLE)
        except TimeoutError:
            return job.run() if small else _salvage(job)

    def close(self) -> None:
        self._for_large.close()
        self._for_backlog.close()


def _salvage(job: Job) -> Parsed:
    """The start of a page that there was no time to parse whole."""
    start = replace(job, body=job.body[:_SALVAGED_BYTES])
    if start.weight < 1 and isinstance(page := start.run().result, Page):
        return Parsed(replace(page, code=Code.DEADLINE))
    return job.failed(Code.TIMEOUT)
