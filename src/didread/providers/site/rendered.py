"""The browser as a reader: for pages whose text is written by their scripts."""

from __future__ import annotations

import asyncio
import functools
import importlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from didread.net.browser import chromium
from didread.net.browser.errors import BrowserDown, CannotStart, NotAPage
from didread.net.client import NETWORK_ERRORS
from didread.providers.protocol import Receipt
from didread.providers.site.base import DirectReader, failure_for, note_reply
from didread.providers.site.credentials import Credentials
from didread.text import urls
from didread.values.codes import Code
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

if TYPE_CHECKING:
    from didread.net.browser.pool import Pool
    from didread.net.browser.tab import Tab

_ARRIVED_WHOLE = (None, Code.MORE_PAGES, Code.UNREAD_PARTS)

logger = logging.getLogger("didread")


class BrowserReader(DirectReader):
    name = "browser"
    attempts = 2  # the second is for a browser that died
    renders = True
    is_companion = True

    _pool: Pool | None = None
    _loop: asyncio.AbstractEventLoop | None = None
    _has_warned = False

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        if isinstance(so_far, Page):
            wanted = request.may_need_js and so_far.code in _ARRIVED_WHOLE
        else:
            wanted = so_far.code is Code.NEEDS_JS if so_far else request.render is True
        if wanted and self._is_stranded:
            logger.warning("The browser is on another event loop: use BlockingWeb, or one loop.")
            return False
        return wanted and self._program is not None

    async def aclose(self) -> None:
        if self._pool and not self._is_stranded:
            await self._pool.aclose()

    @property
    def _is_stranded(self) -> bool:
        """A browser on another event loop cannot be reached. It ends when we do."""
        return self._loop not in (None, asyncio.get_running_loop())

    @functools.cached_property
    def _program(self) -> Path | None:
        if advice := chromium.what_is_missing(self._settings):
            logger.warning("A page needs a browser to run its scripts. %s", advice)
            return None
        return chromium.find(self._settings)

    async def _follow(self, request: ReadRequest, start: str, receipt: Receipt) -> Page | Failure:
        url = urls.without_password(start)
        try:
            await self._vet(request, url, request.deadline)  # a refusal needs no browser
            async with (await self._loaded_pool()).tab(request.task_id) as tab:
                return await self._render(tab, request, url, receipt)
        except NETWORK_ERRORS as error:
            return failure_for(error, receipt)
        except NotAPage:
            receipt.delivered = False  # the call is the HTTP reader's, which comes next
            return Failure(code=Code.PROVIDER_ERROR)
        except BrowserDown as error:
            receipt.detail, receipt.retry = str(error), True
        except CannotStart as error:
            receipt.detail = str(error)
            if not self._has_warned:
                logger.warning("The browser at %s did not start: %s", self._program, error)
            self._has_warned = True
        return Failure(code=Code.PROVIDER_DOWN)

    async def _loaded_pool(self) -> Pool:
        if not self._pool:  # Playwright is slow to load, and other reads must go on meanwhile
            await asyncio.to_thread(importlib.import_module, "didread.net.browser.renderer")
        from didread.net.browser.pool import Pool
        from didread.net.browser.proxy import Proxy

        assert self._program
        new_proxy = functools.partial(Proxy, self._services.guard, self._services.http)
        self._pool = self._pool or Pool(self._program, self._settings, new_proxy)
        self._loop = asyncio.get_running_loop()
        return self._pool

    async def _render(
        self, tab: Tab, request: ReadRequest, url: str, receipt: Receipt
    ) -> Page | Failure:
        from didread.net.browser.renderer import render
        from didread.net.browser.settling import Goal
        from didread.net.browser.visit import Rules, Visit

        settings, deadline = self._settings, request.deadline
        credentials = Credentials(request.url, settings.headers)

        async def vet(hop: str) -> None:
            credentials.pass_through(hop)
            await self._vet(request, hop, deadline)

        rules = Rules(
            vet=vet,
            credentials=credentials.for_url if credentials else None,
            on_reply=lambda reply: note_reply(receipt, reply, with_credentials=False),
            byte_limit=settings.max_document_bytes,
        )
        goal = Goal(
            wait_until=request.wait_until, selector=request.selector, most_chars=settings.max_bytes
        )
        visit = Visit(tab, rules)
        try:
            result = await render(
                visit, url, goal, deadline, lambda page: self._judge(request, page, url, receipt)
            )
        finally:
            receipt.private |= tab.has_used_credentials
        receipt.retry = False
        return replace(result, aliases=tuple(dict.fromkeys(visit.hops)))
