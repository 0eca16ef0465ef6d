"""Workers, kept between jobs. Each is lent to one job at a time, on any thread."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from didread.workers.processes import CORES
from didread.workers.worker import Worker

_JOBS_PER_WORKER = 2_000  # native parsers may keep what they have once allocated
_MOST_IDLE = min(max(CORES, 3), 8)


class Pool:
    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._live: set[Worker] = set()

    @property
    def is_empty(self) -> bool:
        return not self._live

    @contextlib.contextmanager
    def lent(self) -> Iterator[Worker]:
        """A worker whose job does not end well is killed."""
        worker = self._take()
        try:
            yield worker
        except BaseException:
            self._retire(worker)
            raise
        if worker.jobs_done < _JOBS_PER_WORKER and len(self._idle) < _MOST_IDLE:
            self._idle.append(worker)
        else:
            self._retire(worker)

    def adopt(self, worker: Worker) -> None:
        self._live.add(worker)
        self._idle.append(worker)

    def forget(self) -> None:
        """For a fork, in which they are the parent's."""
        self._idle, self._live = [], set()

    def close(self) -> None:
        self._idle.clear()
        for worker in list(self._live):
            self._retire(worker)
            worker.join()

    def _take(self) -> Worker:
        with contextlib.suppress(IndexError):
            while not (worker := self._idle.pop()).is_alive:
                self._retire(worker)
            return worker
        self._live.add(worker := Worker())
        return worker

    def _retire(self, worker: Worker) -> None:
        if worker in self._live:
            self._live.remove(worker)
            worker.kill()
