"""When a page's text is complete.

A page is done as soon as nothing could still change its text: no request under way and no timer
about to fire. Most pages never get that quiet, so each kind of waiting has a limit, which is
longer the less text there is.
"""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from didread.content import walls
from didread.content.parsed import Parsed
from didread.net.browser.tab import Glance
from didread.net.browser.visit import Visit
from didread.net.client import Response
from didread.text import urls
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failure, Page

_THIN = 400  # characters
_NETWORK_IDLE = 0.5  # seconds, as Playwright means it
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.025, 0.25
_STILL_LOADING = "The page was still waiting for a request, so more text may have been due."


@dataclass(frozen=True)
class Patience:
    """Seconds to wait after the text last changed."""

    always: float
    for_scripts: float
    for_requests: float


_BEFORE_A_REFRESH = Patience(always=11.0, for_scripts=11.0, for_requests=math.inf)
_WITH_NO_TEXT = Patience(always=2.0, for_scripts=2.0, for_requests=math.inf)
_WITH_THIN_TEXT = Patience(always=0.25, for_scripts=2.0, for_requests=8.0)
_WITH_TEXT = Patience(always=0.05, for_scripts=1.0, for_requests=2.5)


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What the caller asked to wait for, if anything."""

    wait_until: str | None
    selector: str | None
    most_chars: int


class Settling:
    def __init__(
        self, visit: Visit, goal: Goal, judge: Callable[[Response], Awaitable[Parsed]]
    ) -> None:
        self._visit = visit
        self._goal = goal
        self._judge = judge
        self._latest: Page | Failure | None = None
        self._is_moving_on = False  # by a meta refresh
        self._latest_of: tuple[int, Code | None] | None = None  # its text, and any shortfall
        self._words_seen: set[int] = set()  # a carousel that comes round again is no news
        self._changed_at = time.monotonic()

    async def settled(self) -> Page | Failure:
        """Returns only when the page is done, so it needs a deadline around it."""
        while True:
            began = time.monotonic()
            if (glance := await self._visit.tab.glance(self._goal.selector)) and (
                result := await self._if_done(glance)
            ):
                return result
            # Looking takes the page's time too, and a long wait needs no fine steps.
            pause = max(time.monotonic() - began, self._quiet_for) / 5
            await asyncio.sleep(min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE))

    async def cut_short(self, deadline: Deadline) -> Page | Failure:
        """What has rendered by now."""
        with contextlib.suppress(TimeoutError):
            async with deadline.enforced():
                await self._visit.halt()
                await self._read()
                # A parser that was held up by a script goes on, now that the script has failed.
                for _ in range(3):
                    glance = await self._visit.tab.glance(None)
                    await self._read_if_changed(glance)
                    if not glance or glance.state != "loading":
                        break
                    await asyncio.sleep(_SHORTEST_PAUSE)
        if isinstance(self._latest, Page):
            return replace(self._latest, code=Code.DEADLINE)
        return self._latest if self._latest and self._has_text else Failure(code=Code.TIMEOUT)

    async def _if_done(self, glance: Glance) -> Page | Failure | None:
        if glance.words not in self._words_seen:
            self._words_seen.add(glance.words)
            self._changed_at = time.monotonic()
        traffic, goal = self._visit.traffic, self._goal
        # Taken before reading, since the page may move on meanwhile.
        quiet, idle, pending = self._quiet_for, traffic.idle_for, traffic.is_pending
        has_arrived = self._has_arrived(glance)
        may_be_done = has_arrived and (goal.selector or goal.wait_until or not pending)
        if may_be_done or quiet > _LONGEST_PAUSE:  # or worth keeping, should time run out
            await self._read_if_changed(glance)
        if not (has_arrived and (result := self._latest)):
            return None
        patience = self._patience
        if (goal.selector and self._has_text) or (goal.wait_until and patience is _WITH_TEXT):
            return result
        if quiet >= patience.for_requests:
            doubtful = pending and isinstance(result, Page)
            return replace(result, doubt=result.doubt or _STILL_LOADING) if doubtful else result
        still = min(quiet, idle)
        next_script = 0 if traffic.is_listening else glance.next_script
        is_done = still >= patience.always and still + next_script >= patience.for_scripts
        return result if is_done else None

    def _has_arrived(self, glance: Glance) -> bool:
        """Whether the document is parsed, and all that the caller asked for has happened."""
        response = self._visit.response
        if response and response.shortfall:
            return True  # no more is coming
        if response and response.status >= 400:
            return glance.state != "loading"  # no selector is going to appear on an error page
        if self._goal.selector and not glance.found:
            return False
        match self._goal.wait_until:
            case "load":
                return glance.state == "complete"
            case "networkidle":
                return glance.state == "complete" and self._visit.traffic.idle_for >= _NETWORK_IDLE
        return glance.state != "loading"

    @property
    def _quiet_for(self) -> float:
        return time.monotonic() - self._changed_at

    @property
    def _has_text(self) -> bool:
        latest = self._latest
        return bool(latest and not self._is_moving_on and latest.code is not Code.EMPTY_PAGE)

    @property
    def _patience(self) -> Patience:
        latest = self._latest
        if self._is_moving_on:
            return _BEFORE_A_REFRESH
        if not (latest and self._has_text):
            return _WITH_NO_TEXT
        return _WITH_THIN_TEXT if len(latest.text) < _THIN or latest.doubt else _WITH_TEXT

    async def _read_if_changed(self, glance: Glance | None) -> None:
        """A transfer that breaks late changes no text, and yet the page is no longer whole."""
        if glance and (response := self._visit.response):
            now = glance.text, response.shortfall
            if now != self._latest_of and await self._read():
                self._latest_of = now

    async def _read(self) -> bool:
        snapshot = await self._visit.tab.snapshot(self._goal.most_chars)
        if not (snapshot and (response := self._visit.response)):
            return False
        if urls.origin(snapshot.url) == urls.origin(response.url):  # a script may have moved it
            response = replace(response, url=urls.without_fragment(snapshot.url))
        headers = response.headers.copy()
        headers["content-type"] = "text/html; charset=utf-8"
        is_whole = snapshot.whole and not self._visit.tab.proxy.is_spent
        shortfall = response.shortfall if is_whole else Code.TOO_LARGE
        parsed = await self._judge(
            replace(response, headers=headers, body=snapshot.html.encode(), shortfall=shortfall)
        )
        result = parsed.result
        # Its scripts have run, so a page that still seems to need them is empty.
        is_shell = result.code is Code.NEEDS_JS or _is_placeholder(result.text)
        self._latest = Failure(code=Code.EMPTY_PAGE, url=result.url) if is_shell else result
        self._is_moving_on = bool(parsed.moved_to) and not is_shell
        return True


def _is_placeholder(text: str) -> bool:
    return 0 < len(text) < _THIN and walls.is_placeholder(text)
