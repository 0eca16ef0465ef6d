"""What a reader or a searcher of your own must do, as checks to call from your tests."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import tempfile
import time
from collections.abc import AsyncIterator
from typing import Any

from didread.engine.task import Task
from didread.engine.web import Web
from didread.values.budget import dollars
from didread.values.codes import Code, Status
from didread.values.results import Hits, Page, Result

_LONGEST_BLOCK = 2.0  # seconds for which a provider may keep the event loop from running


async def check_reader(reader: Any, *, page: str, missing: str, **settings: Any) -> None:
    """Raises `AssertionError` unless `reader` can read `page`, and says that `missing` is not."""
    async with _trial(reader, {"readers": [reader]} | settings) as task:
        good = await task.read(page)
        _require(isinstance(good, Page), "return a Page for a page that exists", good, task)
        bad = await task.read(missing)
        final = bad.status is Status.SKIP and bad.code is not Code.INTERNAL_ERROR
        _require(final, "return a Failure, such as HTTP_404, for a missing page", bad, task)


async def check_searcher(searcher: Any, *, query: str, failing: str, **settings: Any) -> None:
    """The same for a searcher: `query` has hits, and its backend must be made to fail `failing`."""
    async with _trial(searcher, {"searchers": [searcher]} | settings) as task:
        good = await task.search(query)
        _require(isinstance(good, Hits) and bool(good.hits), "return its Hits", good, task)
        bad = await task.search(failing)
        typed = bad.is_error and bad.code is not Code.INTERNAL_ERROR
        _require(typed, "return a Failure, and not empty Hits, when its backend fails", bad, task)


@contextlib.asynccontextmanager
async def _trial(provider: Any, settings: dict[str, Any]) -> AsyncIterator[Task]:
    """A task to try it in, and the rules that hold for every call."""
    ticks: list[float] = []

    async def tick() -> None:
        while True:
            ticks.append(time.monotonic())
            await asyncio.sleep(0.01)

    with tempfile.TemporaryDirectory() as home:
        apart: dict[str, Any] = {"home": home, "store": "", "render": False}
        async with Web(**apart | settings) as web:
            task = web.task()
            ticking = asyncio.create_task(tick())
            await asyncio.sleep(0)
            try:
                yield task
            finally:
                ticking.cancel()
    ticks.append(time.monotonic())
    if max(b - a for a, b in itertools.pairwise(ticks)) > _LONGEST_BLOCK:
        raise AssertionError("It must not block the event loop, or no deadline can stop it.")
    if any(attempt.cost > dollars(getattr(provider, "price", 0)) for attempt in task.attempts):
        raise AssertionError("It must not charge more for a call than its price.")


def _require(holds: bool, duty: str, result: Result, task: Task) -> None:
    details = [attempt.detail for attempt in task.attempts if attempt.detail]
    if not holds:
        got = result.code or result.status
        raise AssertionError(f"It must {duty}, but gave {got}. {' '.join(details[-1:])}".strip())
    if result.is_error and any(detail in result.for_model() for detail in details):
        raise AssertionError("It must keep its service's words in receipt.detail, out of the note.")
