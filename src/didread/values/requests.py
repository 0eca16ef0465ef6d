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
    whole: bool = False

    def __post_init__(self) -> None:
        for name, number, least in (("offset", self.offset, 0), ("max_chars", self.max_chars, 1)):
            if type(number) is not int or number < least:
                raise UsageError(f"{name} must be a whole number, {least} or more.")
        for name, text in (("find", self.find), ("query", self.query)):
            if text is not None and not (isinstance(text, str) and len(text) <= _LONGEST_NEEDLE):
                raise UsageError(f"{name} must be text of at most {_LONGEST_NEEDLE} characters.")
        if bool(self.find) + bool(self.query) + bool(self.outline) > 1:
            raise UsageError("Give only one of find, query and outline.")

    @property
    def is_window(self) -> bool:
        return not (self.find or self.query or self.outline)


class CheckKeywords(TypedDict, total=False):
    """The options of `check` that a task passes on."""

    require_citations: bool
    strict: bool
    levels: Mapping[Any, str] | None
    judge: Callable[[Any], Any] | None
    reply: object
