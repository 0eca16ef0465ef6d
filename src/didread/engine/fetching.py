"""Getting a whole page: from memory, from a read already under way, or from the readers."""

from __future__ import annotations

import asyncio
import time
from dataclasses import replace

from didread.engine.cache import Cache, Memo
from didread.engine.fallback import Chain
from didread.engine.recent import Recent
from didread.engine.spending import Spending
from didread.engine.state import TaskState
from didread.engine.versions import Versions
from didread.providers.protocol import Services
from didread.values.attempts import Attempt
from didread.values.codes import Code, Status
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

_INCOMPLETE_BY_CHANCE = (Code.CUT, Code.DEADLINE)


class Fetching:
    def __init__(self, services: Services, chain: Chain) -> None:
        self._settings = settings = services.settings
        self._parsers = services.parsers
        self._chain = chain
        self._cache = Cache(services.store, settings.cache_chars)
        self._copies: Recent[Page] = Recent(settings.cache_chars)
        self._pauses = services.pauses
        self._under_way: dict[str, asyncio.Future[Page | Failure | None]] = {}
        # A page got under looser rules must never reach a caller with stricter ones.
        self._rules = repr(
            [
                *(settings.allow_hosts, settings.allow_ranges, settings.robots, settings.max_bytes),
                *(settings.allowed_domains, settings.blocked_domains, sorted(settings.headers)),
                [reader.name for reader in chain.readers],
            ]
        )

    def versions(self, state: TaskState) -> Versions:
        """A server makes a stored task anew for each call, so those share what is in memory."""
        return Versions(state, self._rules, self._copies, self._settings.cache_chars)

    async def get(self, spending: Spending, request: ReadRequest) -> Page | Failure:
        """Raises `TimeoutError` if another's read of the same URL outlasts the deadline."""
        shared = self._key("page", request.tenant, request, request.url)
        while True:
            if known := await self._remembered(spending, request):
                return known
            if not (other := self._under_way.get(shared)):
                break
            async with request.deadline.enforced():
                result = await asyncio.shield(other)
            if result:
                if isinstance(result, Failure):
                    await self._keep(request, result, private=True)
                _log_free(spending, request, "shared", result)
                return result
        flight = self._under_way[shared] = asyncio.get_running_loop().create_future()
        self._parsers.reads_under_way += 1
        for_others = None
        try:
            result, may_share = await self._fetch(spending, request)
            for_others = result if may_share else None
            return result
        finally:
            self._parsers.reads_under_way -= 1
            del self._under_way[shared]
            flight.set_result(for_others)

    async def _fetch(self, spending: Spending, request: ReadRequest) -> tuple[Page | Failure, bool]:
        """The outcome, and whether it holds for other tasks too."""
        result, outcomes = await self._chain.read(spending, request)
        if result.code is Code.TIMEOUT and spending.seconds_left < 1:
            result = Failure(code=Code.BUDGET)
        # A provider that is not set up says nothing of the page, and may be being mended.
        unready = all(receipt.outage or not receipt.delivered for _, receipt in outcomes)
        if result.status is Status.STOP or (result.code is Code.PROVIDER_ERROR and unready):
            return result, False
        for outcome, receipt in outcomes:
            if isinstance(outcome, Failure) and outcome.retry_after and receipt.slow_down:
                await self._pauses.note_site(receipt.slow_down, outcome, lasting=request.lasting)
        if isinstance(result, Failure) and result.status is Status.RETRY_LATER:
            result = replace(result, retry_after=result.retry_after or self._settings.retry_after)
        # What a task's own budget, deadline or credentials shaped is no answer for another task.
        own = any(receipt.private or o.status is Status.STOP for o, receipt in outcomes)
        own = own or result.code in (*_INCOMPLETE_BY_CHANCE, Code.TIMEOUT)
        await self._keep(request, result, private=own)
        return result, not own

    async def _keep(self, request: ReadRequest, result: Page | Failure, *, private: bool) -> None:
        if isinstance(result, Failure):
            memo = Memo.of(result, result.retry_after or self._settings.cache_seconds)
            keys = {self._key("failure", request.task_id, request, request.url)}
        else:
            memo = Memo.of(result, self._settings.cache_seconds, age=result.age or 0)
            owner = request.task_id if private else request.tenant
            keys = {self._key("page", owner, request, url) for url in (request.url, result.url)}
        await self._cache.put(request.url, memo, *keys, lasting=request.lasting)

    async def _remembered(self, spending: Spending, request: ReadRequest) -> Page | Failure | None:
        keys = [self._key("failure", request.task_id, request, request.url)]
        if not request.refresh:
            keys += [
                self._key("page", o, request, request.url)
                for o in (request.task_id, request.tenant)
            ]
        memos = await self._cache.get(request.url, *keys, lasting=request.lasting)
        if request.refresh:
            memos = [memo for memo in memos if memo.result.status is Status.RETRY_LATER]
        if not memos:
            return None
        # The newest counts, except that a passing failure does not hide a page that we hold.
        memo = max(memos, key=lambda m: (m.result.status is not Status.RETRY_LATER, m.made))
        result = memo.result
        _log_free(spending, request, "cache", result)
        if isinstance(result, Failure):
            return replace(result, retry_after=result.retry_after and memo.expires - time.time())
        return replace(result, age=time.time() - memo.made)

    def _key(self, kind: str, owner: str, request: ReadRequest, url: str) -> str:
        how = (request.render, request.wait_until, request.selector)
        return f"{kind} {owner!r} {self._rules} {how} {url}"


def _log_free(
    spending: Spending, request: ReadRequest, source: str, result: Page | Failure
) -> None:
    retryable = result.status is Status.RETRY_LATER
    spending.log(Attempt(time.time(), source, request.url, result.code or "", retryable=retryable))
