"""What a call was for, told from its arguments and the words in its name."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase

from didread.errors import UsageError
from didread.text import tool_names, urls
from didread.text.tool_names import READS, SEARCHES_ELSEWHERE, SEARCHES_THE_WEB
from didread.transcripts.outputs import decoded, objects, unwrap, walk
from didread.transcripts.steps import ToolCall

_URL_KEY = re.compile(r"(?:\w*_)?(?:ur[li]|link|href|website|webpage)s?(?:_list)?")
_QUERY_KEY = re.compile(r"q|(?:\w+_)?(?:quer(?:y|ies)|keywords?)|search(?:_\w+)?|input|__arg1")
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_BETWEEN_URLS = re.compile(r"[,;]?(?<!\s)\s++(?=https?://)")
_NAME_KEYS = ("tool_name", "toolName", "tool", "name")
_ARGUMENT_KEYS = ("params", "arguments", "args", "parameters", "tool_input", "input", "request")
# The names of tools that take the answer: final_answer, submit_final_result, attempt_completion.
_TAKES_THE_ANSWER = re.compile(
    r"(?:(?:submit|give|provide|return|send|deliver|output|report|write) )?(?:(?:final"
    r"|structured) )?answer"
    r"|(?:\w+ )?(?:final|structured) (?:result|response|output|report)(?: \w+)?|final answer \w+"
    r"|(?:submit|return|deliver) (?:results?|response|report|findings)|(?:respond"
    r"|reply)(?: to user)?"
    r"|submit|finish(?: task)?|done|terminate|attempt completion|complete task|task (?:complete"
    r"|done)"
    r"|(?:send )?message (?:to )?user"
)
_READS_THE_WEB = re.compile(
    r"web ?fetch|(?:fetch|read|open|visit|scrape|browse) (?:url|web ?page)s?|browser open"
)
_ANSWERS_IN_CODE = re.compile(r"(?<!def )(?<![\w.])final_answer\(")
_DELEGATES = ("task", "agent", "invoke agent")
_OF_A_TASK = {"prompt", "file_path", "path", "pattern", "plan", "question", "questions", "input"}
_PROSE = 6  # words

WEB_RUN = "web__run"  # Codex's, which goes by other names in its hooks and its documents


class Purpose(Enum):
    FETCH = auto()
    SEARCH = auto()
    MAYBE_SEARCH = auto()  # its result will tell
    ANSWER = auto()
    OTHER = auto()


@dataclass(frozen=True, kw_only=True)
class ToolNames:
    """The user's word on what tools are for. Names may hold the wildcards of a shell."""

    fetch: Sequence[str] = ()
    search: Sequence[str] = ()
    other: Sequence[str] = ()
    answer: Sequence[str] = ()

    def purpose(self, name: str) -> Purpose | None:
        named = {Purpose.FETCH: self.fetch, Purpose.SEARCH: self.search, Purpose.OTHER: self.other}
        named[Purpose.ANSWER] = self.answer
        for purpose, patterns in named.items():
            if any(fnmatchcase(n, p) for p in patterns for n in (name, name.split("__")[-1])):
                return purpose
        return None


@dataclass(frozen=True, kw_only=True)
class Request:
    purpose: Purpose
    tool: str
    arguments: Mapping[str, object]  # with names in snake case
    urls: Sequence[str] = ()
    query: str = ""

    @property
    def name(self) -> str:
        """The tool's name as lower-case words: "mcp didread web read"."""
        return tool_names.words(self.tool)

    @property
    def writes_prose(self) -> bool:
        """Whether it only keeps the model's own words: a list of things to do, or a report."""
        path = str(self.arguments.get("file_path") or self.arguments.get("path") or "")
        return "todo" in self.name or (
            tool_names.acts(self.name) and path.endswith((".md", ".txt"))
        )

    @property
    def delegates(self) -> bool:
        return self.name in _DELEGATES

    @property
    def prose(self) -> str:
        """The words among its arguments."""
        leaves = (leaf for leaf in walk(dict(self.arguments)) if isinstance(leaf, str))
        text = "\n\n".join(filter(None, map(str.strip, leaves)))
        return "" if text.lower() in ("success", "done", "completed", "true") else text

    @property
    def may_hold_an_answer(self) -> bool:
        """For the call on which a turn ends."""
        is_work = self.command or self.writes_prose or _OF_A_TASK & self.arguments.keys()
        if self.purpose is not Purpose.OTHER or is_work or self.tool.endswith("check_answer"):
            return False
        return len(self.prose.split(maxsplit=_PROSE)) >= _PROSE

    @property
    def answers_in_code(self) -> bool:
        return bool(_ANSWERS_IN_CODE.search(str(self.arguments.get("code") or "")))

    @property
    def command(self) -> str:
        """What a shell or an interpreter was given to run."""
        given = (self.arguments.get(key) for key in ("command", "cmd", "code", "script"))
        return " ".join(
            value if isinstance(value, str) else unwrap(value).text.replace("\n", " ")
            for value in given
            if value
        )


