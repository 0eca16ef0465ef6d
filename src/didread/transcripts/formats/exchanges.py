"""Whole conversations: a list of messages, a request with its response, or a graph's state."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from didread.transcripts import records
from didread.transcripts.formats import anthropic, chat, langchain, responses, streams
from didread.transcripts.outputs import decoded, text_of
from didread.transcripts.steps import GAP, Aside, Prompt, Step, ToolCall, ToolResult

Reader = Callable[[object], list[Step] | None]  # None for a record of some other format

# In the order in which their contents happened.
_PARTS = (
    *("request", "body", "values", "channel_values", "state", "history", "conversation"),
    *("messages", "input", "items", "response", "output", "choices", "message"),
)
_DEEPEST = 6


def first_reading(record: object, readers: Iterable[Reader]) -> list[Step] | None:
    return next((steps for read in readers if (steps := read(record)) is not None), None)


def message(record: object) -> list[Step] | None:
    return first_reading(record, (langchain.read, responses.read, chat.read, anthropic.read))


def conversation(record: object) -> list[Step]:
    steps = list(_steps(record, 0))
    return steps if any(not isinstance(step, Prompt | Aside) for step in steps) else []


def continues(later: list[Step], earlier: list[Step]) -> bool:
    """Whether one conversation is another with more added. Replayed words lose their citations."""
    before, after = _outline(earlier), _outline(later)
    return len(after) > len(before) > 0 and after[: len(before)] == before


def _outline(steps: list[Step]) -> list[object]:
    return [
        step if isinstance(step, Prompt) else (type(step), step.id)
        for step in steps
        if isinstance(step, Prompt | ToolCall | ToolResult)
    ]


def _steps(value: object, depth: int) -> Iterator[Step]:
    if depth > _DEEPEST:
        return
    if isinstance(value, str) and value.lstrip().startswith(("event:", "data:")):
        value = list(records.in_lines(value.split("\n")))
    value = decoded(value)
    if (steps := message(value)) is not None:
        yield from steps
    elif isinstance(value, list):
        for item in streams.assembled(value):
            yield from _steps(item, depth + 1)
    elif isinstance(value, dict):
        if instructions := text_of([value.get("system"), value.get("instructions")]):
            yield Aside(instructions)
        if _leaves_results_out(value):
            yield GAP
        for key in _PARTS:
            if key == "input" and isinstance(value.get(key), str) and "messages" not in value:
                yield Prompt(value[key])
            else:
                yield from _steps(value.get(key), depth + 1)


def _leaves_results_out(request: dict[str, object]) -> bool:
    """The provider holds the earlier turns, or was told to drop what its tools returned."""
    tools = request.get("tools")
    drops = isinstance(tools, list) and any(
        isinstance(tool, dict) and tool.get("response_inclusion") == "excluded" for tool in tools
    )
    held = "model" in request and (
        request.get("previous_response_id") or request.get("conversation")
    )
    return drops or (bool(held) and not isinstance(held, list))
