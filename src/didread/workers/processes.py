"""Starting a worker. A command calls this before it loads anything else, so it imports little."""

from __future__ import annotations

import atexit
import os
import subprocess
import sys

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_early: list[subprocess.Popen[bytes]] = []


def start(*arguments: str) -> subprocess.Popen[bytes]:
    """The worker lives no longer than the thread that calls this."""
    path = [entry for entry in sys.path[1:] if entry]
    ours = os.path.abspath(f"{__file__}/../../..")  # noqa: PTH100
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
    search = os.pathsep.join(path if ours in path else [ours, *path])
    return subprocess.Popen(
        # -P keeps the current folder, which may be a stranger's, off the import path.
        [sys.executable, "-P", "-m", "didread.workers", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | threads | {"PYTHONPATH": search},
    )


def start_early() -> None:
    """Have the parser load on another core, while this process loads its HTTP client."""
    if CORES > 1:
        _early.append(process := start("early"))
        atexit.register(process.kill)


def take_early() -> subprocess.Popen[bytes] | None:
    return _early.pop() if _early else None
