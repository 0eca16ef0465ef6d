"""robots.txt, by RFC 9309."""

from __future__ import annotations

import time

from protego import Protego

from didread.net.client import HttpClient
from didread.net.semaphores import Semaphores
from didread.text import urls
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed

_SIZE_LIMIT = 512 * 1024
_MOST_REDIRECTS = 5
_FRESH_FOR = 24 * 3600
_MOST_ORIGINS = 1024


class Robots:
    def __init__(self, client: HttpClient, user_agent: str) -> None:
        self._client = client
        self._product = user_agent.partition("/")[0]
        self._rules: dict[str, tuple[float, Protego]] = {}
        self._fetching = Semaphores()

    async def vet(self, url: str, deadline: Deadline) -> None:
        """Raises `Failed` if the site says no, and whatever kept its rules from arriving."""
        origin = urls.origin(url)
        if not (rules := self._known(origin)):
            async with deadline.enforced(), self._fetching.named(origin):
                rules = self._known(origin) or await self._learn(origin, deadline)
        if not rules.can_fetch(url, self._product):
            raise Failed(Code.ROBOTS)

    def _known(self, origin: str) -> Protego | None:
        fresh_until, rules = self._rules.get(origin, (0.0, None))
        return rules if time.monotonic() < fresh_until else None

    async def _learn(self, origin: str, deadline: Deadline) -> Protego:
        rules = Protego.parse(await self._fetch(f"{origin}/robots.txt", deadline))
        self._rules[origin] = (time.monotonic() + _FRESH_FOR, rules)
        if len(self._rules) > _MOST_ORIGINS:
            del self._rules[next(iter(self._rules))]
        return rules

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
                return reply.body.decode("utf-8-sig", "replace")
            if not reply.location:
                break
            url = reply.location
        return ""
