"""One agent run. Every call ends in a result, which is on record before it is returned."""

from __future__ import annotations

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, Unpack

from didread.engine import telemetry
from didread.engine.fallback import Chain
from didread.engine.fetching import Fetching
from didread.engine.gather import Gathered, Progress, gather
from didread.engine.operation import Operation
from didread.engine.paging import SMALLEST_USEFUL_VIEW, shares, show
from didread.engine.recording import Recording
from didread.engine.requested import as_requested, is_known
from didread.engine.spending import Spending
from didread.engine.state import TaskState
from didread.errors import UsageError
from didread.net.browser import WAIT_UNTIL
from didread.providers.protocol import Services
from didread.text import urls
from didread.text.words import one_line, printable
from didread.values.attempts import Attempt
from didread.values.budget import Budget, Spend
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.ledger import Entry, Grade, Ledger, entries_for
from didread.values.requests import CheckKeywords, ReadRequest, SearchRequest, ViewRequest
from didread.values.results import Failed, Failure, Hits, Page

if TYPE_CHECKING:
    from didread.checking import Answer, Verdict

_LONGEST_QUERY = 400
_MOST_RESULTS = 20


class ReadKeywords(TypedDict, total=False):
    """What a read may be asked for.

    With none, it shows the page's first window. `offset` starts the window elsewhere, and `find`,
    `query` and `outline` show excerpts in its place. `whole` keeps the menus, comments and all
    else around the main text. `refresh` passes over the cache. `render`, `wait_until` and
    `selector` ask for a browser outright.
    """

    offset: int | None
    max_chars: int | None
    find: str | None
    query: str | None
    outline: bool
    whole: bool
    refresh: bool
    render: bool | None
    wait_until: str | None
    selector: str | None


