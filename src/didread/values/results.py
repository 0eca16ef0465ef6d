"""What a call returns, and the exact words in which a model gets it."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from didread.text.words import count, one_line
from didread.values.codes import Code, Status

NOT_READ = "You have not read it."
# Transcripts are read back by these notes.
NOWHERE = "The words to find are nowhere in the page's text."
NOTHING_ON_THE_QUERY = "The page has nothing on that query: none of its words is there."
NOTHING_ON = "The page has nothing on: "
CHANGED = "The page has changed since this task last saw it, so earlier offsets do not hold."
# A site chooses a page's address and title, and these stand outside the fence.
LONGEST_SHOWN_URL = 300
LONGEST_SHOWN_TITLE = 120
_LONGEST_REMARK = 900

_NEXT_STEP = {
    Status.RETRY_LATER: "Move on to a different source, or say that this {thing} went unchecked.",
    Status.SKIP: "Try a different source, or say that this {thing} went unchecked.",
    Status.STOP: "Stop using the web: answer with what you have, and say what went unchecked.",
}
# What it means when a page falls short in this way and there is no text at all.
_WITH_NO_TEXT = {
    Code.CUT: Code.UNREACHABLE,
    Code.DEADLINE: Code.TIMEOUT,
    Code.TOO_LARGE: Code.OVER_LIMIT,
    Code.PAYWALL: Code.LOGIN_WALL,
}
_NOT_IN_JSON = {"in_json": False}


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a call ended. Branch on `status` or `code`, and give a model `for_model()`."""

    url: str = ""  # the final URL, which is the one to cite
    requested_url: str = ""
    code: Code | None = None
    title: str = ""
    text: str = ""
    doubt: str | None = None  # why this may not be the page that was asked for
    next_offset: int | None = None
    note: str = ""  # our own words on this result; never a site's or a provider's
    budget_left: str = ""
    aliases: tuple[str, ...] = ()  # the URLs that led here

    def __post_init__(self) -> None:
        if self.code is not None and type(self.code) is not Code:
            object.__setattr__(self, "code", Code(self.code))

    @property
    def status(self) -> Status:
        return self.code.status if self.code else Status.OK

    @property
    def is_error(self) -> bool:
        return self.status not in (Status.OK, Status.PARTIAL)

    def for_model(self) -> str:
        raise NotImplementedError

    @property
    def parts(self) -> tuple[Result, ...]:
        """The pages, hits and failures that `for_model` shows."""
        return (self,)

    def to_json(self) -> dict[str, Any]:
        public = {f.name: getattr(self, f.name) for f in fields(self) if not f.metadata}
        return {
            "status": self.status,
            **public,
            "is_error": self.is_error,
            "for_model": self.for_model(),
        }

    def _facts(self, *facts: str) -> str:
        left = self.budget_left and f"budget left: {self.budget_left}"
        return " | ".join(filter(None, (*facts, left)))


@dataclass(frozen=True, kw_only=True)
class Page(Result):
    """Text from a page: all of it from `parse`, one view of it from `Task.read`."""

    author: str | None = None
    date: str | None = None
    language: str | None = None
    span: tuple[int, int] | None = None  # the range of a window
    total_chars: int | None = None  # set on a view
    age: float | None = None  # seconds since the fetch, if this came from the cache
    archived: str | None = None  # the day of the copy, if this came from a web archive
    # All visible text, menus and comments too; empty when `text` is all that there is.
    whole_text: str = field(default="", repr=False, metadata=_NOT_IN_JSON)
    # Where in `text` each fragment of the URL leads: an element's id, or "page=7" in a PDF.
    anchors: Mapping[str, int] = field(
        default_factory=dict, repr=False, hash=False, metadata=_NOT_IN_JSON
    )
    # A document's own outline, as depth, title and offset in `text`. If empty, its headings serve.
    bookmarks: tuple[tuple[int, str, int], ...] = field(
        default=(), repr=False, metadata=_NOT_IN_JSON
    )
    # Characters of prose that the page has and `text` lacks, if so many that `note` says so.
    left_out: int = field(default=0, metadata=_NOT_IN_JSON)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_error:
            raise ValueError(f"{self.code} says that nothing was read: return a Failure.")

    def for_model(self) -> str:
        total = len(self.text) if self.total_chars is None else self.total_chars
        span = (0, total) if self.total_chars is None else self.span
        facts = self._facts(
            f"PAGE {self._shown_url}",
            self.title and quoted(one_line(self.title, LONGEST_SHOWN_TITLE)),
            f"characters {span[0]}-{span[1]} of {total}"
            if span
            else f"excerpts of {total} characters",
            f"cached {_duration(self.age)} ago" if self.age is not None else "",
            f"archived copy of {one_line(self.archived, 10)}" if self.archived else "",
        )
        remarks = [
            f"{self.code}: {self.code.meaning.sentence}" if self.code else "",
            one_line(self.note, _LONGEST_REMARK),
            f"Read on with offset={self.next_offset}." if self.next_offset is not None else "",
            f"Doubt: {one_line(self.doubt)}" if self.doubt else "",
        ]
        return "\n".join(filter(None, (facts, " ".join(filter(None, remarks)), fenced(self.text))))

    @property
    def _shown_url(self) -> str:
        """The address that was asked for leads here too, so it may stand in for a long one."""
        is_long = len(self.url) > LONGEST_SHOWN_URL
        return _brief_url(
            min(self.url, self.requested_url or self.url, key=len) if is_long else self.url
        )


