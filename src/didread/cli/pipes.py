"""The reader of a command's output may leave early, as `head` does."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import select
import stat
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_PATIENCE_MS = 250  # a caller may read nothing until the command has ended


class _Forgiving(io.FileIO):
    def write(self, data: ReadableBuffer, /) -> int:
        with contextlib.suppress(BrokenPipeError):
            return super().write(data)
        return memoryview(data).nbytes


def outlive_the_reader() -> None:
    """What is printed after that is dropped, so that a report and the exit status still come."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif stream is getattr(sys, f"__{name}__") and not stream.isatty():
            raw = io.BufferedWriter(_Forgiving(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(raw, "utf-8", "replace", line_buffering=True))


def await_the_reader(size: int) -> None:
    """Raise if it leaves with the last `size` bytes unread: a pipe takes them either way."""
    if sys.platform == "linux" and (out := sys.__stdout__) and out is sys.stdout:
        import fcntl
        import termios

        if not stat.S_ISFIFO(os.fstat(out.fileno()).st_mode):
            return
        leaving = select.poll()
        leaving.register(out, select.POLLERR)
        for _ in range(_PATIENCE_MS):
            has_left = leaving.poll(1)
            unread = fcntl.ioctl(out, termios.FIONREAD, bytes(4))
            if int.from_bytes(unread, sys.byteorder) < size:
                return
            if has_left:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))
