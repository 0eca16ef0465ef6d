"""One tab's trip to one page: which of its requests go out, and what came back.

Addresses and domains are the proxy's business. Here are the rules that need a whole URL.
"""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import httpx2
from playwright.async_api import Request

from didread.net.browser.errors import BrowserDown, NotAPage
from didread.net.browser.proxy import USER
from didread.net.browser.tab import Tab
from didread.net.browser.traffic import Traffic
from didread.net.client import NETWORK_ERRORS, Response
from didread.text import urls
from didread.values.codes import Code
from didread.values.results import Failed

Event = dict[str, Any]
T = TypeVar("T")

_SKIPPED = ("Image", "Font", "Media")
_ICON = "/favicon.ico"
_MOST_HOPS = 15  # Chromium gives up after 20 redirects, but on scripts never
_ABORTED = "net::ERR_ABORTED"


@dataclass(frozen=True, kw_only=True)
class Rules:
    vet: Callable[[str], Awaitable[None]]  # raises if a document may not be requested
    credentials: Callable[[str], Mapping[str, str]] | None  # the user's headers for a URL
    on_reply: Callable[[Response], None]
    byte_limit: int


class Visit:
    def __init__(self, tab: Tab, rules: Rules) -> None:
        self.tab = tab
        self.traffic = Traffic()
        self.hops: list[str] = []  # every URL that the top frame asked for
        self.response: Response | None = None  # that of the document on show, with no body
        self._rules = rules
        self._is_navigating = False
        self._decisions: set[asyncio.Task[Any]] = set()
        self._failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    @contextlib.contextmanager
    def under_way(self) -> Iterator[None]:
        tab = self.tab
        listeners: list[tuple[Any, str, Callable[[Any], object]]] = [
            (tab.devtools, "Fetch.requestPaused", lambda e: self._decide(self._on_paused(e))),
            (tab.devtools, "Fetch.authRequired", lambda e: self._decide(self._on_challenge(e))),
            (tab.page, "requestfailed", self._on_failed),
            (tab.page, "crash", lambda _: self._fail(BrowserDown("The tab crashed."))),
            (tab.page, "close", lambda _: self._fail(BrowserDown("The browser closed."))),
            *((tab.page, event, listener) for event, listener in self.traffic.listeners.items()),
        ]
        for source, event, listener in listeners:
            source.on(event, listener)
        tab.proxy.open(self._rules.byte_limit)
        try:
            yield
        finally:
            tab.proxy.shut()
            for source, event, listener in listeners:
                source.remove_listener(event, listener)
            for decision in self._decisions:
                decision.cancel()

    async def unless_failed(self, work: Coroutine[Any, Any, T]) -> T:
        """Await `work`, but raise as soon as the page fails to load or the browser dies."""
        working = asyncio.create_task(work)
        either: list[asyncio.Future[Any]] = [working, self._failure]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
        if self._failure.done():
            await asyncio.gather(working, return_exceptions=True)
            raise self._failure.result()
        return working.result()

    async def go_to(self, url: str) -> None:
        if not self.tab.visits or self._rules.credentials:
            await self._pause_requests()
        self.tab.visits += 1
        if (reply := await self.tab.send("Page.navigate", url=url)) is None:
            raise NotAPage
        error = reply.get("errorText")
        if error == _ABORTED:
            raise NotAPage
        if error and not self.response:
            raise self._explained(error, self.hops[-1] if self.hops else url)

    async def halt(self) -> None:
        """Stop the page where it is. What it waited for fails, which lets its parser finish."""
        if self._is_navigating:  # until that ends, the page on show gets no commands
            await self.tab.send("Page.stopLoading")
        await self.tab.freeze()
        self.tab.proxy.shut()

    async def _pause_requests(self) -> None:
        """Have the browser ask about the requests that we may refuse or add to."""
        some = [{"resourceType": kind} for kind in ("Document", *_SKIPPED)]
        patterns = [
            *([{"urlPattern": "*"}] if self._rules.credentials else some),
            {"urlPattern": f"*{_ICON}"},
            {"resourceType": "Document", "requestStage": "Response"},
        ]
        await self.tab.send("Fetch.enable", patterns=patterns, handleAuthRequests=True)

    def _decide(self, decision: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(decision)
        self._decisions.add(task)
        task.add_done_callback(self._decided)

    def _decided(self, task: asyncio.Task[Any]) -> None:
        self._decisions.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        if not self._failure.done():
            self.tab.is_spoilt = True
            self._failure.set_result(error)

    async def _on_challenge(self, event: Event) -> None:
        answer = {"response": "CancelAuth"}
        if event["authChallenge"].get("source") == "Proxy":  # a site must not get the password
            password = self.tab.proxy.password
            answer = {"response": "ProvideCredentials", "username": USER, "password": password}
        await self.tab.send(
            "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer
        )

    async def _on_paused(self, event: Event) -> None:
        is_top = event["resourceType"] == "Document" and event["frameId"] == self.tab.frame_id
        changes: dict[str, Any] = {}
        if "responseErrorReason" in event:
            wanted = True
        elif "responseStatusCode" in event:
            wanted = not is_top or await self._takes_response(event)
        elif wanted := await self._allows(event, is_top):
            changes = self._with_credentials(event["request"], is_top)
        if not wanted:
            changes = {"errorReason": "Aborted"}
        command = "Fetch.continueRequest" if wanted else "Fetch.failRequest"
        await self.tab.send(command, requestId=event["requestId"], **changes)

    async def _allows(self, event: Event, is_top: bool) -> bool:
        url, kind = event["request"]["url"], event["resourceType"]
        if kind != "Document":
            return kind not in _SKIPPED and not url.endswith(_ICON)
        if is_top:
            self._is_navigating = True
            self.hops.append(urls.without_fragment(url + event["request"].get("urlFragment", "")))
            if len(self.hops) > _MOST_HOPS:
                raise Failed(Code.REDIRECT_LOOP)
        elif not self.response or urls.origin(url) != urls.origin(self.response.url):
            return True  # another origin's frame is not read
        try:
            await self._rules.vet(url)
        except NETWORK_ERRORS:
            if is_top:
                raise
            return False
        return True

    def _with_credentials(self, request: Event, is_top: bool) -> dict[str, Any]:
        """A stranger's page may link to a host that has the user's headers, but not use them."""
        credentials = self._rules.credentials
        if not (credentials and (added := credentials(request["url"]))):
            return {}
        is_link = is_top and request["method"] == "GET"
        if not (is_link or (self.response and credentials(self.response.url))):
            return {}
        self.tab.has_used_credentials = True
        headers = {name.lower(): value for name, value in request["headers"].items()} | {**added}
        return {"headers": [{"name": name, "value": value} for name, value in headers.items()]}

    async def _takes_response(self, event: Event) -> bool:
        fields = [(field["name"], field["value"]) for field in event.get("responseHeaders", ())]
        headers = httpx2.Headers(fields, encoding="utf-8")
        response = Response(self.hops[-1], event["responseStatusCode"], headers, b"")
        if onward := response.location:
            self._rules.on_reply(response)
            if not onward.startswith(("http:", "https:")):
                await self._rules.vet(onward)
            return True
        self._is_navigating = False
        is_file = "html" not in headers.get("content-type", "html").lower()
        if is_file or headers.get("content-disposition", "").lower().startswith("attachment"):
            return False
        if response.status not in (204, 205):  # these leave the last page on show
            self._rules.on_reply(response)
            self.response = response
            self.traffic.forget()
        return True

    def _on_failed(self, request: Request) -> None:
        is_top = request.is_navigation_request() and request.frame is self.tab.page.main_frame
        if not is_top or request.failure == _ABORTED:
            return
        if self._is_navigating:
            self._fail(self._explained(request.failure or "", request.url))
        elif self.response:
            self.response = replace(self.response, shortfall=Code.CUT)

    def _explained(self, error: str, url: str) -> BaseException:
        """Chromium's name for a failure, as one of `NETWORK_ERRORS`. The proxy may know more."""
        if cause := self.tab.proxy.failures.get((urls.host(url), urls.port(url))):
            return cause
        if "_CERT_" in error or "_SSL_" in error:
            return Failed(Code.TLS_ERROR)
        return NotAPage() if "UNSAFE_PORT" in error else ConnectionError(error)
