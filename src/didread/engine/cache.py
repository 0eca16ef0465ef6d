"""Results kept for a while: in this process, and in the store for other processes to use."""

from __future__ import annotations

import hashlib
import json
import time
from collections import OrderedDict
from dataclasses import dataclass, fields

from didread.store import Database, memos
from didread.text import urls
from didread.values.codes import Code
from didread.values.results import Failure, Page

_OVERHEAD = 1000  # so that a flood of empty results is bounded too


@dataclass(frozen=True, slots=True)
class Memo:
    result: Page | Failure
    made: float
    expires: float

    @classmethod
    def of(cls, result: Page | Failure, seconds: float, age: float = 0) -> Memo:
        made = time.time() - age
        return cls(result, made, made + seconds)

    @property
    def size(self) -> int:
        whole = self.result.whole_text if isinstance(self.result, Page) else ""
        return _OVERHEAD + len(self.result.text) + len(whole)

    def dumps(self) -> str:
        row = {field.name: getattr(self.result, field.name) for field in fields(self.result)}
        row["url"], row["requested_url"] = urls.redact(row["url"]), ""
        row["aliases"] = [urls.redact(alias) for alias in row["aliases"]]
        return json.dumps([self.made, self.expires, row], ensure_ascii=False)

    @classmethod
    def loads(cls, value: str) -> Memo:
        made, expires, row = json.loads(value)
        row["code"], row["aliases"] = row["code"] and Code(row["code"]), tuple(row["aliases"])
        row["bookmarks"] = tuple(map(tuple, row.get("bookmarks", ())))
        kind: type[Page | Failure] = Page if "whole_text" in row else Failure
        known = {field.name: row[field.name] for field in fields(kind) if field.name in row}
        return cls(kind(**known), made, expires)


class Cache:
    def __init__(self, store: Database, room: int) -> None:
        self._store = store
        self._room = room
        self._used = 0
        self._near: OrderedDict[str, Memo] = OrderedDict()

    async def get(self, *keys: str, lasting: bool) -> list[Memo]:
        """What is kept under any of these keys. The store sends only what this process lacks."""
        if lasting:  # asked in any case, since another process may have refreshed the page
            key_of = {_stored(key): key for key in keys}
            known = {s: self._near[k].expires if k in self._near else 0 for s, k in key_of.items()}
            for stored, value in await self._store.run(memos.changed, known):
                theirs, ours = Memo.loads(value), self._fresh(key_of[stored])
                if not ours or ours.made < theirs.made:
                    self._keep(key_of[stored], theirs)
        return [memo for key in keys if (memo := self._fresh(key))]

    async def put(self, memo: Memo, *keys: str, lasting: bool) -> None:
        for key in keys:
            self._keep(key, memo)
        if lasting:
            value = memo.dumps()
            for key in keys:
                await self._store.run(memos.put, _stored(key), value, memo.expires, self._room)

    def _fresh(self, key: str) -> Memo | None:
        if (memo := self._near.get(key)) and memo.expires > time.time():
            self._near.move_to_end(key)
            return memo
        return None

    def _keep(self, key: str, memo: Memo) -> None:
        if old := self._near.pop(key, None):
            self._used -= old.size
        self._near[key] = memo
        self._used += memo.size
        while self._used > self._room and len(self._near) > 1:
            self._used -= self._near.popitem(last=False)[1].size


def _stored(key: str) -> str:
    """Keys hold whole URLs, with any password or token, so the store gets only their hash."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
