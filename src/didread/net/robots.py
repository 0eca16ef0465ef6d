"""robots.txt, by RFC 9309."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from protego import Protego

from didread.net.client import HttpClient
from didread.net.semaphores import Semaphores
from didread.text import urls
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed

T = TypeVar("T")

_SIZE_LIMIT = 512 * 1024
_MOST_REDIRECTS = 5
_MOST_SITEMAPS = 20
_FRESH_FOR = 24 * 3600
_ROOM = 8_000_000  # characters of files, whose rules take some thirty times that in memory
_OVERHEAD = 2_000  # so that a flood of empty files is bounded too
_QUICK = 5_000_000  # a file's length times a URL's, up to which matching is not worth a thread

_AGENT_LINE = re.compile(r"\s*+user\s*+-?agent(?:\s*+:|\s|$)([^/#]*)", re.IGNORECASE)
_COMPATIBLE = re.compile(r"compatible; *(?!MSIE)([^/;)]+)")
_PRODUCT = re.compile(r"(?<![^\s;(])([\w.-]+)/")
_BROWSER_WORDS = {"Mozilla", "AppleWebKit", "Chrome", "Safari", "Gecko", "Firefox", "Version"}
_BROWSER_WORDS |= {"Mobile", "Edg"}
_US = "us"


def product_token(user_agent: str) -> str:
    """The name that rules are written for: `Name` in `Mozilla/5.0 (compatible; Name/1.0)`."""
    if user_agent.startswith("Mozilla/"):
        names = _COMPATIBLE.findall(user_agent) + _PRODUCT.findall(user_agent)
        user_agent = next((name for name in names if name not in _BROWSER_WORDS), user_agent)
    return user_agent.partition("/")[0].partition("(")[0].strip()


def parse_rules(text: str, token: str) -> Protego:
    """Protego copies each rule for each agent of its group, so it is told of three at most."""
    names = {token.lower(): _US, "*": "*"}

    def renamed(line: str) -> str:
        if not (agent := _AGENT_LINE.match(line)):
            return line
        name = agent[1].strip().lower()
        return f"user-agent: {names.get(name) or names.get(name.strip('*'), 'another')}"

    return Protego.parse("\n".join(map(renamed, text.splitlines())))


@dataclass(frozen=True, slots=True)
class _File:
    rules: Protego
    size: int
    fresh_until: float


class Robots:
    def __init__(self, client: HttpClient, user_agent: str) -> None:
        self._client = client
        self.token = product_token(user_agent)
        self._files: dict[str, _File] = {}
        self._used = 0
        self._fetching = Semaphores()

    async def vet(self, url: str, deadline: Deadline) -> None:
        """Raises `Failed` if the site says no, and whatever kept its rules from arriving."""
        file = await self._file_for(url, deadline)
        is_quick = file.size * len(url) < _QUICK
        if not await _run(lambda: file.rules.can_fetch(url, _US), in_place=is_quick):
            raise Failed(Code.ROBOTS)

    async def hints(self, url: str, deadline: Deadline) -> tuple[list[str], float]:
        """The site's first sitemaps, and the seconds that it wants between our requests."""
        rules = (await self._file_for(url, deadline)).rules
        return list(islice(rules.sitemaps, _MOST_SITEMAPS)), rules.crawl_delay(_US) or 0.0

    async def _file_for(self, url: str, deadline: Deadline) -> _File:
        if file := self._known(origin := urls.origin(url)):
            return file
        async with deadline.enforced(), self._fetching.named(origin):
            return self._known(origin) or await self._learn(origin, deadline)

    def _known(self, origin: str) -> _File | None:
        file = self._files.get(origin)
        return file if file and time.monotonic() < file.fresh_until else None

    async def _learn(self, origin: str, deadline: Deadline) -> _File:
        text = await self._fetch(f"{origin}/robots.txt", deadline)
        rules = await _run(lambda: parse_rules(text, self.token), in_place=len(text) < 8_000)
        file = _File(rules, len(text) + _OVERHEAD, time.monotonic() + _FRESH_FOR)
        self._forget(origin)
        self._files[origin] = file
        self._used += file.size
        while self._used > _ROOM:
            self._forget(next(iter(self._files)))
        return file

    def _forget(self, origin: str) -> None:
        if file := self._files.pop(origin, None):
            self._used -= file.size

    async def _fetch(self, url: str, deadline: Deadline) -> str:
        """A file that is missing allows everything; one that cannot be had allows nothing."""
        unavailable = "Its robots.txt could not be fetched."
        for hop in range(_MOST_REDIRECTS + 1):
            try:
                reply = await self._client.send(url, deadline, byte_limit=lambda *_: _SIZE_LIMIT)
            except Failed:
                if not hop:
                    raise
                break  # it redirects to where we may not go
            if 500 <= reply.status < 600 or (reply.status == 429 and reply.retry_after):
                raise Failed(Code.for_http(reply.status), unavailable, reply.retry_after)
            if 200 <= reply.status < 300:
                if reply.shortfall in (Code.CUT, Code.DEADLINE):
                    raise Failed(Code.UNREACHABLE, unavailable)
                # Half a rule would say more than the whole one.
                body = reply.body.rpartition(b"\n")[0] if reply.shortfall else reply.body
                return body.decode("utf-8-sig", "replace")
            if not reply.location:
                break
            url = reply.location
        return ""


async def _run(work: Callable[[], T], *, in_place: bool) -> T:
    return work() if in_place else await asyncio.to_thread(work)
