"""One agent run. Every call ends in a result, which is on record before it is returned."""

from __future__ import annotations

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from didread import telemetry, urls
from didread.books import Books, NoRoom
from didread.budget import Budget, Spend
from didread.chain import Chain
from didread.codes import Code
from didread.deadline import Deadline
from didread.errors import StoreError, UsageError
from didread.gathering import Gathered, Progress, gather
from didread.ledger import Ledger, entries_for
from didread.net.browser import WAIT_UNTIL
from didread.net.guard import Refused
from didread.providers.protocol import ReadRequest, SearchRequest, Services
from didread.reading import Reading
from didread.requested import as_requested, is_known
from didread.results import Failure, Hits, Page
from didread.showing import SMALLEST_USEFUL_VIEW, ViewRequest, show
from didread.store import waiting_until
from didread.store.attempts import Attempt
from didread.words import one_line, printable

if TYPE_CHECKING:
    from didread.checking import Verdict

Found = TypeVar("Found", Page, Hits)

_LONGEST_QUERY = 400
_MOST_RESULTS = 20

logger = logging.getLogger("didread")


class Task:
    """Made by `Web.task`."""

    def __init__(self, books: Books, services: Services, reading: Reading, chain: Chain) -> None:
        self._books = books
        self._settings = services.settings
        self._guard = services.guard
        self._reading = reading
        self._chain = chain

    async def read(
        self,
        url: str,
        *,
        offset: int | None = None,
        max_chars: int | None = None,
        find: str | None = None,
        query: str | None = None,
        outline: bool = False,
        whole: bool = False,
        refresh: bool = False,
        render: bool | None = None,
        wait_until: str | None = None,
        selector: str | None = None,
        room: Callable[[Page], Awaitable[int]] | None = None,
    ) -> Page | Failure:
        """Show one window of a page, or its `outline`, or what `find` or `query` picks from it.

        `whole` keeps the menus, comments and all else around the main text. `refresh` passes
        over the cache. `render`, `wait_until` and `selector` ask for a browser outright.
        `room` is awaited between getting the page and recording it, and sets `max_chars`.
        """
        requested = as_requested(url)

        async def read(deadline: Deadline) -> Page | Failure:
            view = ViewRequest(
                offset=0 if offset is None else offset,
                max_chars=self._settings.max_chars if max_chars is None else max_chars,
                find=_unless_blank(find),
                query=_unless_blank(query),
                outline=outline,
                whole=whole,
            )
            if wait_until not in (None, *WAIT_UNTIL):
                raise UsageError(f"wait_until must be one of {', '.join(WAIT_UNTIL)}.")
            address = await self._vetted(url)
            request = ReadRequest(
                url=address,
                deadline=await self._within_budget(deadline, view.max_chars),
                task_id=self._books.id,
                vet_cooldown=functools.partial(self._reading.vet_cooldown, self._books),
                refresh=refresh,
                render=True if wait_until or selector else render,
                wait_until=wait_until,
                selector=selector,
                capped=self._is_capped,
            )
            result = await self._reading.get(self._books, request)
            if isinstance(result, Failure):
                return result
            if room:
                view = replace(view, max_chars=await room(result))
            return await show(self._books, result, requested, view)

        return await self._recorded("read", read, requested_url=requested)

    async def search(self, query: str, *, max_results: int = 5) -> Hits | Failure:
        """Search the web. Hits are snippets, and go on record as such."""
        asked = " ".join(printable(query).split()) if isinstance(query, str) else ""

        async def search(deadline: Deadline) -> Hits | Failure:
            if not 0 < len(asked) <= _LONGEST_QUERY:
                raise UsageError(f"A query must be text of 1 to {_LONGEST_QUERY} characters.")
            if not _is_count(max_results):
                raise UsageError("The number of results or pages must be whole, and 1 or more.")
            request = SearchRequest(
                query=asked,
                max_results=min(max_results, _MOST_RESULTS),
                deadline=await self._within_budget(deadline, SMALLEST_USEFUL_VIEW),
                capped=self._is_capped,
            )
            result = await self._chain.search(self._books, request, self._guard.allows_domain)
            if isinstance(result, Failure):
                return result
            return replace(result, budget_left=await self._books.record(entries_for(result)))

        return await self._recorded("search", search, query=one_line(asked, _LONGEST_QUERY))

    async def gather(
        self,
        query: str,
        *,
        pages: int = 3,
        max_chars: int | None = None,
        progress: Progress | None = None,
    ) -> Gathered:
        """Search, and read hits until there are enough pages. `progress` gets each result."""
        found = await self.search(query, max_results=pages * 3 + 2 if _is_count(pages) else 0)
        read = functools.partial(self.read, max_chars=max_chars)
        return await gather(found, read, pages, progress or (lambda _: None))

    async def begin_turn(self, prompt: str) -> None:
        """Add the user's next message. Pages stay read; past failures are no longer held open."""
        await self._books.begin_turn(prompt)

    async def end_turn(self) -> None:
        """Say that an answer was given: the next read or search begins a new turn."""
        await self._books.end_turn()

    async def check(
        self, answer: str, *, require_citations: bool = True, strict: bool = False
    ) -> Verdict:
        """Check an answer against what this task was shown."""
        from didread.checking import check

        with telemetry.observed_check() as report:
            await self._books.open()
            ledger, turn = await self._books.database.run(self._books.ledger_by_turn)
            verdict = await asyncio.to_thread(
                check,
                answer,
                ledger,
                prompt=self.prompt,
                require_citations=require_citations,
                strict=strict,
                turn=turn,
            )
            report(verdict.ok, ((finding.kind, finding.level) for finding in verdict.findings))
        return verdict

    @property
    def name(self) -> str | None:
        return self._books.task.name if self._books.is_named else None

    @property
    def prompt(self) -> str:
        self._books.open_blocking()
        return self._books.task.prompt

    @property
    def budget(self) -> Budget:
        self._books.open_blocking()
        return self._books.budget

    @property
    def spent(self) -> Spend:
        self._books.open_blocking()
        return self._books.database.run_blocking(self._books.spent)

    @property
    def ledger(self) -> Ledger:
        """A copy of the ledger as it stands."""
        return self._books.database.run_blocking(self._books.ledger)

    @property
    def attempts(self) -> list[Attempt]:
        """The log: every attempt, retried ones too."""
        return self._books.database.run_blocking(self._books.trace)

    @property
    def _is_capped(self) -> bool:
        """Whether the user capped this task's money, here or in the process that began it."""
        return self._books.task.budget.usd is not None

    async def _within_budget(self, deadline: Deadline, chars: int) -> Deadline:
        """Nothing is fetched or paid for that there would be no time or room to show."""
        has_room = await self._books.chars_left() >= min(chars, SMALLEST_USEFUL_VIEW)
        if (left := self._books.seconds_left) <= 0 or not has_room:
            raise Refused(Code.BUDGET)
        return Deadline.after(min(deadline.left, left))

    async def _vetted(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise UsageError("The URL must be text.")
        url = urls.without_fragment(urls.tidy(printable(typed)))
        self._guard.vet_url(url)
        if self._settings.only_known_urls:
            ledger = await self._books.database.run(self._books.ledger)
            if not is_known(url, self.prompt, ledger):
                raise Refused(Code.UNKNOWN_URL)
        return url

    async def _recorded(
        self,
        operation: str,
        call: Callable[[Deadline], Awaitable[Found | Failure]],
        *,
        requested_url: str = "",
        query: str | None = None,
    ) -> Found | Failure:
        """Run a call, which records its own success, and record its failure."""

        def addressed(failure: Failure) -> Failure:
            url = urls.without_password(failure.url or requested_url)
            return replace(failure, url=url, requested_url=requested_url, query=query)

        deadline = Deadline.after(self._settings.timeout)
        with telemetry.observed(operation, requested_url) as report, waiting_until(deadline):
            try:
                await self._books.open()
                result = await self._unless_refused(call(deadline), query or requested_url)
                if isinstance(result, Failure):
                    result = addressed(result)
                    left = await self._books.record(entries_for(result))
                    result = replace(result, budget_left=left)
            except StoreError as error:
                logger.error("%s", error)
                result = addressed(Failure(code=Code.STORE_DOWN, retry_after=5))
            report(result)
            return result

    async def _unless_refused(
        self, call: Awaitable[Found | Failure], target: str
    ) -> Found | Failure:
        try:
            return await call
        except UsageError as error:
            failure = Failure(code=Code.BAD_REQUEST, note=str(error))
        except Refused as refusal:
            failure = Failure(code=refusal.code, note=refusal.note)
        except NoRoom:
            failure = Failure(code=Code.BUDGET)
        except TimeoutError:
            failure = Failure(code=Code.TIMEOUT, retry_after=self._settings.retry_after)
        await self._books.log(Attempt(time.time(), "didread", target, failure.code))
        return failure


def _is_count(number: object) -> bool:
    return type(number) is int and number >= 1


def _unless_blank(text: str | None) -> str | None:
    return None if isinstance(text, str) and not text.strip() else text
