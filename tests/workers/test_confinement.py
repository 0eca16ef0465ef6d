import os
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these limits are the kernel's")

JOBS = """
import re
class Greedy:
    deadline = None
    def run(self):
        try:
            return len(bytes(3 * 1024**3))
        except MemoryError:
            return "refused"
class Stuck:
    deadline = None
    def run(self):
        open(__file__ + ".begun", "w").close()
        re.match("(a+)+b", "a" * 60)  # holds the interpreter's lock
"""
OWNER = """
import sys, jobs
from didread.workers.worker import Worker
print(Worker().run_blocking(getattr(jobs, sys.argv[1])()))
"""


@pytest.fixture
def owner(tmp_path, monkeypatch):
    (tmp_path / "jobs.py").write_text(JOBS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return [sys.executable, "-c", OWNER]


def test_a_worker_cannot_take_gigabytes(owner):
    assert subprocess.check_output([*owner, "Greedy"], text=True, timeout=60) == "refused\n"


def test_a_busy_worker_ends_with_its_owner(owner, tmp_path):
    with subprocess.Popen([*owner, "Stuck"]) as process:
        while not (tmp_path / "jobs.py.begun").exists():
            assert process.poll() is None
            time.sleep(0.05)
        [worker] = psutil.Process(process.pid).children()
        process.kill()
    try:
        for _ in range(200):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return
    worker.kill()
    pytest.fail("The worker outlived its owner.")
