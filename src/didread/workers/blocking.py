"""`didread.parse`, which gives a PDF to a worker, since a small one can ask for gigabytes.

The other formats tell their size before they are read.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping

from didread.content.formats.registry import Format, document_format
from didread.values.results import Failure, Page
from didread.workers.job import Job
from didread.workers.lending import Pool
from didread.workers.processes import CORES
from didread.workers.worker import WorkerDied

_pool = Pool()
_turns = threading.Semaphore(CORES)  # or a hundred threads would start a hundred workers


def _start_afresh() -> None:
    global _turns
    _turns = threading.Semaphore(CORES)
    _pool.forget()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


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
    try:
        with _turns, _pool.lent() as worker:
            return worker.run_blocking(job).result
    except WorkerDied:
        return job.died().result
    except (RuntimeError, OSError):  # no worker can start, as once the main thread has ended
        return job.run().result