class Task:
    """One agent run, with its own budget and ledger. `Web.task` makes it."""

    def __init__(
        self,
        state: TaskState,
        spending: Spending,
        services: Services,
        fetching: Fetching,
        chain: Chain,
    ) -> None:
        self._state = state
        self._spending = spending
        self._recording = Recording(state)
        self._settings = services.settings
        self._guard = services.guard
        self._occupancy = services.http.occupancy
        self._fetching = fetching
        self._chain = chain

    async def read(self, url: str, **asked: Unpack[ReadKeywords]) -> Page | Failure:
        """Show one window of a page, or its `outline`, or what `find` or `query` picks from it."""
        _refuse_unknown(asked)
        with self._operation("read", requested_url=as_requested(url)) as read:
            return await self._show(read, await read.step(self._fetch(read, url, asked)), asked)

    async def read_together(
        self,
        urls: Sequence[str],
        *,
        progress: Callable[[int, int], Awaitable[object]] | None = None,
        **asked: Unpack[ReadKeywords],
    ) -> list[Page | Failure]:
        """Read pages that share one window. None goes on record until all are in.

        `progress` gets the number of pages that are in, and the number asked for.
        """
        _refuse_unknown(asked)
        arrived = 0

        async def fetch(read: Operation, url: str) -> Page | Failure:
            nonlocal arrived
            result = await read.step(self._fetch(read, url, asked))
            arrived += 1
            if progress:
                await progress(arrived, len(urls))
            return result

        with contextlib.ExitStack() as stack:
            reads = [
                stack.enter_context(self._operation("read", requested_url=as_requested(url)))
                for url in urls
            ]
            fetches = [asyncio.create_task(fetch(*pair)) for pair in zip(reads, urls, strict=True)]
            for unfinished in fetches:  # should one of them raise
                stack.callback(unfinished.cancel)
            results = await asyncio.gather(*fetches)
            pages = [result for result in results if isinstance(result, Page)]
            sizes = iter(shares(self._view(asked), pages) if pages else ())
            return [
                await self._show(
                    read,
                    result,
                    asked | {"max_chars": next(sizes) if isinstance(result, Page) else None},
                )
                for read, result in zip(reads, results, strict=True)
            ]

    async def search(
        self, query: str, *, max_results: int = 5, site: str | None = None
    ) -> Hits | Failure:
        """Search the web, or the pages at or under the URL `site`. Hits are only snippets."""
        asked = " ".join(printable(query).split()) if isinstance(query, str) else ""
        with self._operation("search", query=one_line(asked, _LONGEST_QUERY)) as search:
            found = await search.step(self._search(search, asked, max_results, site))
            return await search.finish(found)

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

    async def record(
        self, *, url: str, text: str = "", grade: Grade | str = Grade.FULL, title: str = ""
    ) -> None:
        """Put on record what another tool showed the model. It is not charged to the budget."""
        if not (isinstance(url, str) and url.strip()):
            raise UsageError("That is not a ledger entry: it needs a url.")
        shown = Ledger([{"url": url.strip(), "text": text, "grade": grade, "title": title}])
        await self.record_entries(shown)

    async def record_entries(self, entries: Iterable[Entry]) -> None:
        """The same, for entries that are already made: failures and search hits too."""
        await self._state.open()
        await self._recording.record_unpaid(list(entries))

    async def begin_turn(self, prompt: str) -> None:
        """Add the user's next message. Pages stay read; past failures are no longer held open."""
        await self._recording.begin_turn(prompt)

    async def end_turn(self) -> None:
        """Say that an answer was given: the next read or search begins a new turn."""
        await self._recording.end_turn()

    async def check(
        self, answer: Answer, *, also_shown: str = "", **options: Unpack[CheckKeywords]
    ) -> Verdict:
        """Check an answer against what this task was shown. The options are `didread.check`'s.

        `also_shown` is text with no address that the answer may rest on, as it may on the prompt.
        """
        from didread.checking import check
        from didread.checking.judging import OnLoop

        if (judge := options.get("judge")) and not isinstance(judge, OnLoop):
            options["judge"] = OnLoop(judge, asyncio.get_running_loop())
        with telemetry.observed_check() as report:
            await self._state.open()
            ledger, turn = await self._recording.ledger_by_turn()
            verdict = await asyncio.to_thread(
                check,
                answer,
                ledger,
                prompt=f"{self.prompt}\n\n{also_shown}".strip(),
                turn=turn,
                **options,
            )
            report(verdict.ok, ((finding.kind, finding.level) for finding in verdict.findings))
        return verdict

    @property
    def name(self) -> str | None:
        return self._state.name

    @property
    def prompt(self) -> str:
        self._state.open_blocking()
        return self._state.row.prompt

    @property
    def budget(self) -> Budget:
        self._state.open_blocking()
        return self._state.budget

    @property
    def spent(self) -> Spend:
        return self._spending.spent

    @property
    def ledger(self) -> Ledger:
        """A copy of the ledger as it stands."""
        return self._recording.ledger_blocking()

    @property
    def attempts(self) -> list[Attempt]:
        """The log: every attempt, retried ones too."""
        return self._spending.attempts

    @contextlib.contextmanager
    def _operation(
        self, name: str, *, requested_url: str = "", query: str | None = None
    ) -> Iterator[Operation]:
        deadline, retry_after = Deadline.after(self._settings.timeout), self._settings.retry_after
        with self._occupancy.call(), telemetry.observed(name, requested_url) as observation:
            yield Operation(
                self._spending,
                self._recording,
                observation,
                deadline,
                retry_after,
                requested_url,
                query,
            )

    def _view(self, asked: ReadKeywords) -> ViewRequest:
        offset, max_chars = asked.get("offset"), asked.get("max_chars")
        return ViewRequest(
            offset=0 if offset is None else offset,
            max_chars=self._settings.max_chars if max_chars is None else max_chars,
            find=_unless_blank(asked.get("find")),
            query=_unless_blank(asked.get("query")),
            outline=asked.get("outline", False),
            whole=asked.get("whole", False),
        )

    async def _fetch(self, read: Operation, url: str, asked: ReadKeywords) -> Page | Failure:
        """The whole page, of which nothing is on record yet."""
        await self._state.open()
        view, wait_until, selector = (
            self._view(asked),
            asked.get("wait_until"),
            asked.get("selector"),
        )
        if wait_until not in (None, *WAIT_UNTIL):
            raise UsageError(f"wait_until must be one of {', '.join(WAIT_UNTIL)}.")
        request = ReadRequest(
            url=await self._vetted(url),
            deadline=await self._within_budget(read.deadline, view.max_chars),
            task_id=self._state.id,
            tenant=self._state.row.tenant,
            lasting=self._state.is_lasting,
            refresh=asked.get("refresh", False),
            render=True if wait_until or selector else asked.get("render"),
            wait_until=wait_until,
            selector=selector,
            capped=self._spending.is_capped,
        )
        return await self._fetching.get(self._spending, request)

    async def _show(
        self, read: Operation, result: Page | Failure, asked: ReadKeywords
    ) -> Page | Failure:
        if isinstance(result, Page):
            view = self._view(asked)
            result = await read.step(show(self._recording, result, read.requested_url, view))
        return await read.finish(result)

    async def _search(
        self, search: Operation, query: str, max_results: int, site: str | None
    ) -> Hits | Failure:
        await self._state.open()
        if not 0 < len(query) <= _LONGEST_QUERY:
            raise UsageError(f"A query must be text of 1 to {_LONGEST_QUERY} characters.")
        if not _is_count(max_results):
            raise UsageError("The number of results or pages must be whole, and 1 or more.")
        request = SearchRequest(
            query=query,
            max_results=min(max_results, _MOST_RESULTS),
            site=None if _unless_blank(site) is None else await self._vetted(site),
            deadline=await self._within_budget(search.deadline, SMALLEST_USEFUL_VIEW),
            task_id=self._state.id,
            tenant=self._state.row.tenant,
            lasting=self._state.is_lasting,
            capped=self._spending.is_capped,
        )
        result = await self._chain.search(self._spending, request, self._guard.allows_domain)
        if isinstance(result, Failure):
            return result
        return replace(result, budget_left=await self._recording.record(entries_for(result)))

    async def _within_budget(self, deadline: Deadline, chars: int) -> Deadline:
        """Nothing is fetched or paid for that there would be no time or room to show."""
        has_room = await self._spending.chars_left() >= min(chars, SMALLEST_USEFUL_VIEW)
        if (left := self._spending.seconds_left) <= 0 or not has_room:
            raise Failed(Code.BUDGET)
        return Deadline.after(min(deadline.left, left))

    async def _vetted(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise UsageError("The URL must be text.")
        url = urls.without_fragment(urls.tidy(printable(typed)))
        self._guard.vet_url(url)
        if self._settings.only_known_urls:
            ledger = await self._recording.ledger()
            if not is_known(url, self.prompt, ledger):
                raise Failed(Code.UNKNOWN_URL)
        return url


def _refuse_unknown(asked: ReadKeywords) -> None:
    if unknown := asked.keys() - ReadKeywords.__optional_keys__:
        raise TypeError(f"A read takes no argument named {min(unknown)!r}.")


def _is_count(number: object) -> bool:
    return type(number) is int and number >= 1


def _unless_blank(text: str | None) -> str | None:
    return None if isinstance(text, str) and not text.strip() else text
