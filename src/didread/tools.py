"""The tools, declared once: what a model is told of each, and what a call to it returns."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from didread import shallow_json
from didread.codes import Code
from didread.errors import StoreError, UsageError
from didread.results import Failure, Page, Result, quoted
from didread.showing import ViewRequest

if TYPE_CHECKING:
    from didread.checking import Verdict
    from didread.task import Task

Progress = Callable[[int, int], Awaitable[None]]  # pages done, and pages asked for

MOST_URLS = 5
MOST_HITS = 10

# What models carry over from other fetch and search tools.
_OTHER_NAMES = {"urls": "url", "q": "query", "start_index": "offset", "max_length": "max_chars"}
_SWITCH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WHOLE_NUMBER = re.compile(r"([0-9]{1,15})(?:\.0*)?")
_BETWEEN_URLS = re.compile(r"[,;]?\s+(?=<?https?://)|,(?=https?://)")
_BARE_LIST = re.compile(r"\[\s*(https?://[^\[\]]+)\]")

logger = logging.getLogger("didread")


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    parameters: Mapping[str, Mapping[str, Any]]  # the first is required

    @property
    def schema(self) -> dict[str, Any]:
        """A new copy each time, since frameworks edit the schemas that they are given."""
        properties = json.loads(json.dumps(self.parameters))
        return {"type": "object", "properties": properties, "required": list(properties)[:1]}


def _parameter(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description}


SEARCH = Tool(
    "web_search",
    "Search the web",
    "Search the web. Results are snippets, not pages: read a page with web_read before you rely"
    " on it. A search that failed starts with its code.",
    {
        "query": _parameter("string", "What to search for."),
        "max_results": _parameter("integer", f"How many results, at most {MOST_HITS} (5)."),
    },
)
READ = Tool(
    "web_read",
    "Read web pages",
    "Read a web page or document as Markdown. A long page comes a window at a time: read on with"
    " offset, or go straight to what you need with one of find, query and outline. More views of"
    " a page that you have opened are free. A result that starts with a code, such as HTTP_404 or"
    " BOT_WALL, means that you have not read that page.",
    {
        "url": {
            "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
            "description": f"A URL, or a list of up to {MOST_URLS}, which share one window.",
        },
        "offset": _parameter("integer", "Start at this character, as given in an earlier result."),
        "find": _parameter("string", "Show each place where these exact words stand."),
        "query": _parameter("string", "Show the passages closest to this question or topic."),
        "outline": _parameter("boolean", "Show the headings, with their offsets."),
        "whole": _parameter("boolean", "Keep menus, comments and all else around the main text."),
        "refresh": _parameter("boolean", "Fetch again, even if the page is cached."),
        "render": _parameter("boolean", "Use a browser, if text seems to be missing. Slow."),
        "max_chars": _parameter("integer", "Ask for a smaller window than the usual one."),
    },
)
CHECK = Tool(
    "check_answer",
    "Check an answer's sources",
    "Check your answer's links, quotations and figures against what you were shown. If you used"
    " the web, call this before you reply, and fix what it finds. It is free.",
    {"answer": _parameter("string", "The whole answer, exactly as the user will get it.")},
)

WEB_TOOLS = (SEARCH, READ)  # all that a model needs where a hook enforces the check
ALL_TOOLS = (*WEB_TOOLS, CHECK)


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
    task: Task, name: str, arguments: object, *, max_chars: int, progress: Progress | None = None
) -> Reply:
    """Run a tool on arguments as a model sent them: a mapping, or its JSON text.

    `max_chars` caps the page text of the whole reply. Nothing that a model sends can raise.
    """
    try:
        match name:
            case SEARCH.name:
                return await _search(task, **_understood(SEARCH, arguments))
            case READ.name:
                return await _read(task, _understood(READ, arguments), max_chars, progress)
            case CHECK.name:
                return await _check(task, **_understood(CHECK, arguments))
        raise UsageError(f"There is no tool named {quoted(name)}.")
    except UsageError as error:
        # Nothing was tried, so nothing goes on record for the answer to own up to.
        text = f"{Code.BAD_REQUEST}: {error} Nothing was done. Correct the call and try again."
        return Reply(text, True, [Failure(code=Code.BAD_REQUEST, note=str(error))])


async def _search(task: Task, query: str, max_results: int = 0) -> Reply:
    return Reply.of(await task.search(query, max_results=min(max_results or 5, MOST_HITS)))


async def _read(task: Task, view: dict[str, Any], cap: int, progress: Progress | None) -> Reply:
    urls = view.pop("url")
    cap = min(view.pop("max_chars", 0) or cap, cap)
    excerpts = {name: view[name] for name in ("find", "query", "outline") if name in view}
    ViewRequest(max_chars=cap, **excerpts)  # a clash among these is the call's fault, not a page's
    view["render"] = view.get("render") or None  # "false" only means that it is not asked for
    window = _SharedWindow(cap, len(urls), progress)

    def needed_by(page: Page) -> int:
        if view.keys() & {"find", "query"} or view.get("outline"):
            return cap
        text = (view.get("whole") and page.whole_text) or page.text
        return len(text) - int(view.get("offset", 0))

    async def read(url: str) -> Result:
        result = await task.read(url, room=lambda page: window.share(url, needed_by(page)), **view)
        await window.arrive(url, 0)
        return result

    reads = [asyncio.create_task(read(url)) for url in urls]
    try:
        return Reply.of(*await asyncio.gather(*reads))
    finally:
        for unfinished in reads:  # had one raised, the others would wait for it for ever
            unfinished.cancel()


class _SharedWindow:
    """Holds each page back until all are in, so that a cancelled call records none as shown."""

    def __init__(self, size: int, pages: int, progress: Progress | None) -> None:
        self._size, self._pages, self._progress = size, pages, progress
        self._needs: dict[str, int] = {}
        self._all_in = asyncio.Event()

    async def arrive(self, url: str, need: int) -> None:
        if url not in self._needs:
            self._needs[url] = max(need, 0)
            if len(self._needs) == self._pages:
                self._all_in.set()
            if self._progress:
                await self._progress(len(self._needs), self._pages)

    async def share(self, url: str, need: int) -> int:
        """Equal shares, but what a short page leaves over goes to the longer ones."""
        await self.arrive(url, need)
        await self._all_in.wait()
        left, shares = self._size, {}
        for served, (page, wanted) in enumerate(sorted(self._needs.items(), key=itemgetter(1))):
            shares[page] = min(wanted, left // (self._pages - served))
            left -= shares[page]
        return shares[url] or 1


async def _check(task: Task, answer: str) -> Reply:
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
    return Reply("\n".join(filter(None, lines)), not verdict.ok, verdict=verdict)


def _understood(tool: Tool, arguments: object) -> dict[str, Any]:
    """The tool's own arguments in their declared types. Null, blank and unknown ones drop out."""
    if not isinstance(given := _decoded(arguments or {}), Mapping):
        raise UsageError("The arguments must be one JSON object.")
    values: dict[str, Any] = {}
    for sent_as, value in given.items():
        name = _OTHER_NAMES.get(sent_as) or str(sent_as)
        value = value.strip() if isinstance(value, str) else value
        if name == "url" and name in values and value:
            value = _urls(value) + values[name]
        if name in tool.parameters and value not in (None, "", []):
            values[name] = _typed(name, tool.parameters[name].get("type"), value)
    if (required := next(iter(tool.parameters))) not in values:
        raise UsageError(f"{tool.name} needs the argument {required}.")
    return values


