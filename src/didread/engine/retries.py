"""One call to one provider: reserved, tried a bounded number of times, settled and logged."""

from __future__ import annotations

import asyncio
import random
import time
from collections.abc import Callable
from decimal import Decimal

from didread.engine.prices import Prices, Quote
from didread.engine.spending import Spending
from didread.providers.boundary import Found, Try, contained
from didread.providers.protocol import Provider, Receipt
from didread.store import payments
from didread.store.accounts import Answer, Hold
from didread.values.attempts import Attempt
from didread.values.budget import FREE, Budget
from didread.values.codes import Code, Status
from didread.values.deadline import Deadline
from didread.values.results import Failure

_FIRST_PAUSE = 0.4
_TIME_FOR_A_RETRY = 1.0
_TIME_TO_SETTLE = 10.0
_CROWDED_OUT = Failure(
    code=Code.TIMEOUT,
    note="No request was made: other calls held what was left of the budget.",
    retry_after=1,
)


class ProviderCall:
    def __init__(
        self,
        spending: Spending,
        provider: Provider,
        prices: Prices,
        target: str,
        deadline: Deadline,
    ) -> None:
        self._spending = spending
        self._provider = provider
        self._prices = prices
        self._target = target
        self._deadline = deadline
        self._hold = Hold("", FREE, 0)
        self._shared: dict[str, Budget] = {}
        self._under_lien = FREE
        self._log: list[Attempt] = []
        self.receipt = Receipt()  # of the latest attempt

    async def make(self, attempt: Try[Found]) -> Found | Failure:
        try:
            answer = await self._reserve_as_quoted()
            if answer is Answer.GRANTED:
                return await self._with_retries(attempt)
            refusal = Failure(code=Code.BUDGET) if answer is Answer.REFUSED else _CROWDED_OUT
            self._write_down(time.time(), refusal.code)
            return refusal
        finally:
            await asyncio.shield(self._settle(self._log))

    async def _with_retries(self, attempt: Try[Found]) -> Found | Failure:
        while True:
            receipt = self.receipt = Receipt(afford=self._afford, lien=self.receipt.lien)
            started, outcome = time.time(), "CANCELLED"
            try:
                result = await contained(attempt, receipt, self._deadline)
                outcome = result.code or ""
            finally:
                self._write_down(started, outcome)
            # A failure is often billed less, so a cheap one says nothing of the price.
            if receipt.cost > (self._provider.price if isinstance(result, Failure) else FREE):
                self._prices.note(self._spending.task_id, receipt.cost)
            would_pay_again = receipt.cost and not receipt.resume
            if not (isinstance(result, Failure) and receipt.retry) or would_pay_again:
                return result
            tries = len(self._log)
            asked = result.retry_after or _FIRST_PAUSE * 2 ** (tries - 1)
            pause = asked + random.uniform(0, min(asked / 2, _FIRST_PAUSE))
            if tries >= self._provider.attempts or pause > self._deadline.left - _TIME_FOR_A_RETRY:
                return result
            await asyncio.sleep(pause)
            attempt = receipt.resume or attempt

    async def _reserve_as_quoted(self) -> Answer:
        """Starts again if the price becomes known meanwhile."""
        task_id = self._spending.task_id
        quote = self._prices.quote(task_id)

        def is_outdated() -> bool:
            return self._prices.quote(task_id) != quote

        while True:
            answer = await self._reserve(quote, is_outdated)
            if not is_outdated():
                return answer
            await asyncio.shield(self._settle([]))
            quote = self._prices.quote(task_id)

    async def _reserve(
        self, quote: Quote, is_outdated: Callable[[], bool] = lambda: False
    ) -> Answer:
        seconds = self._deadline.left + _TIME_TO_SETTLE
        self._hold = Hold.new(quote.price, seconds, is_trial=quote.is_trial)
        self._shared = self._spending.accounts_for(self._hold)
        until = self._deadline.sooner(_TIME_FOR_A_RETRY)
        return await self._spending.reserve(self._shared, self._hold, until, is_outdated)

    async def _afford(self, total: Decimal) -> bool:
        if total <= self._under_lien + self._hold.price:
            return True
        # Calls that kept their room while they waited for more would wait for each other.
        await asyncio.shield(self._settle([]))
        return await self._reserve(Quote(total - self._under_lien)) is Answer.GRANTED

    async def _settle(self, log: list[Attempt]) -> None:
        usd, expires = self.receipt.lien or (FREE, 0.0)
        if usd > self._under_lien:
            lien = payments.Lien(self._hold.id, usd - self._under_lien, expires)
            self._under_lien = usd
            await self._spending.add_lien(self._shared, lien)
        await self._spending.settle(self._shared, self._hold, log)

    def _write_down(self, started: float, outcome: str) -> None:
        receipt = self.receipt
        paid_into_silence = bool(receipt.cost) and receipt.upstream_status is None
        is_a_call = receipt.delivered or paid_into_silence
        attempt = Attempt(
            at=started,
            provider=self._provider.name,
            target=self._target,
            code=outcome,
            upstream_status=receipt.upstream_status,
            request_id=receipt.request_id,
            seconds=time.time() - started,
            detail=receipt.detail,
            retryable=isinstance(outcome, Code) and outcome.status is Status.RETRY_LATER,
            counted=is_a_call and not any(earlier.counted for earlier in self._log),
            cost=receipt.cost,
        )
        self._log.append(attempt)
