"""One read or search as its caller sees it: a deadline, a span, and a result whatever happens."""

from __future__ import annotations

import logging
import time
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from typing import TypeVar

from didread.engine.recording import NoRoom, Recording
from didread.engine.spending import Spending
from didread.engine.telemetry import Observation
from didread.errors import StoreError, UsageError
from didread.store import waiting_until
from didread.text import urls
from didread.values.attempts import Attempt
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.ledger import entries_for
from didread.values.results import Failed, Failure, Hits, Page

T = TypeVar("T")
Found = TypeVar("Found", bound=Page | Hits)

_STORE_DOWN = Failure(code=Code.STORE_DOWN, retry_after=5)

logger = logging.getLogger("didread")


@dataclass(frozen=True, slots=True)
class Operation:
    spending: Spending
    recording: Recording
    observation: Observation
    deadline: Deadline
    retry_after: float  # for a timeout
    requested_url: str = ""
    query: str | None = None

    async def within_budget(self, chars: int) -> Deadline:
        """Nothing is fetched or paid for that there would be no time or room to show."""
        has_room = await self.spending.chars_left() >= chars
        if (left := self.spending.seconds_left) <= 0 or not has_room:
            raise Failed(Code.BUDGET)
        return Deadline.after(min(self.deadline.left, left))

    async def step(self, work: Awaitable[T | Failure]) -> T | Failure:
        """Run one part of the call. What it raises for a known reason becomes a failure."""
        with self.observation.as_parent(), waiting_until(self.deadline):
            try:
                return await work
            except StoreError as error:
                logger.error("%s", error)
                return _STORE_DOWN
            except UsageError as error:
                failure = Failure(code=Code.BAD_REQUEST, note=str(error))
            except Failed as failed:
                failure = failed.failure
            except NoRoom:
                failure = Failure(code=Code.BUDGET)
            except TimeoutError:
                failure = Failure(code=Code.TIMEOUT, retry_after=self.retry_after)
        target = self.query or self.requested_url
        self.spending.log(Attempt(time.time(), "didread", target, failure.code))
        return failure

    async def finish(self, result: Found | Failure) -> Found | Failure:
        """A success is on record by now. This records a failure."""
        if isinstance(result, Failure):
            result = await self._recorded(self.addressed(result))
        self.observation.report(result)
        return result

    async def _recorded(self, failure: Failure) -> Failure:
        if failure.code is Code.STORE_DOWN:
            return failure
        try:
            with waiting_until(self.deadline):
                left = await self.recording.record(entries_for(failure))
        except StoreError as error:
            logger.error("%s", error)
            return self.addressed(_STORE_DOWN)
        return replace(failure, budget_left=left)

    def addressed(self, failure: Failure) -> Failure:
        url = urls.without_password(failure.url or self.requested_url)
        return replace(failure, url=url, requested_url=self.requested_url, query=self.query)
