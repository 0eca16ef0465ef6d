"""Where each page is parsed.

Large bodies and documents always go to a worker. An ordinary page is parsed in place, which is
quickest, only while few others could be kept waiting. In a server or during a backlog it joins
a queue of its own, where it never waits behind a large one.
"""

from __future__ import annotations

from dataclasses import replace

from didread.content.parsed import Parsed
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Page
from didread.workers import processes
from didread.workers.job import Job
from didread.workers.processes import CORES
from didread.workers.turns import Owner, Turns
from didread.workers.worker import Worker, WorkerDied

_BACKLOG = 12  # reads under way
_SLIGHT = 0.02  # the weight up to which even the worst page takes a few milliseconds
_ORDINARY = 4  # the weight up to which a page is no hold-up in a queue
_JOBS_PER_WORKER = 2_000  # native parsers may keep what they have once allocated
_MOST_IDLE = min(max(CORES, 3), 8)
_ANYONE = Owner()
_DIED = "Its parser crashed, or ran out of memory."


class _Pool:
    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._live: set[Worker] = set()

    async def run(self, job: Job) -> Parsed:
        worker = self._take()
        try:
            result = await worker.run(job)
        except BaseException:
            self._retire(worker)
            raise
        if worker.jobs_done < _JOBS_PER_WORKER and len(self._idle) < _MOST_IDLE:
            self._idle.append(worker)
        else:
            self._retire(worker)
        return result

    def have_one_ready(self) -> None:
        if not self._live:
            self.adopt(Worker(lambda: processes.start("ready")))

    def _take(self) -> Worker:
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
            self._retire(worker)
        self._live.add(worker := Worker())
        return worker

    def adopt(self, worker: Worker) -> None:
        self._live.add(worker)
        self._idle.append(worker)

    def _retire(self, worker: Worker) -> None:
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
        self._pool = _Pool()
        self._for_large = Turns(min(max(CORES, 3), 6), spare=3)
        self._for_ordinary = Turns(min(max(CORES, 2), 8), spare=0)
        self._done_in_place = 0.0
        self.reads_under_way = 0
        self.is_serving = False  # the loop must answer others, whatever a page holds
        if early := processes.take_early():
            self._pool.adopt(Worker(lambda: early))
        self._loaded_elsewhere = early is not None

    async def parse(self, job: Job, deadline: Deadline, owner: Owner = _ANYONE) -> Parsed:
        backlog = self.reads_under_way >= _BACKLOG and CORES > 1
        is_quicker_out = (self._loaded_elsewhere or backlog) and deadline.left >= 2
        if job.weight < (_SLIGHT if self.is_serving else 1) and not is_quicker_out:
            self._done_in_place += job.weight
            if self._done_in_place > 1 and CORES > 1:  # a large page is bound to come
                self._pool.have_one_ready()
            return job.run()
        is_ordinary = job.weight < _ORDINARY and (is_quicker_out or self.is_serving)
        turns = self._for_ordinary if is_ordinary else self._for_large
        try:
            async with deadline.sooner(0.25).enforced(), turns.of(owner):
                return await self._pool.run(replace(job, deadline=deadline.sooner(0.5)))
        except WorkerDied:
            return job.failed(Code.UNREADABLE, _DIED)
        except TimeoutError:
            return _salvage(job, _SLIGHT if self.is_serving else 0.1)

    def close(self) -> None:
        self._pool.close()


def _salvage(job: Job, share: float) -> Parsed:
    """The start of a page that there was no time to parse whole."""
    if (start := job.start(share)).weight < 1 and isinstance(page := start.run().result, Page):
        return Parsed(page if start == job else replace(page, code=Code.DEADLINE))
    return job.failed(Code.TIMEOUT)
