"""What to reserve for a call whose price is only an estimate, from what recent replies cost.

Until a price is known, calls are trials, which a cap lets through a few at a time. One dear reply
may be the page's doing, so it binds only the task that met it. Two bind every task.
"""

from __future__ import annotations

import time
from collections import deque
from decimal import Decimal
from typing import NamedTuple

from didread.providers.protocol import Provider

_REPLIES = 5
_SECONDS = 600.0  # so that a price which no task can afford is tried again


class Quote(NamedTuple):
    price: Decimal
    is_trial: bool = False


class _Bill(NamedTuple):
    cost: Decimal
    task_id: str
    at: float


class Prices:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._bills: deque[_Bill] = deque(maxlen=_REPLIES)

    def quote(self, task_id: str) -> Quote:
        listed = self._provider.price
        if not self._provider.price_is_estimate:
            return Quote(listed)
        bills = sorted(bill for bill in self._bills if bill.at > time.time() - _SECONDS)
        if not bills:
            return Quote(listed, is_trial=listed > 0)
        *others, dearest = bills
        binding = bills if dearest.task_id == task_id else others
        price = max([listed, *(bill.cost for bill in binding)])
        return Quote(price, is_trial=0 < price < dearest.cost)

    def note(self, task_id: str, cost: Decimal) -> None:
        self._bills.append(_Bill(cost, task_id, time.time()))
