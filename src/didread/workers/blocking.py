"""`didread.parse`, which gives a PDF to a worker, since a small one can ask for gigabytes.

The other formats tell their size before they are read.
"""

from __future__ import annotations

import os
from collections.abc import Mapping

from didread.content.formats.registry import Format, document_format
from didread.values.codes import Code
from didread.values.results import Failure, Page
from didread.workers.job import Job
from didread.workers.worker import Worker, WorkerDied

_DIED = "Its parser crashed, or ran out of memory."
_JOBS_PER_WORKER = 2_000
_idle: list[Worker] = []  # each thread that is parsing has one to itself

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def parse(
    body: bytes | str,
    *,
    url: str,
    requested_url: str | None = None,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> Page | Failure:
    """Turn one HTTP response into a whole page, or into the reason why it is not one."""
    if isinstance(body, str) or document_format(body) is not Format.PDF:
        from didread.content import parsing

        return parsing.examine(body, url, requested_url or url, status, headers or {}).result
    job = Job(body, url, requested_url or url, status, dict(headers or {}))
    worker = _take()
    try:
        result = worker.run_blocking(job).result
    except BaseException as error:
        worker.kill()
        if isinstance(error, WorkerDied):
            return job.failed(Code.UNREADABLE, _DIED).result
        raise
    if worker.jobs_done < _JOBS_PER_WORKER:
        _idle.append(worker)
    else:
        worker.kill()
    return result


def _take() -> Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return Worker()
        if worker.is_alive:
            return worker
        worker.kill()
