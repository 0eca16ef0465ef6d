"""What a reader or a searcher must do. It tries once: retries, budgets and records are not its."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from didread.budget import FREE
from didread.codes import Code
from didread.deadline import Deadline
from didread.net.guard import Guard
from didread.net.http import HttpClient
from didread.net.robots import Robots
from didread.results import Failure, Hits, Page
from didread.settings import Settings
from didread.store import Database
from didread.workers.pools import Parsers


@dataclass(frozen=True, kw_only=True)
class ReadRequest:
    url: str
    deadline: Deadline
    task_id: str  # cookies are never shared between tasks
    # Raises `Refused` while a URL's origin has asked to be left alone.
    vet_cooldown: Callable[[str], Awaitable[None]]
    refresh: bool = False  # a provider's own cache will not do
    render: bool | None = None  # True asks for a browser outright, and False forbids one
    wait_until: str | None = None
    selector: str | None = None
    capped: bool = False  # the user, and not a default, capped this task's money


@dataclass(frozen=True, kw_only=True)
class SearchRequest:
    query: str
    max_results: int
    deadline: Deadline
    capped: bool = False


class Failed(Exception):
    """Raising it ends an attempt, just as returning its failure does."""

    def __init__(self, code: Code, note: str = "", retry_after: float | None = None) -> None:
        super().__init__(code)
        self.failure = Failure(code=code, note=note, retry_after=retry_after)


async def _uncapped(total: Decimal) -> bool:
    return True


@dataclass(slots=True)
class Receipt:
    """The facts of one attempt, filled in as they arrive so that they survive a cancellation."""

    delivered: bool = False  # the site or supplier replied, so this is a call
    cost: Decimal = FREE
    retry: bool = False  # trying again soon could work, and nothing was paid
    upstream_status: int | None = None
    request_id: str = ""
    detail: str = ""  # for the log alone
    private: bool = False  # the page must stay inside its task
    slow_down: str | None = None  # a URL whose origin asked every task to wait `retry_after`
    outage: bool = False  # the provider itself failed, whatever the page: enough of these rest it
    # Money that was not taken but still could be, and the time at which that ends.
    lien: tuple[Decimal, float] | None = None
    # Makes the retry in place of a fresh attempt, so that it can reuse what this one paid.
    resume: Callable[[Receipt], Awaitable[Any]] | None = None
    # A further call that this reply asks for. If it is delivered, its outcome replaces this one.
    follow_up: Reader | None = None
    # Asks the budget, before paying, whether this call may cost more than its price in all.
    afford: Callable[[Decimal], Awaitable[bool]] = _uncapped


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def price(self) -> Decimal:
        """The most that one call can cost."""

    @property
    def attempts(self) -> int:
        """The most tries at one call."""


class Reader(Provider, Protocol):
    @property
    def renders(self) -> bool:
        """Whether it runs a page's scripts."""

    def could_help(self, request: ReadRequest, so_far: Page | Failure | None) -> bool:
        """Whether to spend a call here, given the best that earlier readers got."""

    async def read(self, request: ReadRequest, receipt: Receipt) -> Page | Failure: ...


class Searcher(Provider, Protocol):
    async def search(self, request: SearchRequest, receipt: Receipt) -> Hits | Failure: ...


@dataclass(frozen=True)
class Services:
    """What a `Web` shares with its providers."""

    settings: Settings
    guard: Guard
    http: HttpClient
    robots: Robots
    parsers: Parsers
    store: Database
