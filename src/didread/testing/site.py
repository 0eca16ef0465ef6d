"""A web site that misbehaves on purpose. Every link on it stays on it."""

from __future__ import annotations

import time
from collections import Counter

from didread.testing.cases import CASES, OTHER_PAGES, Case
from didread.testing.pages import MISSING
from didread.testing.server import Exchange, Server, fixed


class BadWeb(Server):
    """Use it as `async with BadWeb() as site`. `hits` counts requests by case name."""

    def __init__(self, port: int = 0, hold: float = 60.0) -> None:
        super().__init__(self._route, port, hold)
        self.hits: Counter[str] = Counter()
        self._first_hit: dict[str, float] = {}

    def url(self, entry: Case) -> str:
        return self.origin + entry.path

    def forget(self) -> None:
        """Clear the counts, so that cases with a memory start again."""
        self.hits.clear()
        self._first_hit.clear()

    async def _route(self, x: Exchange) -> None:
        handler = OTHER_PAGES.get(x.path, fixed(MISSING, 404))
        for entry in CASES:
            if f"{x.path}/".startswith(f"{entry.path}/"):
                now = time.monotonic()
                self.hits[entry.name] += 1
                x.hit = self.hits[entry.name]
                x.age = now - self._first_hit.setdefault(entry.name, now)
                handler = entry.handler
        await handler(x)
