"""One tab, with cookies, storage and a proxy of its own, which serves a single task."""

from __future__ import annotations

import asyncio
import contextlib
import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from playwright.async_api import Browser, CDPSession, Error, Page

from didread.net.browser.errors import BrowserDown, translated
from didread.net.browser.process import through
from didread.net.browser.proxy import Proxy

_WATCH = files(__package__).joinpath("watch.js").read_text("utf-8")
_SNAPSHOT = files(__package__).joinpath("snapshot.js").read_text("utf-8").rstrip(";\n")
_SECONDS_TO_OBEY = 0.05


@dataclass(frozen=True, slots=True)
class Glance:
    """What `watch.js` sees."""

    state: str  # the document's readyState
    text: int  # a digest of the text
    words: int  # the same without its digits, so that a clock is no news
    next_script: float  # seconds until a timer fires or an animation ends
    found: bool  # whether the caller's selector matches


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What `snapshot.js` returns."""

    url: str
    html: str
    whole: bool


class Tab:
    page: Page
    # Playwright's own calls wait for a busy script. This connection, opened before any page
    # loads, can interrupt one.
    devtools: CDPSession
    frame_id: str

    def __init__(self, owner: str, proxy: Proxy) -> None:
        self.owner = owner
        self.proxy = proxy
        self.visits = 0
        self.is_spoilt = False  # not fit for another visit
        self.has_used_credentials = False  # its cookies may then open what others cannot read
        self._closing = contextlib.AsyncExitStack()

    async def open(self, browser: Browser, user_agent: str) -> None:
        proxy_url = await self.proxy.listen()
        self._closing.push_async_callback(self.proxy.aclose)
        context = await browser.new_context(
            proxy=through(proxy_url),
            user_agent=user_agent,
            ignore_https_errors=self.proxy.ends_tls,  # which has verified the site by then
            accept_downloads=False,
            service_workers="block",
        )
        self._closing.push_async_callback(context.close)
        await context.add_init_script(_WATCH)
        self.page = await context.new_page()
        self.devtools = await context.new_cdp_session(self.page)
        self.frame_id = (await self.devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]

    async def aclose(self) -> None:
        with contextlib.suppress(BrowserDown), translated():
            await self._closing.aclose()

    async def clear(self) -> None:
        """Leave the page, which ends its scripts and workers."""
        with translated():
            await self.page.goto("about:blank", wait_until="commit")

    async def understands(self, selector: str) -> bool:
        return await self._evaluate(f"!document.querySelector({json.dumps(selector)})") is not None

    async def glance(self, selector: str | None) -> Glance | None:
        """None between two documents."""
        seen = await self._evaluate(f"__didread.report({json.dumps(selector)})")
        return seen and Glance(**seen)

    async def snapshot(self, limit: int) -> Snapshot | None:
        """None between two documents."""
        world = await self.send("Page.createIsolatedWorld", frameId=self.frame_id)
        taken = world and await self._evaluate(
            f"({_SNAPSHOT})({limit})", contextId=world["executionContextId"]
        )
        return Snapshot(**taken) if taken else None

    async def freeze(self) -> None:
        """Stop the page's scripts for good, even one that would never end."""
        self.is_spoilt = True

        async def disable_scripts() -> None:
            await self.send("Emulation.setScriptExecutionDisabled", value=True)
            await self.send("Page.getFrameTree")  # answered only once no script is running

        orders: list[asyncio.Task[object]] = [asyncio.create_task(disable_scripts())]
        try:
            while not (await asyncio.wait(orders[:1], timeout=_SECONDS_TO_OBEY))[0]:
                self.proxy.shut()  # it may be waiting on a synchronous request
                orders.append(asyncio.create_task(self.send("Runtime.terminateExecution")))
        finally:
            for order in orders:
                order.cancel()
            await asyncio.gather(*orders, return_exceptions=True)

    async def send(self, method: str, **params: object) -> dict[str, Any] | None:
        """Send a DevTools command. None if it was refused, as when its document has gone."""
        with translated():
            try:
                return await self.devtools.send(method, params)
            except Error as error:
                if "Protocol error" not in error.message:
                    raise
                return None

    async def _evaluate(self, expression: str, **where: object) -> Any:
        reply = await self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, **where
        )
        return None if not reply or "exceptionDetails" in reply else reply["result"].get("value")
