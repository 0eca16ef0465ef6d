"""One agent run. Every call ends in a result, which is on record before it is returned."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Unpack

from didread.engine import telemetry
from didread.engine.delivery import Delivery
from didread.engine.fallback import Chain
from didread.engine.fetching import Fetching
from didread.engine.gather import Gathered, Progress, gather
from didread.engine.history import THIS_TURN
from didread.engine.operation import Operation
from didread.engine.reading import Pending, Reading, ReadKeywords, sharing
from didread.engine.recording import Recording
from didread.engine.requested import Addresses, as_requested
from didread.engine.searching import LONGEST_QUERY, Searching, is_count
from didread.engine.spending import Spending
from didread.engine.state import TaskState
from didread.errors import UsageError
from didread.providers.protocol import Services
from didread.text.words import one_line, printable
from didread.values.attempts import Attempt
from didread.values.budget import Budget, Spend
from didread.values.deadline import Deadline
from didread.values.ledger import Entry, Grade, Ledger
from didread.values.requests import CheckKeywords, ReplyLimit
from didread.values.results import Failure, Hits, Page

if TYPE_CHECKING:
    from didread.checking import Answer, Verdict
    from didread.engine.mapping import SiteMap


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
        self._occupancy = services.http.occupancy
        self._addresses = addresses = Addresses(
            state, self._recording, self._settings, services.guard
        )
        versions = fetching.versions(state)
        self._reading = Reading(state, self._settings, addresses, fetching, versions)
        self._searching = Searching(state, addresses, services.guard, chain)

    async def read(self, url: str, **asked: Unpack[ReadKeywords]) -> Page | Failure:
        """Show a window or section of a page, or what `find`, `query` and the like pick from it."""
        _refuse_unknown(asked)
        with contextlib.ExitStack() as calls:
            return await (await self._prepare(calls, url, asked)).show()

    async def read_together(
        self,
        urls: Sequence[str],
        *,
        progress: Callable[[int, int], Awaitable[object]] | None = None,
        limit: ReplyLimit | None = None,
        **asked: Unpack[ReadKeywords],
    ) -> list[Page | Failure]:
        """Read pages that share one window. None goes on record until all are in.

        `progress` gets the number of pages that are in, and the number asked for.
        """
        _refuse_unknown(asked)
        arrived = 0

        async def prepare(calls: contextlib.ExitStack, url: str) -> Pending:
            nonlocal arrived
            read = await self._prepare(calls, url, asked)
            arrived += 1
            if progress:
                await progress(arrived, len(urls))
            return read

        with contextlib.ExitStack() as calls:
            with _side_by_side(prepare(calls, url) for url in urls) as reads:
                shared = await sharing(await asyncio.gather(*reads), limit)
            async with Delivery():
                return [await read.show() for read in shared]

    async def read_each(
        self,
        urls: Sequence[str],
        deliver: Callable[[Page | Failure], object],
        **asked: Unpack[ReadKeywords],
    ) -> None:
        """Fetch pages at once, and record each in its turn, just before `deliver` gets it."""
        _refuse_unknown(asked)
        with (
            contextlib.ExitStack() as calls,
            _side_by_side(self._prepare(calls, url, asked) for url in urls) as reads,
        ):
            for read in reads:
                async with Delivery():
                    deliver(await (await read).show())

    async def search(
        self,
        query: str,
        *,
        max_results: int = 5,
        site: str | None = None,
        limit: ReplyLimit | None = None,
    ) -> Hits | Failure:
        """Search the web, or the pages at or under the URL `site`. Hits are only snippets."""
        asked = " ".join(printable(query).split()) if isinstance(query, str) else ""
        with self._operation("search", query=one_line(asked, LONGEST_QUERY)) as search:
            found = self._searching.search(search, asked, max_results, site, limit)
            return await search.finish(await search.step(found))

    async def map(self, url: str, *, max_results: int = 1000) -> SiteMap | Failure:
        """List the pages at or under a URL, from its llms.txt, its sitemaps and its links."""
        with self._operation("map", requested_url=as_requested(url)) as call:
            return await call.finish(await call.step(self._searching.map(call, url, max_results)))

    async def gather(
        self,
        query: str,
        *,
        pages: int = 3,
        max_chars: int | None = None,
        site: str | None = None,
        progress: Progress | None = None,
    ) -> Gathered:
        """Search, and read hits until there are enough pages, for their passages on the query.

        `progress` gets the hits, and then each failure or whole page as it comes in.
        """
        wanted = pages * 3 + 2 if is_count(pages) else 0
        with contextlib.ExitStack() as calls:

            def prepare(url: str) -> Awaitable[Pending]:
                return self._prepare(calls, url, {"max_chars": max_chars}, topic=found.query or "")

            async with Delivery():
                found = await self.search(query, max_results=wanted, site=site)
                return await gather(found, prepare, pages, progress or (lambda _: None))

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
            ledger = Ledger(await self._recording.entries())
            verdict = await asyncio.to_thread(
                check,
                answer,
                ledger,
                prompt=f"{self.prompt}\n\n{also_shown}".strip(),
                turn=THIS_TURN,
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

    async def _prepare(
        self, calls: contextlib.ExitStack, url: str, asked: ReadKeywords, topic: str = ""
    ) -> Pending:
        """Begin a read. Its operation lasts as long as `calls`."""
        url = await self._addresses.followed(url)
        read = calls.enter_context(self._operation("read", requested_url=as_requested(url)))
        return await self._reading.prepare(read, url, asked, topic)


@contextlib.contextmanager
def _side_by_side(
    reads: Iterable[Coroutine[None, None, Pending]],
) -> Iterator[list[asyncio.Task[Pending]]]:
    """Unlike a task group, it passes an error on as it is."""
    started = [asyncio.create_task(read) for read in reads]
    try:
        yield started
    finally:
        for unfinished in started:
            unfinished.cancel()


def _refuse_unknown(asked: ReadKeywords) -> None:
    if unknown := asked.keys() - ReadKeywords.__optional_keys__:
        raise TypeError(f"A read takes no argument named {min(unknown)!r}.")
