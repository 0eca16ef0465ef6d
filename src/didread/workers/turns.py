"""Whose job goes next: that of the tenant, and then the task, with the fewest running."""

from __future__ import annotations

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator
from typing import NamedTuple


class Owner(NamedTuple):
    tenant: str = ""
    task: str = ""


class Turns:
    """Up to `usual` jobs run at once.

    A task with none running may go `spare` past that, and a tenant with none as many again. So
    nobody waits for all of another's slow documents to run out of time.
    """

    def __init__(self, usual: int, spare: int) -> None:
        self._usual = usual
        self._spare = spare
        self._running: list[Owner] = []
        self._waiting: dict[Owner, deque[asyncio.Future[None]]] = {}

    @contextlib.asynccontextmanager
    async def of(self, owner: Owner) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            turn.cancel()
            if not turn.cancelled():
                self._running.remove(owner)
                self._admit()

    def _admit(self) -> None:
        while self._waiting and len(self._running) < self._usual + 2 * self._spare:
            owner, idle = self._next()
            if len(self._running) >= self._usual + idle * self._spare:
                return
            queue = self._waiting.pop(owner)
            if not (turn := queue.popleft()).cancelled():
                turn.set_result(None)
                self._running.append(owner)
            if queue:
                self._waiting[owner] = queue  # behind its equals

    def _next(self) -> tuple[Owner, int]:
        """With how many of its tenant and its task have nothing running."""
        tenants = Counter(owner.tenant for owner in self._running)
        tasks = Counter(self._running)
        owner = min(self._waiting, key=lambda o: (tenants.get(o.tenant, 0), tasks.get(o, 0)))
        return owner, (owner.tenant not in tenants) + (owner not in tasks)
