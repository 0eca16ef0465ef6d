import contextlib
import os
import runpy
import secrets
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import didread
from didread.testing import Server, fixed

pytest_plugins = ["tests.stores"]

OFFLINE = Path(__file__).with_name("offline")
runpy.run_path(str(OFFLINE / "sitecustomize.py"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """A home of its own, none of the developer's settings or keys, and no way off loopback."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        ours = name.startswith("DIDREAD_") and not name.startswith(
            ("DIDREAD_TESTS", "DIDREAD_CORP")
        )
        others = name.startswith(
            ("POCKET_", "PG", "XDG_", "CLAUDE", "CODEX", "GEMINI", "OPENCODE", "OTEL_")
        )
        if ours or others or name.upper().endswith(("_PROXY", "_API_KEY")):
            monkeypatch.delenv(name)
    escapes = home / "escapes"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("DIDREAD_HOME", str(home / "state"))
    monkeypatch.setenv("DIDREAD_TESTS_ESCAPES", str(escapes))
    monkeypatch.setenv("PYTHONPATH", str(OFFLINE), prepend=os.pathsep)
    yield home
    assert not escapes.exists(), f"the test tried to leave loopback: {escapes.read_text()}"


@pytest.fixture
async def open_web():
    """Makes a `Web` that may read loopback, and closes it after the test."""
    async with contextlib.AsyncExitStack() as stack:

        def open_(**chosen):
            usual = {"allow_hosts": ["127.0.0.1"], "render": False, "timeout": 6}
            web = didread.Web(**usual | chosen)
            stack.push_async_callback(web.aclose)
            return web

        yield open_


@pytest.fixture
def web(open_web):
    return open_web()


class Site(Server):
    """Serves handlers by path; the one under "*" takes every other path but robots.txt."""

    def __init__(self, routes):
        missing = fixed(b"", 404)
        self.routes = {"/robots.txt": missing, "*": missing} | routes
        super().__init__(lambda x: self.routes.get(x.path, self.routes["*"])(x))

    @property
    def page_requests(self):
        return [x for x in self.requests if x.path != "/robots.txt"]


@pytest.fixture
async def serve():
    async with contextlib.AsyncExitStack() as stack:
        yield lambda routes: stack.enter_async_context(Site(routes))


@pytest.fixture
def cli():
    """Runs the real command. With a server in the test's loop, call it through `to_thread`."""

    def run(*args, stdin=""):
        command = [sys.executable, "-m", "didread", *map(str, args)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=120
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def key():
    """A throwaway wallet key."""
    return f"0x{secrets.token_hex(32)}"
