"""opencode: what `opencode export` and `opencode run --format json` print."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import unread
from didread.transcripts.outputs import fields_of, objects, text_of
from didread.transcripts.steps import (
    Aside,
    Prompt,
    Restart,
    Step,
    ToolCall,
    ToolResult,
    delegated,
    words,
)


def read(record: Any) -> list[Step] | None:
    match record:
        case {"info": dict(info), "messages": list(messages)} if all(
            "parts" in m for m in objects(messages)
        ):
            agents = dict(fields_of(record.get("subagents")))
            return [Restart(text_of(info.get("id"))), *steps(messages, agents)]
        case {"info": {"role": _}, "parts": list()}:
            return list(steps([record], {}))
        case {"type": "step_start", "sessionID": _}:
            return [Aside("")]
        case {"sessionID": _, "part": dict(part)}:
            return list(_part(part, {}))
    return None


def steps(messages: object, agents: dict[str, Any]) -> Iterator[Step]:
    """`agents` has the messages of sub-agents, by their sessions' ids. Each is used up once."""
    for message in objects(messages):
        info, parts = fields_of(message.get("info")), objects(message.get("parts"))
        texts = [part for part in parts if part.get("type") == "text" and not part.get("ignored")]
        if info.get("role") == "user":
            if typed := text_of([part for part in texts if not part.get("synthetic")]):
                yield Prompt(typed)
            yield Aside(text_of([part for part in texts if part.get("synthetic")]))
        elif info.get("summary") is True:
            yield Aside(text_of(texts))
        else:
            yield Aside("")  # a message's words do not continue those of the one before
            yield from (step for part in parts for step in _part(part, agents))


def _part(part: dict[str, Any], agents: dict[str, Any]) -> Iterator[Step]:
    match part:
        case {"type": "text", "text": str(text)}:
            yield words(text)
        case {"type": "tool", "tool": str(name), "state": dict(state)}:
            id = str(part.get("callID") or "")
            yield ToolCall(id, name, state.get("input"))
            agent = str(fields_of(state.get("metadata")).get("sessionId"))
            yield from delegated(steps(agents.pop(agent, None), agents))
            if state.get("status") == "error":
                yield ToolResult(id, state.get("error"), is_error=True)
            elif state.get("status") == "completed":
                # A picture or a PDF comes beside a caption.
                yield ToolResult(
                    id, state.get("output"), is_reshaped=bool(state.get("attachments"))
                )
        case _:
            yield from unread.calls_in(part)
