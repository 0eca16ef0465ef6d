"""The manners of one visit to a site: what may be asked for, how fast, and when to stop."""

from __future__ import annotations

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable

from didread.net.client import NETWORK_ERRORS
from didread.providers.protocol import Services
from didread.providers.site.searcher import is_a_missed_guess
from didread.text import urls
from didread.values.codes import Code, Status
from didread.values.deadline import Deadline
from didread.values.results import Failed, Failure, Page

Get = Callable[[str, Deadline], Awaitable[Page | Failure]]

# With the user's credentials, following such a link could do what it says.
_AN_ACTION = re.compile(
    r"[/=_-](?:log[_-]?o(?:ut|ff)|sign[_-]?out|delete|remove|destroy|unsubscribe)"
    r"(?:$|[/?&]|\.php|\.action)|[?&](?:action|do|cmd)=",
    re.IGNORECASE,
)
_OUT_OF_TIME = "Time ran out."
_OUT_OF_CALLS = "The task's budget allowed no more."


class Visit:
    def __init__(
        self, services: Services, get: Get, start: str, deadline: Deadline, calls: float
    ) -> None:
        self._services = services
        self._get = get
        self.deadline = deadline
        self._origin = urls.origin(start)
        self.start = start
        self.calls_left = calls
        self.delay = 0.0
        self.why_it_ended = ""
        self._is_signed_in = bool(services.settings.headers or urls.basic_credentials(start))

    async def arrive_at(self, origin: str) -> list[str]:
        """Take up the robots.txt of the origin that answered. Returns the sitemaps it names."""
        self._origin = origin
        if self._services.settings.robots:
            with contextlib.suppress(*NETWORK_ERRORS):
                sitemaps, self.delay = await self._services.robots.hints(origin, self.deadline)
                return [url for named in sitemaps if (url := urls.join(origin, named))]
        return []

    async def fetch(self, url: str) -> Page | Failure:
        if not (url.startswith(("http://", "https://")) and urls.host(url)):
            return Failure(code=Code.BAD_REQUEST)
        left = self.deadline.left
        # One slow page must leave time for others.
        seconds = left if url == self.start else min(left, max(left / 3, 1.0))
        result = await self._get(self._with_password(url), Deadline.after(seconds))
        was_cached = isinstance(result, Page) and result.age is not None
        self.calls_left -= not (was_cached or is_a_missed_guess(url, result))
        if result.status is Status.STOP:
            self.why_it_ended = _OUT_OF_CALLS
        elif result.code is Code.HTTP_429:
            self.why_it_ended = "The site asked for a pause."
        return result

    async def may_go_on(self) -> bool:
        """Waits for as long as robots.txt asks between requests."""
        if self.calls_left < 1:
            self.why_it_ended = _OUT_OF_CALLS
        elif self.deadline.left <= self.delay + 0.1:
            self.why_it_ended = self.why_it_ended or _OUT_OF_TIME
        elif not self.why_it_ended:
            await asyncio.sleep(self.delay)
        return not self.why_it_ended

    def may_follow(self, url: str) -> bool:
        if self._is_signed_in and _AN_ACTION.search(url):
            return False
        is_at_home = url.startswith(f"{self._origin}/")
        return is_at_home or self._services.guard.allows_domain(urls.host(url))

    async def is_closed(self, url: str) -> bool:
        """By the robots.txt that is at hand. Another origin's is fetched only with its page."""
        if self._services.settings.robots and url.startswith(f"{self._origin}/"):
            try:
                await self._services.robots.vet(url, self.deadline)
            except NETWORK_ERRORS as error:
                return isinstance(error, Failed) and error.failure.code is Code.ROBOTS
        return False

    def _with_password(self, url: str) -> str:
        """One in the first address holds for its whole origin, as in a browser."""
        user = self.start.split("/")[2].rpartition("@")[0]
        if user and urls.origin(url) == urls.origin(self.start):
            return urls.without_password(url).replace("://", f"://{user}@", 1)
        return url
