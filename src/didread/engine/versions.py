"""A task keeps the version of a page that it began, whatever the cache does meanwhile."""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import lru_cache

from didread.engine.cache import Memo, hashed
from didread.engine.recent import Recent
from didread.engine.state import TaskState
from didread.store import Transaction, versions
from didread.text import urls
from didread.values.requests import ReadRequest, ViewRequest
from didread.values.results import Page

_PLAINLY = hashed(repr((None, None, None)))[:8]
_DAY = 86_400
_ORDINARY_CHARS = 200_000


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
    def age(self) -> float:
        return time.time() - self.made

    @property
    def size(self) -> int:
        return Memo(self.page, 0, 0).size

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

    def __init__(self, state: TaskState, rules: str, copies: Recent[Page], room: int) -> None:
        """`copies` are those of the store that this process has in memory."""
        self._state = state
        self._rules = rules
        self._copies = copies
        self._unwritten: Recent[Version] = Recent(room)  # by final URL
        self._finals: dict[str, str] = {}

    async def held(self, url: str) -> Version | None:
        state, final = self._state, self._finals.get(url, url)
        if not state.is_lasting:
            if url not in self._finals:
                return None
            if kept := self._unwritten.get(final):
                return kept
        if not (
            held := await state.database.run(versions.find, state.id, _address(self._rules, final))
        ):
            return None
        if not (page := self._copies.get(held.copy)):
            memo = Memo.loads(await state.database.run(versions.page, held.copy), url)
            if not (memo and isinstance(memo.result, Page)):
                await state.database.run(versions.discard, held.copy)
                return None
            page = memo.result
            self._copies.put(held.copy, page, memo.size)
        return Version(page, held.made, held.began, held.how, url)

    def write(self, tx: Transaction, version: Version) -> None:
        """Part of the transaction that records its first view."""
        if self._state.is_lasting:
            self._write(tx, version)

    def hold(self, version: Version) -> None:
        """Once that transaction is through."""
        page = version.page
        if self._state.is_lasting:
            self._copies.put(_copy_id(page), page, version.size)
            return
        self._finals[version.asked_for] = self._finals[page.url] = page.url
        for evicted in self._unwritten.put(page.url, version, version.size):
            self._state.database.run_blocking(self._write, evicted)

    def put_back(self, tx: Transaction, version: Version) -> None:
        """Its successor was never delivered."""
        self._write(tx, version)
        self._unwritten.drop(version.page.url)

    async def release(self, url: str) -> None:
        self._finals.pop(url, None)
        await self._state.database.run(versions.drop, self._state.id, _address(self._rules, url))

    def _write(self, tx: Transaction, version: Version) -> None:
        task, page = self._state.id, version.page
        final = _address(self._rules, page.url)
        held = versions.Held(_copy_id(page), version.made, version.began, version.how)
        versions.put(tx, task, final, held, lambda: Memo(page, 0, 0).dumps(version.asked_for))
        versions.lead(tx, task, {_address(self._rules, version.asked_for)} - {final}, final)


@lru_cache(maxsize=4096)
def _address(rules: str, url: str) -> str:
    return hashed(f"{rules} {urls.redact(urls.without_fragment(url))}")


def _copy_id(page: Page) -> str:
    facts = page.url, page.aliases, page.code, page.title, page.note, page.doubt, page.archived
    return hashed(f"{facts} {_digest(page.text)} {_digest(page.whole_text)}")


def _digest(text: str) -> str:
    return _remembered_digest(text) if len(text) <= _ORDINARY_CHARS else hashed(text)


_remembered_digest = lru_cache(maxsize=256)(hashed)