def understand(call: ToolCall, named: ToolNames) -> Request:
    name, given = _dispatched(call.name, decoded(call.arguments))
    arguments = {tool_names.snake(str(key)): value for key, value in given.items()}
    if name in (WEB_RUN, "webrun", "web.run") or (
        name == "run" and arguments.keys() & {"search_query", "open"}
    ):
        queries = (search.get("q") for search in objects(arguments.get("search_query")))
        query = str(next(queries, arguments.get("q")) or "web.run")
        return Request(purpose=Purpose.SEARCH, tool=WEB_RUN, arguments=arguments, query=query)
    told, words, verb = (
        named.purpose(name),
        tool_names.words(name),
        tool_names.words(name.split("__")[-1]),
    )
    asked = _urls(arguments)
    if not asked and (told is Purpose.FETCH or (READS.search(verb) and "prompt" in arguments)):
        found = _WEB_ADDRESS.findall(unwrap(arguments).text)
        asked = [urls.without_sentence_punctuation(url) for url in found]
    query = next((unwrap(v).text for k, v in arguments.items() if _QUERY_KEY.fullmatch(k)), "")
    if not (query or asked) and (told is Purpose.SEARCH or "search" in verb.split()):
        query = unwrap(arguments).text
    if told:
        purpose = told
    elif _TAKES_THE_ANSWER.fullmatch(verb):
        purpose = Purpose.ANSWER
    elif tool_names.acts(verb):
        purpose = Purpose.OTHER
    elif asked and not (query and "search" in verb):
        sends = str(arguments.get("method") or "get").lower() != "get"
        purpose = Purpose.OTHER if sends else Purpose.FETCH
    elif not query and _READS_THE_WEB.fullmatch(verb):
        purpose = Purpose.FETCH  # of a page that it names in some way of its own
    elif not query and "search" in verb and SEARCHES_THE_WEB.search(verb):
        purpose = Purpose.SEARCH  # by the provider, which kept the query
    elif not query or SEARCHES_ELSEWHERE.search(words):
        purpose = Purpose.OTHER
    else:
        purpose = Purpose.SEARCH if SEARCHES_THE_WEB.search(words) else Purpose.MAYBE_SEARCH
    return Request(purpose=purpose, tool=name, arguments=arguments, urls=asked, query=query)


def _dispatched(name: str, arguments: object) -> tuple[str, Mapping[str, object]]:
    """The real tool, where one tool only passes calls on to others."""
    if not isinstance(arguments, dict):
        return name, {"input": arguments}
    for key in _ARGUMENT_KEYS:
        if isinstance(inner := decoded(arguments.get(key)), dict):
            real = next((n for k in _NAME_KEYS if isinstance(n := arguments.get(k), str)), None)
            if real or len(arguments) == 1:
                return real or name, inner
    return name, arguments


def _urls(arguments: Mapping[str, object]) -> list[str]:
    """Those under a name such as `url`; failing that, any value that is wholly a URL."""
    named, others = [], []
    for key, given in arguments.items():
        for text in _texts(decoded(given)):
            if _URL_KEY.fullmatch(key):
                named += _BETWEEN_URLS.split(text)
            elif _WEB_ADDRESS.fullmatch(text) and key not in ("query", "q", "pattern", "text"):
                others.append(text)
    tidied = []
    for typed in dict.fromkeys(named or others):
        with contextlib.suppress(UsageError):
            tidied.append(typed if _WEB_ADDRESS.fullmatch(typed) else urls.tidy(typed))
    return tidied


def _texts(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    inner = (item.get("url") if isinstance(item, dict) else item for item in values)
    return [text.strip() for text in inner if isinstance(text, str)]