def _typed(name: str, kind: str | None, value: object) -> object:
    if name == "url":
        return _urls(value)
    if kind == "string":
        if type(value) not in (str, int, float):
            raise UsageError(f"{name} must be text.")
        return str(value)
    word = "0" if str(value).lower() in ("null", "none") else str(value).lower()
    if kind == "boolean":
        if word not in _SWITCH_WORDS:
            raise UsageError(f"{name} must be true or false.")
        return _SWITCH_WORDS[word]
    if not (number := _WHOLE_NUMBER.fullmatch(word)):
        raise UsageError(f"{name} must be a whole number, 0 or more.")
    return int(number[1])


def _urls(value: object) -> list[str]:
    listed = _decoded(value)
    if isinstance(listed, str):
        listed = bare[1] if (bare := _BARE_LIST.fullmatch(listed)) else listed
        listed = _BETWEEN_URLS.split(listed) if listed.startswith(("http", "<")) else [listed]
    if not (isinstance(listed, list) and all(isinstance(url, str | None) for url in listed)):
        raise UsageError("url must be a URL, or a list of URLs.")
    urls = list(dict.fromkeys(url.strip() for url in listed if url and not url.isspace()))
    if not 0 < len(urls) <= MOST_URLS:
        raise UsageError(f"One call reads at least 1 URL, and at most {MOST_URLS}.")
    return urls


def _decoded(value: object) -> object:
    """Models put lists and objects inside strings, at times with Python's quotation marks."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        for spelling in (value, value.replace("'", '"')):
            with contextlib.suppress(ValueError):
                return shallow_json.loads(spelling)
    return value
