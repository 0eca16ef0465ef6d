import shutil
import subprocess
import sys
import time
from pathlib import Path

DIDREAD = [shutil.which("didread", path=Path(sys.executable).parent)]


async def timed(call) -> float:
    started = time.perf_counter()
    await call
    return time.perf_counter() - started


def command_seconds(command, stdin: bytes = b"") -> float:
    """Exit 1 is an outcome; anything else, or a traceback, would make the time meaningless."""
    started = time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=600)
    seconds = time.perf_counter() - started
    assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
    return seconds
