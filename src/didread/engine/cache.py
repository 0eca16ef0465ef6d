"""Results kept for a while: in this process, and in the store for other processes to use."""

from __future__ import annotations

import hashlib
import json
import time
from dataclasses import dataclass, fields

from didread.engine.recent import Recent
from didread.store import Database, memos
from didread.text import urls
from didread.text.echoes import Echoes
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

    def dumps(self, asked_for: str) -> str:
        """With no secret of its URLs. Whoever asks for the same URL can put those back."""
        result = self.result
        row = {field.name: getattr(result, field.name) for field in fields(result)}
        row["url"], row["requested_url"] = urls.redact(result.url), ""
        row["aliases"] = [urls.redact(alias) for alias in result.aliases]
        echoes = Echoes(asked_for, result.url, *result.aliases)
        for name in row.keys() & {"text", "whole_text", "title", "note"}:
            row[name] = echoes.masked(row[name])
        if isinstance(result, Page):
            row["anchors"] = dict(result.anchors)
        return json.dumps([self.made, self.expires, row], ensure_ascii=False)

    @classmethod
    def loads(cls, value: str, asked_for: str) -> Memo | None:
        """None if it is damaged: the page can be fetched again."""
        try:
            made, expires, row = json.loads(value)
            row["code"], row["aliases"] = row["code"] and Code(row["code"]), tuple(row["aliases"])
            row["bookmarks"] = tuple(map(tuple, row.get("bookmarks", ())))
            echoes = Echoes(asked_for)
            for name in row.keys() & {"text", "whole_text", "title", "note"}:
                row[name] = echoes.unmasked(row[name])
            if urls.redact(asked_for) == row["url"]:
                row["url"] = urls.without_password(asked_for)
            kind: type[Page | Failure] = Page if "whole_text" in row else Failure
            known = {field.name: row[field.name] for field in fields(kind) if field.name in row}
            return cls(kind(**known), float(made), float(expires))
        except (ValueError, TypeError, LookupError, AttributeError):
            return None


class Cache:
    def __init__(self, store: Database, room: int) -> None:
        self._store = store
        self._room = room
        self._near: Recent[Memo] = Recent(room)

    async def get(self, url: str, *keys: str, lasting: bool) -> list[Memo]:
        """What is kept under any of a URL's keys. The store sends only what this process lacks."""
        if lasting:  # asked in any case, since another process may have refreshed the page
            key_of = {hashed(key): key for key in keys}
            known = {s: m.expires if (m := self._near.get(k)) else 0 for s, k in key_of.items()}
            for stored, value in await self._store.run(memos.changed, known):
                if (key := key_of.get(stored)) and (theirs := Memo.loads(value, url)):
                    ours = self._fresh(key)
                    if not ours or ours.made < theirs.made:
                        self._near.put(key, theirs, theirs.size)
        return [memo for key in keys if (memo := self._fresh(key))]

    async def put(self, url: str, memo: Memo, *keys: str, lasting: bool) -> None:
        for key in keys:
            self._near.put(key, memo, memo.size)
        if lasting:
            value = memo.dumps(url)
            for key in keys:
                await self._store.run(memos.put, hashed(key), value, memo.expires, self._room)

    def _fresh(self, key: str) -> Memo | None:
        memo = self._near.get(key)
        return memo if memo and memo.expires > time.time() else None


def hashed(key: str) -> str:
    """Keys hold whole URLs, with any password or token, so the store gets only their hash."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
