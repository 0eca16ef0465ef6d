"""What happens in a run, whichever format recorded it."""

from __future__ import annotations

from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Said:
    """The model's words, as blocks in an API's own shape, which may carry citations."""

    blocks: list[Any]
    whole: bool = False  # it stands for all that was said since the last call


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: object
    delegated: bool = False  # a sub-agent's, which may go on while the model answers


@dataclass(frozen=True, slots=True)
class ToolResult:
    id: str
    output: object
    is_error: bool = False
    status: int | None = None  # the HTTP status, where the host kept it


@dataclass(frozen=True, slots=True)
class Graded:
    """The outcome of a tool that the model's provider ran, whose grade the format settles."""

    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Restart:
    """What follows is another conversation."""


Step = Prompt | Aside | Said | ToolCall | ToolResult | Graded | Restart

# A stretch of the run is missing, so any page may have been read in it.
GAP = Graded([Entry(grade=Grade.UNKNOWN, query="a part of the run that was not kept")])


def words(text: str, *, whole: bool = False) -> Said:
    return Said([{"type": "text", "text": text}], whole)
