"""Whole conversations: a list of messages, a request with its response, or a graph's state."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from didread.transcripts import records
from didread.transcripts.formats import (
    anthropic,
    chat,
    gemini_api,
    langchain,
    pydantic_ai,
    responses,
    span_messages,
    streams,
    tagged,
    unread,
    vercel,
)
from didread.transcripts.outputs import decoded, fields_of, objects_in, text_of
from didread.transcripts.steps import GAP, Aside, Graded, Prompt, Step, ToolCall, ToolResult, Unread

Reader = Callable[[object], list[Step] | None]  # None for a record of some other format

_READERS = (
    *(pydantic_ai.read, span_messages.read, vercel.read, gemini_api.read),
    *(langchain.read, responses.read, chat.read, anthropic.read),
)
# In the order in which their contents happened.
_PARTS = (
    *("request", "body", "values", "channel_values", "state", "history", "conversation"),
    *("conversations", "messages", "contents", "automatic_function_calling_history", "input"),
    *("items", "response", "output", "choices", "candidates", "message"),
)
_LISTS_OF_ITS_OWN = ("steps", "events")  # read only where no other part has anything
_SHAREGPT = {
    "human": "user",
    "gpt": "assistant",
    "function_call": "assistant",
    "observation": "tool",
}
_READ = ("content", "parts", "request", "response")  # the last two repeat what went before
_DEEPEST = 6


def first_reading(record: object, readers: Iterable[Reader]) -> list[Step] | None:
    return next((steps for read in readers if (steps := read(record)) is not None), None)


def message(record: object) -> list[Step] | None:
    match record:
        case {"from": str(speaker), "value": content}:
            record = {"role": _SHAREGPT.get(speaker, speaker), "content": content}
    if (steps := first_reading(record, _READERS)) is None:
        return None
    steps = list(tagged.read(steps))
    if steps and not _has_calls(steps):
        steps += unread.calls_among_messages(
            {k: v for k, v in fields_of(record).items() if k not in _READ}
        )
    return steps


def conversation(record: object) -> list[Step]:
    steps = list(_steps(record, 0))
    if all(isinstance(step, Prompt | Aside) for step in steps):
        return []
    # Calls that are kept apart from the messages.
    if not _has_calls(steps):
        return [*unread.calls_in(record), *steps]
    made = {step.name for step in steps if isinstance(step, ToolCall)}
    apart = objects_in(fields_of(record).get("intermediate_steps"))
    others = [call["tool"] for call in apart if isinstance(call.get("tool"), str)]
    return [*(Unread(str(name)) for name in others if name not in made), *steps]


def _has_calls(steps: list[Step]) -> bool:
    return any(isinstance(step, ToolCall | ToolResult | Graded | Unread) for step in steps)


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
            yield from list(_steps(item, depth + 1)) or _unknown(item)
    elif isinstance(value, dict):
        if instructions := text_of([value.get("system"), value.get("instructions")]):
            yield Aside(instructions)
        if _leaves_results_out(value):
            yield GAP
        steps = [step for key in _PARTS for step in _part(value, key, depth)]
        yield from steps
        if all(isinstance(step, Prompt | Aside) for step in steps):
            yield from (step for key in _LISTS_OF_ITS_OWN for step in _part(value, key, depth))


def _part(whole: dict[str, object], key: str, depth: int) -> Iterable[Step]:
    part = whole.get(key)
    if key in ("input", "contents") and isinstance(part, str) and "messages" not in whole:
        return [Prompt(part)]
    if key == "candidates" and isinstance(part, list):
        part = part[:1]  # the others are other answers to the same question
    return _steps(part, depth + 1)


def _unknown(item: object) -> list[Step]:
    return unread.calls_among_messages(item) if message(item) is None else []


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
