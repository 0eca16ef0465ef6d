"""The values that were used last, within a bound on their total size."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    def __init__(self, room: int) -> None:
        self._room = room
        self._used = 0
        self._kept: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()

    def __contains__(self, key: object) -> bool:
        return key in self._kept

    def get(self, key: Hashable) -> Value | None:
        if not (kept := self._kept.get(key)):
            return None
        self._kept.move_to_end(key)
        return kept[0]

    def put(self, key: Hashable, value: Value, size: int) -> list[Value]:
        """Returns the values that had to make room. The newest always stays."""
        self.drop(key)
        self._kept[key] = value, size
        self._used += size
        evicted = []
        while self._used > self._room and len(self._kept) > 1:
            old, its_size = self._kept.popitem(last=False)[1]
            self._used -= its_size
            evicted.append(old)
        return evicted

    def drop(self, key: Hashable) -> None:
        if old := self._kept.pop(key, None):
            self._used -= old[1]
