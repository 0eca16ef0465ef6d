"""A task keeps the version of a page that it began, whatever the cache does meanwhile."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from didread.engine.cache import Memo, hashed
from didread.engine.recent import Recent
from didread.engine.state import TaskState
from didread.store import Transaction, versions
from didread.text import urls
from didread.values.requests import ReadRequest, ViewRequest
from didread.values.results import Page

_PLAINLY = hashed(repr((None, None, None)))[:8]
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Version:
    page: Page
    made: float  # when it was fetched
    began: float  # when the task got it
    how: str  # stands for the browser options that it was fetched with
    asked_for: str

    @classmethod
    def of(cls, page: Page, request: ReadRequest) -> Version:
        now = time.time()
        return cls(page, now - (page.age or 0), now, _how(request), request.url)

    @property
    def aged(self) -> Page:
        return replace(self.page, age=time.time() - self.made)

    @property
    def stamp(self) -> str:
        return f"{self.how} {self.began!r} {hashed(self.page.url)[:8]}"

    @property
    def memo(self) -> Memo:
        return Memo(self.page, self.made, self.began)

    def serves(self, request: ReadRequest, asked: ViewRequest, cache_seconds: float) -> bool:
        """An offset means nothing in another version. Other views may start over in time."""
        if request.refresh or _how(request) not in (self.how, _PLAINLY):
            return False
        lasts = max(_DAY, cache_seconds) if asked.goes_on else cache_seconds
        return asked.offset > 0 or time.time() - self.began < lasts


def _how(request: ReadRequest) -> str:
    how = request.render, request.wait_until, request.selector
    return _PLAINLY if how == (None, None, None) else hashed(repr(how))[:8]


class Versions:
    """A stored task's are in the store. Another's are objects, until they take too much room."""

    def __init__(self, state: TaskState, rules: str, near: Recent[Version]) -> None:
        self._state = state
        self._rules = rules
        self._near = near
        self._stamps: dict[str, str] = {}  # by address, of those that were never written
        self._finals: dict[str, str] = {}

    async def held(self, url: str) -> Version | None:
        state, final = self._state, self._finals.get(url, url)
        if not state.is_lasting:
            if url not in self._finals:
                return None
            if kept := self._near.get(self._stamps[final]):
                return kept
        address = self._address(final)
        found = await state.database.run(versions.find, state.id, address, self._near)
        if found and not found[1] and not self._near.get(found[0]):  # it has just been evicted
            found = await state.database.run(versions.find, state.id, address, ())
        if not found:
            return None
        stamp, value = found
        if not value:
            return self._near.get(stamp)
        if not ((memo := Memo.loads(value, url)) and isinstance(memo.result, Page)):
            return None
        version = Version(memo.result, memo.made, memo.expires, stamp.split()[0], url)
        if state.is_lasting:
            self._near.put(stamp, version, memo.size)
        return version

    def write(self, tx: Transaction, version: Version) -> None:
        """Part of the transaction that records its first view."""
        if self._state.is_lasting:
            self._write(tx, version)

    def hold(self, version: Version) -> None:
        """Once that transaction is through."""
        evicted = self._near.put(version.stamp, version, version.memo.size)
        if not self._state.is_lasting:
            final = version.page.url
            self._finals[version.asked_for] = self._finals[final] = final
            self._stamps[final] = version.stamp
            for old in evicted:
                if self._stamps[old.page.url] == old.stamp:
                    self._state.database.run_blocking(self._write, old)

    def put_back(self, tx: Transaction, version: Version) -> None:
        """Its successor was never delivered."""
        self._write(tx, version)
        if not self._state.is_lasting:
            self._stamps[version.page.url] = version.stamp

    async def release(self, url: str) -> None:
        self._finals.pop(url, None)
        await self._state.database.run(versions.drop, self._state.id, self._address(url))

    def _write(self, tx: Transaction, version: Version) -> None:
        task, final = self._state.id, self._address(version.page.url)
        versions.put(tx, task, final, version.stamp, version.memo.dumps(version.asked_for))
        versions.lead(tx, task, {self._address(version.asked_for)} - {final}, final)

    def _address(self, url: str) -> str:
        return hashed(f"{self._rules} {urls.redact(urls.without_fragment(url))}")
