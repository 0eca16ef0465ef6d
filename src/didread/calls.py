"""One call to one provider: reserved, tried a bounded number of times, settled and logged."""

from __future__ import annotations

import asyncio
import logging
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from didread.books import Books
from didread.codes import Code, Status
from didread.deadline import Deadline
from didread.errors import DidreadError
from didread.providers.protocol import Failed, Provider, Receipt
from didread.results import Failure, Result
from didread.store.accounts import Answer, Hold
from didread.store.attempts import Attempt

Found = TypeVar("Found", bound=Result)

_FIRST_PAUSE = 0.4
_TIME_FOR_A_RETRY = 1.0
_TIME_TO_SETTLE = 10.0

logger = logging.getLogger("didread")


async def make_call(
    books: Books,
    provider: Provider,
    target: str,
    deadline: Deadline,
    attempt: Callable[[Receipt], Awaitable[Found | Failure]],
) -> tuple[Found | Failure, Receipt]:
    """The call's outcome, and the receipt of its last attempt."""
    hold = Hold(secrets.token_hex(8), provider.price, deadline.left + _TIME_TO_SETTLE)
    payers = books.accounts_for(hold)
    log: list[Attempt] = []
    try:
        answer = await books.reserve(payers, hold, deadline.sooner(_TIME_FOR_A_RETRY))
        if answer is Answer.GRANTED:
            return await _with_retries(provider, target, deadline, attempt, log)
        refusal = Failure(code=Code.BUDGET if answer is Answer.REFUSED else Code.TIMEOUT)
        log.append(_logged(provider, target, time.time(), refusal.code, Receipt(), log))
        return refusal, Receipt()
    finally:
        await asyncio.shield(books.settle(payers, hold, log))


async def _with_retries(
    provider: Provider,
    target: str,
    deadline: Deadline,
    attempt: Callable[[Receipt], Awaitable[Found | Failure]],
    log: list[Attempt],
) -> tuple[Found | Failure, Receipt]:
    while True:
        receipt, started = Receipt(), time.time()
        outcome = "CANCELLED"
        try:
            result = await _contained(attempt, receipt, deadline)
            outcome = result.code or ""
        finally:
            log.append(_logged(provider, target, started, outcome, receipt, log))
        if not (isinstance(result, Failure) and receipt.retry and not receipt.cost):
            return result, receipt
        asked = result.retry_after or _FIRST_PAUSE * 2 ** (len(log) - 1)
        pause = asked + random.uniform(0, min(asked / 2, _FIRST_PAUSE))
        if len(log) >= provider.attempts or pause > deadline.left - _TIME_FOR_A_RETRY:
            return result, receipt
        await asyncio.sleep(pause)


async def _contained(
    attempt: Callable[[Receipt], Awaitable[Found | Failure]], receipt: Receipt, deadline: Deadline
) -> Found | Failure:
    """Whatever a provider does, overrunning and raising included, ends as a result."""
    try:
        async with deadline.enforced():
            return await attempt(receipt)
    except Failed as failed:
        return failed.failure
    except TimeoutError:
        return Failure(code=Code.TIMEOUT)
    except DidreadError:
        raise
    except Exception as error:
        logger.error("A provider raised %s; the task's log has more.", type(error).__name__)
        receipt.detail, receipt.retry = f"{type(error).__name__}: {error}", False
        return Failure(code=Code.INTERNAL_ERROR)


def _logged(
    provider: Provider,
    target: str,
    started: float,
    outcome: str,
    receipt: Receipt,
    earlier: list[Attempt],
) -> Attempt:
    return Attempt(
        at=started,
        provider=provider.name,
        target=target,
        code=outcome,
        upstream_status=receipt.upstream_status,
        request_id=receipt.request_id,
        seconds=time.time() - started,
        detail=receipt.detail,
        retryable=isinstance(outcome, Code) and outcome.status is Status.RETRY_LATER,
        counted=receipt.delivered and not any(attempt.counted for attempt in earlier),
        cost=receipt.cost,
    )
