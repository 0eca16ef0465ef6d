"""A worker: it runs the jobs on its standard input, one at a time."""

import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import sys

from didread.workers.confinement import confine

_GRACE = 2.0  # past a deadline, for an owner that is too busy or too stuck to end the job


def serve(*, early: bool, ready: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the owner decides what Ctrl-C means
    confine(os.getppid())
    if hasattr(os, "nice") and not early:
        os.nice(5)  # the owner's small reads go first
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # most pages then cross in one piece
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 1 << 20)
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt the results
    gc.set_threshold(200_000)  # loading and parsing make many objects, and few cycles
    if early or ready:
        from didread.content import parsing, walls  # noqa: F401
        from didread.content.html import page  # noqa: F401
        from didread.content.selection import choice, model  # noqa: F401

        model.shipped()
        walls.load()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            job = pickle.load(sys.stdin.buffer)
            if job.deadline:
                faulthandler.dump_traceback_later(job.deadline.left + _GRACE, exit=True)
            pickle.dump(job.run(), results)
            faulthandler.cancel_dump_traceback_later()
            results.flush()


if __name__ == "__main__":
    serve(early="early" in sys.argv, ready="ready" in sys.argv)
