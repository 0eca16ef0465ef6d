"""Leaving alone a site that asked for a pause, and a provider that keeps failing."""

from __future__ import annotations

import hashlib
import time

from didread.store import Database, MemoryDatabase, Transaction, pauses
from didread.store.pauses import Pause
from didread.text import urls
from didread.values.codes import Code, Status
from didread.values.results import Failed, Failure

_STRIKES = 5
_AFTER_STRIKES = 30.0
_LONGEST = 3600.0
_PAGES_THAT_SPEAK_FOR_A_SITE = 3


class Pauses:
    """A `lasting` task shares what it learns through the store; the others, in this process."""

    def __init__(self, store: Database) -> None:
        self._store = store
        self._near = MemoryDatabase()
        self._has_paused_a_site = False  # spares nearly every read a look

    async def vet(self, url: str, *, lasting: bool) -> None:
        """Raises `Failed` while this URL or its origin has asked to be left alone."""
        for database in [self._near] * self._has_paused_a_site + [self._store] * lasting:
            pause = await database.run(pauses.longest, urls.origin(url), _page(url))
            if (left := pause.until - time.time()) > 0:
                note = "The site asked for a pause, so no request was made."
                raise Failed(Code(pause.code), note, left)

    async def note_site(self, url: str, failure: Failure, *, lasting: bool) -> None:
        """The site at `url` asked every task to wait for the failure's `retry_after`."""
        pause = Pause(failure.code, time.time() + min(failure.retry_after or 0, _LONGEST))
        self._has_paused_a_site = True
        for database in [self._near] + [self._store] * lasting:
            await database.run(_note_site, url, pause)

    async def of_provider(self, provider_id: str, *, lasting: bool) -> Failure | None:
        """What to answer in place of a provider that is paused."""
        pause = await (self._store if lasting else self._near).run(pauses.get, provider_id)
        if (left := pause.until - time.time()) <= 0:
            return None
        code = Code(pause.code)
        return Failure(code=code, retry_after=left if code.status is Status.RETRY_LATER else None)

    async def note_provider(
        self, provider_id: str, outage: Failure | None, *, lasting: bool
    ) -> None:
        """After a pause, one more outage starts the next; anything else clears the record."""
        await (self._store if lasting else self._near).run(_note_provider, provider_id, outage)


def _note_site(tx: Transaction, url: str, pause: Pause) -> None:
    """A rate limit is the origin's. Anything else is one page's, until several pages agree."""
    origin = urls.origin(url)
    if pause.code != Code.HTTP_429:
        pauses.put(tx, _page(url), pause)
        agreeing = pauses.under_way(tx, _pages_of(origin))
        if len(agreeing) < _PAGES_THAT_SPEAK_FOR_A_SITE:
            return
        pause = agreeing[_PAGES_THAT_SPEAK_FOR_A_SITE - 1]
    if pause.until > pauses.get(tx, origin).until:
        pauses.put(tx, origin, pause)


def _page(url: str) -> str:
    return _pages_of(urls.origin(url)) + _digest(urls.identity(url))


def _pages_of(origin: str) -> str:
    return f"page {_digest(origin)} "


def _digest(text: str) -> str:
    """One tenant's URL is not for the table that all of them share."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def _note_provider(tx: Transaction, provider_id: str, outage: Failure | None) -> None:
    tx.lock(provider_id)
    _, until, strikes = pauses.get(tx, provider_id)
    if outage:
        # A wait that it names is all that it needs, however many calls met the same busy moment.
        strikes += not outage.retry_after
        wait = outage.retry_after or (_AFTER_STRIKES if strikes >= _STRIKES else 0)
        code = Code.PROVIDER_DOWN if outage.status is Status.RETRY_LATER else Code.PROVIDER_ERROR
        until = max(until, time.time() + min(wait, _LONGEST))
        pauses.put(tx, provider_id, Pause(code, until, strikes))
    elif strikes:
        pauses.put(tx, provider_id, Pause())
