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
from didread.workers.lending import Pool
from didread.workers.processes import CORES
from didread.workers.turns import Owner, Turns
from didread.workers.worker import Worker, WorkerDied

_BACKLOG = 12  # reads under way
_SLIGHT = 0.02  # the weight up to which even the worst page takes a few milliseconds
_ORDINARY = 4  # the weight up to which a page is no hold-up in a queue
_ANYONE = Owner()


class Parsers:
    def __init__(self) -> None:
        self._pool = Pool()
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
            if self._done_in_place > 1 and CORES > 1 and self._pool.is_empty:
                self._pool.adopt(Worker(lambda: processes.start("ready")))  # for a large page
            return job.run()
        is_ordinary = job.weight < _ORDINARY and (is_quicker_out or self.is_serving)
        turns = self._for_ordinary if is_ordinary else self._for_large
        try:
            async with deadline.sooner(0.25).enforced(), turns.of(owner):
                with self._pool.lent() as worker:
                    return await worker.run(replace(job, deadline=deadline.sooner(0.5)))
        except WorkerDied:
            return job.died()
        except TimeoutError:
            return _salvage(job, _SLIGHT if self.is_serving else 0.1)

    def close(self) -> None:
        self._pool.close()


def _salvage(job: Job, share: float) -> Parsed:
    """The start of a page that there was no time to parse whole."""
    if (start := job.start(share)).weight < 1 and isinstance(page := start.run().result, Page):
        return Parsed(page if start == job else replace(page, code=Code.DEADLINE))
    return job.failed(Code.TIMEOUT)
