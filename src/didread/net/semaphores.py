"""Taking turns, for objects that may outlive the event loop on which they were first used."""

from __future__ import annotations

import asyncio
from weakref import WeakValueDictionary


class Semaphores:
    """By name. Each belongs to one loop, and lasts while someone holds or awaits it."""

    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def named(self, name: str, at_once: int = 1) -> asyncio.Semaphore:
        key = (asyncio.get_running_loop(), name)
        return self._in_use.get(key) or self._in_use.setdefault(key, asyncio.Semaphore(at_once))
