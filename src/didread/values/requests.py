"""What a call asks for: a page, a view of it, or a search."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from didread.errors import UsageError
from didread.values.deadline import Deadline

_LONGEST_NEEDLE = 500


@dataclass(frozen=True, kw_only=True)
class ReadRequest:
    url: str
    deadline: Deadline
    task_id: str  # cookies are never shared between tasks
    tenant: str = ""  # nor are cached pages between tenants
    lasting: bool = False  # the task is in the store, and shares what it learns through it
    refresh: bool = False  # a provider's own cache will not do
    render: bool | None = None  # True asks for a browser outright, and False forbids one
    wait_until: str | None = None
    selector: str | None = None
    may_need_js: bool = False  # an earlier reader got thin text from a page with scripts
    capped: bool = False  # the user, and not a default, capped this task's money


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    query: str
    max_results: int
    deadline: Deadline
    site: str | None = None  # a URL: search only the pages at or under it
    task_id: str = ""
    tenant: str = ""
    lasting: bool = False
    capped: bool = False


@dataclass(frozen=True, kw_only=True)
class ViewRequest:
    max_chars: int
    offset: int = 0
    find: str | None = None
    query: str | None = None
    outline: bool = False
    links: bool = False
    whole: bool = False
    fragment: str = ""  # of the URL: where a window opens
    topic: str = ""  # as `query`, but a page that is short or lacks the words is shown as usual

    def __post_init__(self) -> None:
        for name, number, least in (("offset", self.offset, 0), ("max_chars", self.max_chars, 1)):
            if type(number) is not int or number < least:
                raise UsageError(f"{name} must be a whole number, {least} or more.")
        for name, text in (("find", self.find), ("query", self.query)):
            if text is not None and not (isinstance(text, str) and len(text) <= _LONGEST_NEEDLE):
                raise UsageError(f"{name} must be text of at most {_LONGEST_NEEDLE} characters.")
        if bool(self.find or self.links) + bool(self.query) + bool(self.outline) > 1:
            raise UsageError("Give only one of find, query, outline and links, or links with find.")

    @property
    def is_window(self) -> bool:
        return not (self.find or self.query or self.outline or self.links)

    @property
    def goes_on(self) -> bool:
        """Whether it looks further into a page, and does not start it over."""
        return bool(self.offset or self.fragment or self.whole) or not self.is_window

    def __str__(self) -> str:
        """For the log. The first window needs no words."""
        texts = {"find": self.find, "query": self.query or self.topic}
        said = [f'{name}="{text}"' for name, text in texts.items() if text]
        said += [name for name in ("outline", "links", "whole") if getattr(self, name)]
        said += [f"offset={self.offset}"] * bool(self.offset)
        return " ".join([*said, *[f"#{self.fragment}"] * bool(self.fragment)])


@dataclass(frozen=True, slots=True)
class ReplyLimit:
    """The most that a host passes on to its model, our own words included."""

    chars: int  # as JavaScript counts them, in UTF-16
    utf8_bytes: int

    def used_by(self, text: str) -> float:
        """The share of the limit that a text takes."""
        units = len(text.encode("utf-16-le", "replace")) // 2
        return max(units / self.chars, len(text.encode(errors="replace")) / self.utf8_bytes)


class CheckKeywords(TypedDict, total=False):
    """The options of `check` that a task passes on."""

    require_citations: bool
    strict: bool
    levels: Mapping[Any, str] | None
    judge: Callable[[Any], Any] | None
    reply: object
