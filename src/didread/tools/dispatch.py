"""Running a tool on what a model sent, and the reply that goes back."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from didread.errors import StoreError, UsageError
from didread.tools.arguments import understood
from didread.tools.specs import CHECK, MOST_HITS, READ, SEARCH
from didread.values.codes import Code
from didread.values.requests import ReplyLimit, ViewRequest
from didread.values.results import Failure, Result, quoted

if TYPE_CHECKING:
    from didread.checking import Verdict
    from didread.engine.task import Task

Progress = Callable[[int, int], Awaitable[None]]  # pages done, and pages asked for

logger = logging.getLogger("didread")


@dataclass(frozen=True)
class Reply:
    """What goes back to the model, and the values behind it."""

    text: str
    is_error: bool
    results: Sequence[Result] = ()
    verdict: Verdict | None = None

    @classmethod
    def of(cls, *results: Result) -> Reply:
        """One page read makes it a success: hosts treat an error's text as nothing to use."""
        text = "\n\n".join(result.for_model() for result in results)
        return cls(text, all(result.is_error for result in results), results)


async def call(
    task: Task,
    name: str,
    arguments: object,
    *,
    max_chars: int,
    limit: ReplyLimit | None = None,
    progress: Progress | None = None,
) -> Reply:
    """Run a tool on arguments as a model sent them: a mapping, or its JSON text.

    `max_chars` caps the page text of the whole reply, and `limit` all of it. Nothing that a model
    sends can raise.
    """
    try:
        match name:
            case SEARCH.name:
                return await _search(task, limit, **understood(SEARCH, arguments))
            case READ.name:
                return await _read(task, understood(READ, arguments), max_chars, limit, progress)
            case CHECK.name:
                return await _check(task, limit, **understood(CHECK, arguments))
        raise UsageError(f"There is no tool named {quoted(name)}.")
    except UsageError as error:
        # Nothing was tried, so nothing goes on record for the answer to own up to.
        text = f"{Code.BAD_REQUEST}: {error} Nothing was done. Correct the call and try again."
        return Reply(text, True, [Failure(code=Code.BAD_REQUEST, note=str(error))])


async def _search(
    task: Task, limit: ReplyLimit | None, query: str, max_results: int = 0, site: str | None = None
) -> Reply:
    wanted = min(max_results or 5, MOST_HITS)
    return Reply.of(await task.search(query, max_results=wanted, site=site, limit=limit))


async def _read(
    task: Task, view: dict[str, Any], cap: int, limit: ReplyLimit | None, progress: Progress | None
) -> Reply:
    urls = view.pop("url")
    cap = min(view.pop("max_chars", 0) or cap, cap)
    excerpts = {name: view[name] for name in ("find", "query", "outline", "links") if name in view}
    ViewRequest(max_chars=cap, **excerpts)  # a clash among these is the call's fault, not a page's
    view["render"] = view.get("render") or None  # "false" only means that it is not asked for
    return Reply.of(
        *await task.read_together(urls, progress=progress, limit=limit, max_chars=cap, **view)
    )


async def _check(task: Task, limit: ReplyLimit | None, answer: str) -> Reply:
    from didread.checking.repair import DEFAULT_ROUNDS, review

    try:
        verdict = await task.check(answer)
    except StoreError as error:
        logger.error("%s", error)
        return Reply(f"{Code.STORE_DOWN}: The answer was not checked. Try again shortly.", True)
    if verdict.ok:
        lines = ["The answer passed: the check found no error.", verdict.feedback]
    else:
        # Nobody counts rounds for a check that the model calls itself, so it is told the bound.
        lines = [
            review(answer, verdict, rounds=0).message,
            f"After {DEFAULT_ROUNDS} corrections, stop and tell the user that it did not pass.",
            verdict.disclosure,
        ]
    text = "\n".join(filter(None, lines))
    return Reply(_within(limit, text) if limit else text, not verdict.ok, verdict=verdict)


def _within(limit: ReplyLimit, findings: str) -> str:
    """Errors come first, so it is the end that goes."""
    if (used := limit.used_by(findings)) <= 1:
        return findings
    while used > 0.97:
        used = limit.used_by(findings := findings[: int(len(findings) * 0.96 / used)])
    return f"{findings}…\nThere is more: correct this much, and check again."
