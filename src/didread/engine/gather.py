"""The usual loop: search, then read hits side by side until there are enough pages."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from didread.engine.reading import Pending
from didread.text import urls
from didread.text.words import count
from didread.values.codes import Status
from didread.values.results import Failure, Hits, Page, Result, quoted

Progress = Callable[[Hits | Page | Failure], object]


@dataclass(frozen=True, kw_only=True)
class Gathered(Result):
    """It is an error only if something failed and no page was read."""

    search: Hits | Failure
    pages: tuple[Page, ...] = ()  # in the order of the hits
    passed_over: tuple[Failure, ...] = ()  # with any read that ended the loop by `stop`

    @property
    def parts(self) -> tuple[Result, ...]:
        return (self.search, *self.pages, *self.passed_over)

    def for_model(self) -> str:
        # All of these are in the ledger as shown, so none may be left out.
        parts = [part.for_model() for part in self.parts]
        return "\n\n".join(parts if isinstance(self.search, Failure) else [self.summary, *parts])

    @property
    def summary(self) -> str:
        return (
            f"GATHERED {quoted(self.search.query or '')} | read {count(len(self.pages), 'page')}"
            f" | passed over {len(self.passed_over)}"
        )

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "search": self.search.to_json(),
            "pages": [page.to_json() for page in self.pages],
            "passed_over": [failure.to_json() for failure in self.passed_over],
        }


async def gather(
    search: Hits | Failure,
    prepare: Callable[[str], Awaitable[Pending]],
    wanted: int,
    progress: Progress,
) -> Gathered:
    """No page goes on record until all are in."""
    progress(search)
    if isinstance(search, Failure):
        return Gathered(search=search, code=search.code)
    waiting = list(enumerate(search.hits))
    reads: dict[int, Pending] = {}
    distinct: dict[str, int] = {}  # the rank of the hit that led to each page

    async def read_one_page() -> None:
        """One of these runs for each page that is wanted, so nothing is read in excess."""
        while waiting:
            rank, hit = waiting.pop(0)
            reads[rank] = read = await prepare(hit.url)
            if isinstance(outcome := read.outcome, Failure):
                progress(outcome)
                if outcome.status is Status.STOP:
                    waiting.clear()
            elif (first := distinct.setdefault(urls.identity(outcome.url), rank)) == rank:
                progress(outcome)
                return
            else:
                reads[first] = reads[first].also_reached_by(reads.pop(rank))

    async with asyncio.TaskGroup() as readers:
        for _ in range(min(wanted, len(waiting))):
            readers.create_task(read_one_page())
    ranked = [await reads[rank].show() for rank in sorted(reads)]
    pages = tuple(outcome for outcome in ranked if isinstance(outcome, Page))
    failures = tuple(outcome for outcome in ranked if isinstance(outcome, Failure))
    worst = max(failures, key=lambda failure: failure.status is Status.STOP, default=None)
    code = worst.code if worst and not pages else None
    return Gathered(search=search, pages=pages, passed_over=failures, code=code)
