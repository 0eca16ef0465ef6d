"""What happens in a run, whichever format recorded it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from didread.values.ledger import Entry, Grade


@dataclass(frozen=True, slots=True)
class Prompt:
    """The user speaks, which opens a turn."""

    text: str


@dataclass(frozen=True, slots=True)
class Aside:
    """Text that a host put before the model: instructions, a summary, a sub-agent's report."""

    text: str
    is_report: bool = False  # a sub-agent's


@dataclass(frozen=True, slots=True)
class Said:
    """The model's words, as blocks in an API's own shape, which may carry citations."""

    blocks: list[Any]
    whole: bool = False  # it stands for all that was said since the last call
    like_a_call: str = ""  # what in it may be a call, if a reply follows


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str  # empty where the format has none, and pairs calls with results by their order
    name: str
    arguments: object
    delegated: bool = False  # a sub-agent's, which may go on while the model answers


@dataclass(frozen=True, slots=True)
class ToolResult:
    id: str
    output: object
    is_error: bool = False
    status: int | None = None  # the HTTP status, where the host kept it
    is_reshaped: bool = False  # the model got this through something else, so its words are unknown


@dataclass(frozen=True, slots=True)
class Graded:
    """The outcome of a tool that the model's provider ran, whose grade the format settles."""

    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Restart:
    """What follows is another conversation."""

    name: str = ""


@dataclass(frozen=True, slots=True)
class Unread:
    """A call, in a shape that no reader knows. Its turn cannot be judged."""

    what: str


Step = Prompt | Aside | Said | ToolCall | ToolResult | Graded | Restart | Unread

# A stretch of the run is missing, so any page may have been read in it.
GAP = Graded([Entry(grade=Grade.UNKNOWN, query="a part of the run that was not kept")])


def words(text: str, *, whole: bool = False) -> Said:
    return Said([{"type": "text", "text": text}], whole)


def delegated(steps: Iterable[Step]) -> Iterator[Step]:
    """Of a sub-agent's run, what counts for the agent that started it."""
    for step in steps:
        if isinstance(step, ToolCall):
            yield replace(step, delegated=True)
        elif not isinstance(step, Prompt | Said | Aside | Restart):
            yield step
