"""Lending tabs: the browser starts on first need, stays warm, and ends when it is idle.

A new tab costs several times a used one, so a task gets its own tabs back. No other task does.
Starting, tidying and closing run as chores of the pool, which no caller's deadline cuts short.
"""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

from didread.config.settings import Settings
from didread.net.browser.errors import BrowserDown, CannotStart, translated
from didread.net.browser.process import Process
from didread.net.browser.proxy import Proxy
from didread.net.browser.tab import Tab

T = TypeVar("T")

_VISITS_PER_TAB = 50  # a renderer keeps some of what it has once allocated
_SECONDS_TO_CLEAR = 2
_SECONDS_TO_ANSWER = 20


class Pool:
    def __init__(self, program: Path, settings: Settings, new_proxy: Callable[[], Proxy]) -> None:
        self._program = program
        self._settings = settings
        self._new_proxy = new_proxy
        self._room = asyncio.Semaphore(settings.browser_pages)
        self._starting = asyncio.Lock()
        self._process: Process | None = None
        self._tabs: dict[Tab, Process] = {}
        # The longest idle first, each with the chore that clears it and says if it is still fit.
        self._idle: dict[Tab, asyncio.Task[bool]] = {}
        self._chores: set[asyncio.Task[Any]] = set()
        self._borrowers = 0
        self._is_closed = False
        self._idle_timer: asyncio.TimerHandle | None = None

    @contextlib.asynccontextmanager
    async def tab(self, owner: str) -> AsyncIterator[Tab]:
        await self._room.acquire()
        self._borrowers += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        taking = self._chore(self._take(owner))
        try:
            yield await asyncio.shield(taking)
        except BrowserDown:
            if (process := self._process) and not await process.answers():
                self._retire(process)
            raise
        finally:
            self._chore(self._take_back(taking))

    async def aclose(self) -> None:
        self._is_closed = True
        while self._chores or self._process:
            self._retire(self._process)
            await asyncio.gather(*self._chores, return_exceptions=True)
        if self._idle_timer:
            self._idle_timer.cancel()

    def _chore(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        chore = asyncio.create_task(work)
        self._chores.add(chore)
        chore.add_done_callback(self._chores.discard)
        return chore

    async def _take(self, owner: str) -> Tab:
        while own := next((tab for tab in self._idle if tab.owner == owner), None):
            if await self._idle.pop(own):
                return own
        if self._idle and len(self._tabs) >= self._settings.browser_pages:
            self._evict(next(iter(self._idle)))
        process = await self._running()
        tab = Tab(owner, self._new_proxy())
        self._tabs[tab] = process
        try:
            with translated():
                opening = tab.open(process.browser, self._settings.user_agent)
                await asyncio.wait_for(opening, _SECONDS_TO_ANSWER)
        except BrowserDown:
            self._retire(process)
            self._evict(tab)
            raise
        return tab

    async def _running(self) -> Process:
        async with self._starting:
            if self._is_closed:
                raise BrowserDown("The Web was closed.")
            if not self._process:
                process = Process()
                try:
                    with translated():
                        await process.start(self._program, self._new_proxy())
                except BrowserDown as error:
                    await process.aclose()
                    raise CannotStart(str(error)) from error
                process.browser.on("disconnected", lambda _: self._retire(process))
                self._process = process
            return self._process

    async def _take_back(self, taking: asyncio.Task[Tab]) -> None:
        try:
            with contextlib.suppress(BrowserDown, CannotStart):
                tab = await taking
                is_worn = tab.is_spoilt or tab.visits >= _VISITS_PER_TAB
                if is_worn or self._tabs[tab] is not self._process:
                    await self._discard(tab)
                else:
                    self._idle[tab] = self._chore(self._cleared(tab))
        finally:
            self._room.release()
            self._borrowers -= 1
            if not self._borrowers:
                self._idle_timer = asyncio.get_running_loop().call_later(
                    self._settings.browser_idle, self._retire, self._process
                )

    async def _cleared(self, tab: Tab) -> bool:
        try:
            await asyncio.wait_for(tab.clear(), _SECONDS_TO_CLEAR)
        except (BrowserDown, TimeoutError):
            self._evict(tab)
            return False
        return True

    def _evict(self, tab: Tab) -> None:
        self._idle.pop(tab, None)
        self._chore(self._discard(tab))

    async def _discard(self, tab: Tab) -> None:
        if not (process := self._tabs.pop(tab, None)):
            return
        try:
            await asyncio.wait_for(tab.aclose(), _SECONDS_TO_ANSWER)
        except TimeoutError:
            self._retire(process)

    def _retire(self, process: Process | None) -> None:
        if process and process is self._process:
            self._process = None
            self._chore(process.aclose())
            for tab in list(self._idle):
                self._evict(tab)
