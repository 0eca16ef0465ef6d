"""Leaving a provider alone for a while after it has failed several times running."""

from __future__ import annotations

import hashlib
import json
import time

from didread.codes import Code, Status
from didread.providers.protocol import Provider
from didread.results import Failure
from didread.store import Database, MemoryDatabase, Transaction, memos

_STRIKES = 5
_REST = 30.0
_LONGEST_REST = 3600.0
_MEMORY = 600.0  # seconds after which earlier failures are forgotten
_ROOM = 10**12  # the cache bounds the table that these share with it


class Rests:
    """Named tasks share what they learn through the store, and the others within this process."""

    def __init__(self) -> None:
        self._near = MemoryDatabase()

    async def under_way(self, store: Database | None, provider: Provider) -> Failure | None:
        """What to answer in place of a provider that is resting."""
        _, until, code = await (store or self._near).run(_state, _key(provider))
        if (left := until - time.time()) <= 0:
            return None
        passing = Code(code).status is Status.RETRY_LATER
        return Failure(code=Code(code), retry_after=left if passing else None)

    async def note(
        self, store: Database | None, provider: Provider, outage: Failure | None
    ) -> None:
        """After a rest, one more outage starts the next; anything else clears the record."""
        await (store or self._near).run(_note, _key(provider), outage)


def _key(provider: Provider) -> str:
    where = hashlib.sha256(getattr(provider, "address", "").encode()).hexdigest()[:16]
    return f"resting {type(provider).__name__} {provider.name} {where}"


def _state(tx: Transaction, key: str) -> tuple[int, float, str]:
    rows = memos.get(tx, key)
    strikes, until, code = json.loads(rows[0][1]) if rows else (0, 0.0, "")
    return strikes, until, code


def _note(tx: Transaction, key: str, outage: Failure | None) -> None:
    tx.lock(key)
    strikes, _, _ = _state(tx, key)
    now = time.time()
    if outage:
        rest = max(outage.retry_after or 0, _REST if strikes + 1 >= _STRIKES else 0)
        until = now + min(rest, _LONGEST_REST)
        code = Code.PROVIDER_DOWN if outage.status is Status.RETRY_LATER else Code.PROVIDER_ERROR
        memos.put(tx, key, json.dumps([strikes + 1, until, code]), until + _MEMORY, _ROOM)
    elif strikes:
        memos.put(tx, key, "", now, _ROOM)
