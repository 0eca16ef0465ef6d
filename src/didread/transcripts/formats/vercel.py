"""The Vercel AI SDK: model messages, UI messages, and the steps of a result."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic, unread
from didread.transcripts.outputs import objects, text_of
from didread.transcripts.steps import Aside, Graded, Prompt, Said, Step, ToolCall, ToolResult
from didread.values.ledger import Entry, Grade

_ITS_OWN = ("tool-call", "tool-result", "tool-error", "source")


def read(record: Any) -> list[Step] | None:
    match record:
        case {
            "role": "user" | "system" as role,
            "parts": [{"text": str(), "type": _}, *_] as parts,
        }:
            return [(Prompt if role == "user" else Aside)(text_of(parts))]
        case {"role": "assistant", "parts": list(parts)} if any(
            "type" in p for p in objects(parts)
        ):
            return _parts(objects(parts))
        case {"content": list(parts)} if any(p.get("type") in _ITS_OWN for p in objects(parts)):
            return _parts(objects(parts))
        case {"content": list(parts), "finishReason": _}:
            return _parts(objects(parts))
    return None


def _parts(parts: list[dict[str, Any]]) -> list[Step]:
    # A provider's search shows only in its sources, which may follow the words that rest on them.
    sources = [
        Entry(grade=Grade.SNIPPET, url=part["url"], title=str(part.get("title") or ""))
        for part in parts
        if part.get("type") in ("source", "source-url") and isinstance(part.get("url"), str)
    ]
    hosted = {str(part.get("toolCallId")) for part in parts if part.get("providerExecuted")}
    steps = [step for part in parts for step in _part(part, str(part.get("toolCallId")) in hosted)]
    return [Graded(sources), *steps] if sources else steps


def _part(part: dict[str, Any], is_hosted: bool) -> Iterator[Step]:
    id, arguments = str(part.get("toolCallId") or ""), part.get("input", part.get("args"))
    match part:
        case {"type": "text", "text": str()}:
            yield Said([part])
        case {"type": "tool-call", "toolName": str(name)}:
            yield ToolCall(id, name, arguments)
        case {"type": "tool-result"}:
            output = part.get("output", part.get("result"))
            yield _result(id, output, is_hosted, part.get("isError") is True)
        case {"type": "tool-error"}:
            yield ToolResult(id, part.get("error"), is_error=True)
        case {"type": "tool-invocation", "toolInvocation": dict(call)}:  # version 4
            ended = (
                {"state": "output-available", "output": call["result"]}
                if "result" in call
                else {"state": ""}
            )
            yield from _part(call | ended | {"type": "dynamic-tool"}, is_hosted)
        case {"type": str(kind), "toolCallId": _, "state": state}:
            yield ToolCall(id, str(part.get("toolName") or kind.removeprefix("tool-")), arguments)
            if state == "output-available":
                yield _result(id, part.get("output"), is_hosted)
            elif state in ("output-error", "output-denied"):
                yield ToolResult(id, part.get("errorText"), is_error=True)
        case _:
            yield from unread.calls_in(part)


def _result(id: str, output: Any, is_hosted: bool, is_error: bool = False) -> ToolResult:
    match output:
        case {"type": "error-text" | "error-json" | "execution-denied"}:
            return ToolResult(id, output.get("value") or output.get("reason"), is_error=True)
        case {"type": "text" | "json" | "content", "value": value}:
            output = value
    if is_hosted and not is_error:
        return anthropic.hosted(id, output)
    return ToolResult(id, output, is_error=is_error)
