"""One read, in steps: the whole page is got, a view is cut, and only then does it go on record."""

from __future__ import annotations

import asyncio
import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from didread.config.settings import Settings
from didread.engine import paging
from didread.engine.fetching import Fetching
from didread.engine.operation import Operation
from didread.engine.paging import SMALLEST_USEFUL_VIEW, Cut, Unseen
from didread.engine.recording import NoRoom
from didread.engine.requested import Addresses
from didread.engine.state import TaskState
from didread.engine.versions import Version, Versions
from didread.errors import UsageError
from didread.net.browser import WAIT_UNTIL
from didread.store import Transaction
from didread.text import urls
from didread.values.attempts import Attempt, viewing
from didread.values.codes import Code, Status
from didread.values.ledger import Grade
from didread.values.requests import ReadRequest, ReplyLimit, ViewRequest
from didread.values.results import Failure, Page

_TIME_FOR_A_VIEW = 2.0  # a page that came in at the deadline is still shown


class ReadKeywords(TypedDict, total=False):
    """What a read may be asked for.

    With none, it shows the page's first window, or the section that the URL's fragment names.
    `offset` starts the window elsewhere, and `find`, `query`, `outline` and `links` show excerpts
    in its place. `whole` keeps the menus, comments and all else around the main text. `refresh`
    passes over the cache. `render`, `wait_until` and `selector` ask for a browser outright.
    """

    offset: int | None
    max_chars: int | None
    find: str | None
    query: str | None
    outline: bool
    links: bool
    whole: bool
    refresh: bool
    render: bool | None
    wait_until: str | None
    selector: str | None


@dataclass(frozen=True, slots=True)
class Ready:
    """A view, of which nothing is on record yet."""

    cut: Cut
    begins: Version | None = None  # if the task was not reading this version already
    replaces: Version | None = None


@dataclass(frozen=True, slots=True)
class Pending:
    """A read that has all but gone on record."""

    reading: Reading
    operation: Operation
    ready: Ready | Failure

    @property
    def outcome(self) -> Page | Failure:
        """The whole page, or why there is none."""
        ready = self.ready
        return self.operation.addressed(ready) if isinstance(ready, Failure) else ready.cut.page

    def with_cut(self, cut: Cut) -> Pending:
        assert isinstance(self.ready, Ready)
        return replace(self, ready=replace(self.ready, cut=cut))

    def also_reached_by(self, other: Pending) -> Pending:
        """So that an answer may cite either address."""
        assert isinstance(self.ready, Ready)
        cut, again = self.ready.cut, other.outcome
        aliases = (*cut.page.aliases, again.requested_url, *again.aliases)
        return self.with_cut(replace(cut, page=replace(cut.page, aliases=aliases)))

    async def show(self) -> Page | Failure:
        read, ready = self.operation, self.ready
        shown = (
            ready
            if isinstance(ready, Failure)
            else await read.step(self.reading.record(read, ready))
        )
        return await read.finish(shown)


async def sharing(reads: Sequence[Pending], limit: ReplyLimit | None) -> list[Pending]:
    """The same reads in one window, and with all our own words inside `limit`."""
    cuts = [read.ready.cut for read in reads if isinstance(read.ready, Ready)]
    if not cuts:
        return list(reads)
    failures = (f"{r.outcome.for_model()}\n\n" for r in reads if isinstance(r.ready, Failure))
    room = 1 - limit.used_by("".join(failures) + "\n\n" * len(cuts)) if limit else 1
    shared = iter(await paging.sharing(cuts, cuts[0].asked.max_chars, limit, room))
    return [r.with_cut(next(shared)) if isinstance(r.ready, Ready) else r for r in reads]


