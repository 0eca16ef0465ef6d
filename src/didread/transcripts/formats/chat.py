"""OpenAI Chat Completions: the messages that call tools, answer them, or cite a built-in search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic
from didread.transcripts.outputs import text_of
from didread.transcripts.steps import GAP, Said, Step, ToolCall, ToolResult


def read(record: Any) -> list[Step] | None:
    match record:
        case {"role": "tool" | "function"}:
            id = record.get("tool_call_id") or record.get("name")
            return [ToolResult(str(id), record.get("content"))]
        case {"role": "assistant", "tool_calls": [_, *_] as made}:
            return [*anthropic.said(record.get("content")), *calls(made)]
        case {"role": "assistant", "function_call": {"name": str()} as function}:
            return [*anthropic.said(record.get("content")), *calls([{"function": function}])]
        case {"role": "assistant", "annotations": [_, *_] as cited}:
            # The search that these cite left no other trace.
            text = text_of(record.get("content"))
            return [GAP, Said([{"type": "text", "text": text, "annotations": cited}])]
    return None


def calls(made: object) -> Iterator[ToolCall]:
    for call in made if isinstance(made, list) else ():
        match call:
            case {"function": {"name": str(name)} as tool} | {
                "custom": {"name": str(name)} as tool
            }:
                arguments = tool.get("arguments") or tool.get("input")
                yield ToolCall(str(call.get("id") or name), name, arguments)
