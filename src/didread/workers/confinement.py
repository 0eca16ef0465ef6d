"""What a worker does to itself, so that no document can exhaust the machine or outlast us."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
import time
from pathlib import Path

MEMORY = 2 * 1024**3  # twice what the largest model needs, which reads scans

_PR_SET_PDEATHSIG = 1


def confine(owner: int) -> None:
    """End with the process `owner`, and take no more than `MEMORY`."""
    if sys.platform == "win32":
        return  # it ends with its input, or at its job's deadline
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "linux":
        threading.Thread(target=_watch, args=[owner], daemon=True).start()
        return
    import ctypes

    # The kernel acts even while a native parser holds the interpreter's lock.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Not the address space, of which native libraries reserve far more than they use.
    with contextlib.suppress(ValueError):  # the operator's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    with contextlib.suppress(OSError):  # in a small container, a worker is the first to go
        Path("/proc/self/oom_score_adj").write_text("1000")


def _watch(owner: int) -> None:
    """macOS enforces no limit on memory, and has no signal for a parent's end."""
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit < MEMORY:
        if os.getppid() != owner:
            break
        time.sleep(0.1)
    os._exit(1)
