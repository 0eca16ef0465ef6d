"""One render from start to end."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace

from didread.content.parsed import Parsed
from didread.net.browser.settling import Goal, Settling
from didread.net.browser.visit import Visit
from didread.net.client import Response
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failed, Failure, Page

_TIME_TO_SALVAGE = 1.5
_SOME_REFUSED = "Some of its requests led to addresses or domains that are not allowed."


async def render(
    visit: Visit,
    url: str,
    goal: Goal,
    deadline: Deadline,
    judge: Callable[[Response], Awaitable[Parsed]],
) -> Page | Failure:
    """Raises `BrowserDown`, `NotAPage`, or one of `NETWORK_ERRORS`."""
    settling = Settling(visit, goal, judge)
    cut_off = Deadline(deadline.at - min(_TIME_TO_SALVAGE, deadline.left / 5))

    async def read() -> Page | Failure:
        with contextlib.suppress(TimeoutError):
            async with cut_off.enforced():
                if goal.selector and not await visit.tab.understands(goal.selector):
                    raise Failed(Code.BAD_REQUEST, "The selector is not valid CSS.")
                await visit.go_to(url)
                return await settling.settled()
        if not visit.response:
            visit.tab.is_spoilt = True
            raise TimeoutError
        return await settling.cut_short(deadline.sooner(0.1))

    with visit.under_way():
        result = await visit.unless_failed(read())
    refusals = (isinstance(error, Failed) for error in visit.tab.proxy.failures.values())
    if result.code is Code.EMPTY_PAGE and any(refusals):
        return replace(result, note=_SOME_REFUSED)
    return result
