"""Inspect's logs. Each sample is a conversation, in messages close to those of OpenAI Chat."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import exchanges
from didread.transcripts.outputs import fields_of, objects, text_of
from didread.transcripts.steps import Restart, Step, ToolCall, ToolResult, delegated, words

_ATTACHED = "attachment://"


def read(record: Any) -> list[Step] | None:
    match record:
        case {"eval": dict(), "samples": list(samples)}:
            return [step for sample in objects(samples) for step in _sample(sample)]
        case {"id": _, "epoch": _, "messages": list()}:
            return list(_sample(record))
    return None


def _sample(sample: dict[str, Any]) -> Iterator[Step]:
    yield Restart(f"sample {sample.get('id')}, epoch {sample.get('epoch')}")
    attachments = fields_of(sample.get("attachments"))
    messages = objects(_resolved(sample.get("messages"), attachments))
    steps = [step for message in messages for step in exchanges.message(message) or ()]
    made = {step.id for step in steps if isinstance(step, ToolCall)}
    # The calls of sub-agents, and of messages that were compacted away, are only among the events.
    for event in objects(sample.get("events")):
        if event.get("event") == "tool" and (id := str(event.get("id"))) not in made:
            event = _resolved(event, attachments)
            if event.get("function") != "submit":
                yield from delegated(_call(id, event))
    yield from steps
    if not steps:
        yield words(text_of(fields_of(sample.get("output")).get("completion")))


def _call(id: str, event: dict[str, Any]) -> Iterator[Step]:
    yield ToolCall(id, str(event.get("function")), event.get("arguments"))
    error = fields_of(event.get("error"))
    yield ToolResult(id, error.get("message") or event.get("result"), is_error=bool(error))


def _resolved(value: Any, attachments: dict[str, Any]) -> Any:
    match value:
        case str() if value.startswith(_ATTACHED):
            return attachments.get(value.removeprefix(_ATTACHED))
        case list():
            return [_resolved(item, attachments) for item in value]
        case dict():
            return {key: _resolved(item, attachments) for key, item in value.items()}
    return value
