"""The record of what a model was shown, and its JSON Lines form."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

from didread.errors import UsageError
from didread.text import untrusted_json
from didread.text.files import read_text
from didread.text.words import one_line
from didread.values.codes import Code
from didread.values.results import LONGEST_SHOWN_TITLE, Failure, Hits, Page, Result

_ENDS_ELSEWHERE = (Code.LOGIN_WALL, Code.CONSENT_WALL, Code.REDIRECTED_AWAY, Code.SOFT_404)


class Grade(StrEnum):
    """How much of a page the model was shown, best first."""

    FULL = "full"
    PARTIAL = "partial"
    DIGEST = "digest"
    OPAQUE = "opaque"
    SNIPPET = "snippet"
    UNKNOWN = "unknown"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """One thing that a model was shown: a view of a page, a search hit, or a failure."""

    grade: Grade
    url: str = ""  # empty for a search that failed or was not kept
    query: str = ""
    code: str = ""
    title: str = ""
    text: str = ""  # exactly what the model was shown
    unseen: str = ""  # the rest of the page, if known
    length: int = field(default=0, compare=False)  # of the whole page, beside `unseen`
    aliases: tuple[str, ...] = ()
    turn: int | None = None
    sought: str = ""  # words that the whole page was searched for in vain
    left_out: int = 0  # characters of the page's prose that no view of this text could show
    archived: str = ""  # the day of the copy, if it came from a web archive
    # Equal for views of one text of the page; a new one starts unread.
    version: str = field(default="", compare=False)

    @classmethod
    def from_json(cls, row: Mapping[str, Any]) -> Entry:
        """Fields that are null or unknown are passed over, so other writers may add their own."""
        known = {name: row[name] for name in _FIELDS if row.get(name) is not None}
        grade = str(known.pop("grade", "")).strip().lower()
        if grade not in list(Grade):
            raise UsageError(f"its grade must be one of {', '.join(Grade)}")
        if type(known.get("code")) is int:
            known["code"] = f"HTTP_{known['code']}"
        aliases, turn = known.pop("aliases", []), known.pop("turn", None)
        if not isinstance(aliases, list | tuple) or not all(isinstance(a, str) for a in aliases):
            raise UsageError("its aliases must be a list of URLs")
        if turn is not None and type(turn) is not int:
            raise UsageError("its turn must be a whole number")
        counts = {name: known.pop(name, 0) for name in ("left_out", "length")}
        for name, number in counts.items():
            if type(number) is not int:
                raise UsageError(f"its {name} must be a whole number")
        for name, value in known.items():
            if not isinstance(value, str):
                raise UsageError(f"its {name} must be a string")
        if not (known.get("url") or "query" in known):
            raise UsageError("it needs a url, or a query if it is a search")
        return cls(grade=Grade(grade), aliases=tuple(aliases), turn=turn, **counts, **known)

    def to_json(self) -> dict[str, Any]:
        row = {"url": self.url} if self.url else {"query": self.query}
        return row | {
            n: value for n in _FIELDS if (value := getattr(self, n)) or (n, value) == ("turn", 0)
        }


_FIELDS = [each.name for each in fields(Entry)]


def entries_for(result: Result) -> list[Entry]:
    """What goes on record when a model is shown this result as it stands."""
    code = result.code or ""
    match result:
        case Failure(query=str(query)):
            return [Entry(grade=Grade.FAILED, query=query, code=code)]
        case Failure():
            url = result.requested_url or result.url
            # A login or home page is not the page asked for: reading it must clear nothing.
            hops = () if code in _ENDS_ELSEWHERE else result.aliases
            aliases = tuple(hop for hop in hops if hop != url)
            return [Entry(grade=Grade.FAILED, url=url, code=code, aliases=aliases)]
        case Hits():
            snippets = [
                Entry(
                    grade=Grade.SNIPPET,
                    url=hit.url,
                    query=result.query,
                    title=hit.title,
                    text=hit.for_model(),
                )
                for hit in result.hits
            ]
            # A search that found nothing still shows that the web was used.
            return snippets or [Entry(grade=Grade.SNIPPET, query=result.query)]
        case Page():
            return [page_entry(result, result.requested_url, result.text, result.code)]
    raise TypeError(f"Cannot record a {type(result).__name__}.")


def page_entry(
    page: Page,
    requested_url: str,
    shown: str,
    lack: Code | None,
    *,
    sought: str = "",
    version: str = "",
    is_whole: bool = False,
) -> Entry:
    """`lack` says why the model has not seen the whole page, if it has not."""
    led_here = dict.fromkeys((requested_url, *page.aliases))
    return Entry(
        grade=Grade.PARTIAL if lack else Grade.FULL,
        url=page.url,
        code=lack or "",
        title=one_line(page.title, LONGEST_SHOWN_TITLE),
        text=shown,
        sought=sought,
        version=version,
        left_out=0 if is_whole else page.left_out,
        archived=page.archived or "",
        aliases=tuple(url for url in led_here if url and url != page.url),
    )


class Ledger:
    """An append-only list of entries."""

    def __init__(self, entries: Iterable[Entry | Mapping[str, Any]] = ()) -> None:
        self._entries: list[Entry] = []
        for entry in entries:
            self.record(entry)

    def record(self, shown: Result | Entry | Mapping[str, Any] | None = None, **row: Any) -> None:
        """Add a result that the model was shown, an entry, or an entry's fields by name."""
        if isinstance(shown, Result):
            self._entries += (entry for part in shown.parts for entry in entries_for(part))
        elif isinstance(shown, Entry):
            self._entries.append(shown)
        else:
            try:
                self._entries.append(Entry.from_json({**(shown or {}), **row}))
            except UsageError as error:
                raise UsageError(f"That is not a ledger entry: {error}.") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Ledger:
        ledger = cls()
        # Not splitlines(): JSON strings may hold U+2028 and other separators unescaped.
        for number, line in enumerate(read_text(path, "ledger").split("\n"), 1):
            if not line.strip():
                continue
            try:
                ledger.record(Entry.from_json(_json_object(line)))
            except UsageError as error:
                raise UsageError(f"Cannot use line {number} of {path}: {error}.") from None
        return ledger

    def dumps(self) -> str:
        return "".join(json.dumps(entry.to_json()) + "\n" for entry in self)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.dumps(), encoding="utf-8")

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<Ledger of {len(self)} entries>"


def _json_object(line: str) -> dict[str, Any]:
    try:
        row = untrusted_json.loads(
            line.lstrip("\ufeff")
        )  # files joined end to end keep their marks
    except ValueError:
        row = None
    if not isinstance(row, dict):
        raise UsageError("a ledger has one whole JSON object on each line")
    return row