@dataclass(frozen=True, slots=True)
class Reading:
    """One task's reads."""

    state: TaskState
    settings: Settings
    addresses: Addresses
    fetching: Fetching
    versions: Versions

    async def prepare(
        self, read: Operation, url: str, keywords: ReadKeywords, topic: str = ""
    ) -> Pending:
        return Pending(self, read, await read.step(self._prepare(read, url, keywords, topic)))

    async def _prepare(
        self, read: Operation, typed: str, keywords: ReadKeywords, topic: str
    ) -> Ready | Failure:
        await self.state.open()
        asked = self._view(keywords, topic)
        wait_until, selector = keywords.get("wait_until"), keywords.get("selector")
        if wait_until not in (None, *WAIT_UNTIL):
            raise UsageError(f"wait_until must be one of {', '.join(WAIT_UNTIL)}.")
        url = await self.addresses.vetted(typed)
        if (fragment := _fragment(url)) and await self._opens_there(read, keywords, asked):
            asked = replace(asked, fragment=fragment)
        request = ReadRequest(
            url=urls.without_fragment(url),
            deadline=await read.within_budget(min(asked.max_chars, SMALLEST_USEFUL_VIEW)),
            task_id=self.state.id,
            tenant=self.state.row.tenant,
            lasting=self.state.is_lasting,
            refresh=keywords.get("refresh", False),
            render=True if wait_until or selector else keywords.get("render"),
            wait_until=wait_until,
            selector=selector,
            capped=read.spending.is_capped,
        )
        with viewing(str(asked)):
            page, begins, replaces = await self._get(read, request, asked)
        if isinstance(page, Failure):
            return page
        earlier = replaces.page if replaces else None
        async with asyncio.timeout(max(request.deadline.left, _TIME_FOR_A_VIEW)):
            cut = await paging.cut(page, asked, asked.max_chars, earlier)
        # A failure says "You have not read it", which must be true.
        if asked.is_window and not cut.view.text and not await _has_shown(read, page.url):
            raise UsageError(cut.view.note)
        return Ready(cut, begins, replaces)

    async def _get(
        self, read: Operation, request: ReadRequest, asked: ViewRequest
    ) -> tuple[Page | Failure, Version | None, Version | None]:
        """The whole page; and if it is new to the task, its version and the one before."""
        held, seconds = await self.versions.held(request.url), self.settings.cache_seconds
        if held and held.serves(request, asked, seconds):
            read.spending.log(Attempt(time.time(), "cache", request.url, held.page.code or ""))
            return replace(held.page, requested_url=read.requested_url, age=held.age), None, None
        page = await self.fetching.get(read.spending, request)
        if isinstance(page, Failure):
            if held and request.refresh and page.status is Status.SKIP:
                await self.versions.release(request.url)
            return page, None, None
        page = replace(page, requested_url=read.requested_url)
        if not held and page.url != request.url:  # another way to a page that the task has begun
            held = await self.versions.held(page.url)
            if held and held.serves(request, asked, seconds):
                typed, aliases = page.requested_url, page.aliases
                page = replace(held.page, requested_url=typed, aliases=aliases, age=held.age)
                return page, replace(held, page=page, asked_for=request.url), None
        return page, Version.of(page, request), held

    async def record(self, read: Operation, ready: Ready) -> Page | Failure:
        cut, begins, replaces = ready.cut, ready.begins, ready.replaces
        undo = functools.partial(self.versions.put_back, version=replaces) if replaces else None

        def append(tx: Transaction, task: str, delivery: str) -> Unseen:
            if begins:
                self.versions.write(tx, begins)
            return cut.record(tx, task, delivery)

        while True:
            try:
                unseen, left = await read.recording.show(len(cut.view.text), append, undo)
                break
            except NoRoom as shortage:
                if shortage.chars_left < SMALLEST_USEFUL_VIEW:
                    return Failure(code=Code.BUDGET, url=cut.page.url)
                cut = await paging.smaller(cut, shortage.chars_left)
        if begins:
            self.versions.hold(begins)
        return cut.result(unseen, left)

    def _view(self, keywords: ReadKeywords, topic: str) -> ViewRequest:
        offset, max_chars = keywords.get("offset"), keywords.get("max_chars")
        return ViewRequest(
            offset=0 if offset is None else offset,
            max_chars=self.settings.max_chars if max_chars is None else max_chars,
            find=unless_blank(keywords.get("find")),
            query=unless_blank(keywords.get("query")),
            outline=keywords.get("outline", False),
            links=keywords.get("links", False),
            whole=keywords.get("whole", False),
            topic=topic,
        )

    async def _opens_there(
        self, read: Operation, keywords: ReadKeywords, asked: ViewRequest
    ) -> bool:
        """Whether the fragment counts. Models send offset 0 both unasked and to read on."""
        if asked.offset or not asked.is_window:
            return False
        if keywords.get("offset") is None:
            return True
        url = urls.redact(read.requested_url)
        return not any(e.text and url in e.aliases for e in await read.recording.entries())


def unless_blank(text: str | None) -> str | None:
    return None if isinstance(text, str) and not text.strip() else text


def _fragment(url: str) -> str:
    """A route is part of the page's address. What follows it is not."""
    return url[len(urls.without_fragment(url)) :].removeprefix("#")


async def _has_shown(read: Operation, url: str) -> bool:
    shown = (e for e in await read.recording.entries() if e.grade in (Grade.FULL, Grade.PARTIAL))
    return urls.identity(url) in (urls.identity(entry.url) for entry in shown if entry.text)