@dataclass(frozen=True, kw_only=True)
class Failure(Result):
    """Nothing was read. `text` is empty."""

    code: Code = field()
    retry_after: float | None = None
    query: str | None = None  # set when it is a search that failed

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", Code(self.code))
        if not self.is_error:
            object.__setattr__(self, "code", _WITH_NO_TEXT.get(self.code, Code.EMPTY_PAGE))

    def for_model(self) -> str:
        if self.query is not None:
            subject, thing = f"The search for {quoted(self.query)}", "search"
        else:
            subject, thing = _brief_url(self.requested_url or self.url) or "That", "page"
        sentences = [
            f"{self.code}: {subject} {self.code.meaning.sentence}",
            NOT_READ,
            one_line(self.note, _LONGEST_REMARK),
            f"It may work in {_duration(math.ceil(self.retry_after))}." if self.retry_after else "",
            _NEXT_STEP[self.status].format(thing=thing),
        ]
        return " ".join(filter(None, sentences))


class Failed(Exception):
    """Ends an attempt, just as returning its failure does. `note` must be fit for the model."""

    def __init__(self, code: Code, note: str = "", retry_after: float | None = None) -> None:
        super().__init__(code)
        self.failure = Failure(code=code, note=note, retry_after=retry_after)


@dataclass(frozen=True, kw_only=True)
class Hit:
    """One result of a search."""

    url: str
    title: str = ""
    snippet: str = ""
    published: str | None = None
    retrieved: str | None = None

    def for_model(self) -> str:
        dates = {"published": self.published, "retrieved": self.retrieved}
        facts = [self.url, *(f"{name} {date}" for name, date in dates.items() if date)]
        return "\n".join(filter(None, (self.title, " | ".join(facts), self.snippet)))


@dataclass(frozen=True, kw_only=True)
class Hits(Result):
    """A search that worked. With no hits, the backend really found none."""

    query: str
    hits: tuple[Hit, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_error:
            raise ValueError(f"{self.code} says that the search failed: return a Failure.")

    def for_model(self) -> str:
        facts = self._facts(f"SEARCH {quoted(self.query)}", count(len(self.hits), "result"))
        note = one_line(self.note, _LONGEST_REMARK)
        if not self.hits:
            return f"{facts}\nThe search worked and found nothing. {note}".rstrip()
        warning = "These are snippets, not pages: read a page before you rely on it."
        return f"{facts}\n{' '.join(filter(None, (warning, note)))}\n{fenced(self.text)}"

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"hits": [asdict(hit) for hit in self.hits]}


def quoted(text: str) -> str:
    return json.dumps(one_line(text), ensure_ascii=False)


def fenced(text: str) -> str:
    """Mark text as someone else's. It cannot close the fence, which bears the text's own hash."""
    tag = f"untrusted-web-text-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def _brief_url(url: str) -> str:
    return one_line(url[: 4 * LONGEST_SHOWN_URL], 2 * LONGEST_SHOWN_URL)


def _duration(seconds: float) -> str:
    if seconds >= 172_800:
        return f"{seconds / 86_400:.0f} days"
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"
