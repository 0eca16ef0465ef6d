"""Going on with a command's work after the reader of its output has left, as `head` does."""

from __future__ import annotations

import contextlib
import io
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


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
