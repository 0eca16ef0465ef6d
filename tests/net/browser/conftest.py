"""A browser is slow to start, so the tests of a module share one where they can."""

import asyncio
import contextlib
import ipaddress

import pytest
import pytest_asyncio

import didread
from didread.config.settings import Settings
from didread.net.browser import chromium
from didread.net.transport import system_dialer
from didread.testing import Server, fixed
from tests.needs import need
from tests.net.browser.pages import shell


@pytest.fixture(scope="session")
def program():
    settings = Settings.load()
    need(not chromium.what_is_missing(settings), "needs Playwright and an installed Chromium")
    return chromium.find(settings)


class Lab:
    """Sites on loopback and a `Web` with a browser. Every name resolves to 127.0.0.1."""

    def __init__(self, program):
        self.program = program
        self.closing = contextlib.AsyncExitStack()
        self.lookups = []
        self.ports = set()

    async def serve(self, routes):
        routes = {"/robots.txt": fixed(b"", 404), "*": fixed(b"", 404)} | routes
        site = Server(lambda x: routes.get(x.path, routes["*"])(x))
        await self.closing.enter_async_context(site)
        self.ports.add(site.port)
        return site

    def open_web(self, **settings):
        usual = {"allow_hosts": ["127.0.0.1"], "timeout": 60, "browser": self.program}
        web = didread.Web(resolver=self._resolve, dialer=self._dial, **usual | settings)
        self.closing.push_async_callback(web.aclose)
        return web

    async def read(self, page, routes=None, *, seconds=None, **options):
        """Serve `page`, and read it. With `seconds`, the clock starts with the browser warm."""
        self.site = await self.serve(
            {"/page": page, "/warm": shell("show(story)")} | (routes or {})
        )
        if seconds:
            await self.task.read(f"{self.site.origin}/warm")
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(vars(self.web.settings), "timeout", seconds or 60)
            before = self.task.spent.calls
            result = await self.task.read(f"{self.site.origin}/page", **options)
        self.calls = self.task.spent.calls - before
        return result

    @property
    def paths(self):
        return [x.path for x in self.site.requests]

    async def _resolve(self, host):
        self.lookups.append(host)
        return ["127.0.0.1"]

    async def _dial(self, address, port):
        if not (ipaddress.ip_address(address).is_loopback and port in self.ports):
            raise ConnectionRefusedError("not one of the test's servers")
        return await system_dialer(address, port)

    @staticmethod
    async def until(condition):
        async with asyncio.timeout(40):
            while not condition():
                await asyncio.sleep(0.05)


@contextlib.asynccontextmanager
async def _opened(program):
    lab = Lab(program)
    async with lab.closing:
        yield lab
    assert [host for host in lab.lookups if not host.endswith(".test")] == []


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def module_lab(program):
    async with _opened(program) as lab:
        yield lab


@pytest.fixture
def lab(module_lab, request):
    """With the module's one `Web`, whose settings are the module's `SETTINGS`."""
    if not hasattr(module_lab, "web"):  # made here, under the test's own environment
        module_lab.web = module_lab.open_web(**getattr(request.module, "SETTINGS", {}))
        module_lab.task = module_lab.web.task()
    return module_lab


@pytest.fixture
async def own_lab(program):
    async with _opened(program) as lab:
        yield lab
