"""What a reader or a searcher must do. It tries once: retries, budgets and records are not its."""

from __future__ import annotations

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from didread.config.settings import Settings
from didread.net.client import HttpClient
from didread.net.guard import Guard
from didread.net.robots import Robots
from didread.providers.pauses import Pauses
from didread.store import Database
from didread.values.budget import FREE
from didread.values.requests import ReadRequest, SearchRequest
from didread.values.results import Failure, Hits, Page
from didread.workers.pools import Parsers


async def _uncapped(total: Decimal) -> bool:
    return True


@dataclass(slots=True)
class Receipt:
    """The facts of one attempt, filled in as they arrive so that they survive a cancellation."""

    delivered: bool = False  # the site or supplier replied, so this is a call
    cost: Decimal = FREE
    retry: bool = False  # trying again soon could work, and nothing was paid
    upstream_status: int | None = None  # the site's if that is known, or else the service's
    request_id: str = ""
    detail: str = ""  # for the log alone
    private: bool = False  # the page must stay inside its task
    slow_down: str | None = None  # a URL at which the site asked every task to wait `retry_after`
    may_need_js: bool = False  # thin text on a page with scripts: a browser might find more
    outage: bool = False  # the provider itself failed, whatever the page: enough of these pause it
    # Money that was not taken but still could be, and the time at which that ends.
    lien: tuple[Decimal, float] | None = None
    # Makes the retry in place of a fresh attempt, so that it can reuse what this one paid.
    resume: Callable[[Receipt], Awaitable[Any]] | None = None
    # A further call that this reply asks for. If it is delivered, its outcome replaces this one.
    follow_up: Reader | None = None
    # Asks the budget, before paying, whether this call may cost more than its price in all.
    afford: Callable[[Decimal], Awaitable[bool]] = _uncapped

    def note_site_status(self, status: int | None) -> None:
        """What the site answered to a service. The service's own status moves to `detail`."""
        if status and status != self.upstream_status and 100 <= status <= 999:
            if self.upstream_status:
                said = f"The service answered HTTP {self.upstream_status}, and the site {status}."
                self.detail = f"{said} {self.detail}".rstrip()
            self.upstream_status = status


class Provider(Protocol):
    name: str
    price: Decimal  # the most that one call can cost
    price_is_estimate: bool = False  # unless this is set: its replies say what a call came to
    attempts: int  # the most tries at one call
    address: str = ""  # of its service
    is_direct: bool = False  # what it meets is the site's doing, so it is never paused
    is_archive: bool = False  # its pages are old copies, so it comes last
    remote: bool = True  # it is someone else's, and is never told a private address
    is_companion: bool = False  # it comes with another, and has no name in the settings
    twins_before: int = 0  # how many with its name and address stand earlier in the chain

    @property
    def id(self) -> str:
        """Distinct within a chain, and the same in every process that has these settings."""
        where = hashlib.sha256(self.address.encode()).hexdigest()[:16]  # it may hold a key
        return f"{type(self).__name__} {self.name} {where} {self.twins_before}"

    @property
    def problem(self) -> str:
        """What the operator must still set up."""
        return ""

    def note_resting(self, failure: Failure) -> None:
        """Called in place of a call while it is paused."""
        return

    async def aclose(self) -> None:
        """Awaited when the `Web` closes."""
        return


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
    pauses: Pauses
