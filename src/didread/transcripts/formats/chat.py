"""OpenAI Chat Completions: the messages that call tools, answer them, or cite a built-in search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic
from didread.transcripts.outputs import fields_of, text_of
from didread.transcripts.steps import GAP, Said, Step, ToolCall, ToolResult, Unread


def read(record: Any) -> list[Step] | None:
    match record:
        case {"role": "tool" | "function"}:
            id = str(record.get("tool_call_id") or record.get("name") or "")
            if error := record.get("error"):  # Inspect's addition
                return [ToolResult(id, fields_of(error).get("message") or error, is_error=True)]
            if "content" not in record:
                return None
            return [ToolResult(id, record["content"])]
        case {"role": "assistant", "tool_calls": [_, *_] as made}:
            return [*anthropic.said(record.get("content")), *calls(made)]
        case {"role": "assistant", "function_call": {"name": str()} as function}:
            return [*anthropic.said(record.get("content")), *calls([{"function": function}])]
        case {"role": "assistant", "annotations": [_, *_] as cited}:
            # The search that these cite left no other trace.
            text = text_of(record.get("content"))
            return [GAP, Said([{"type": "text", "text": text, "annotations": cited}])]
    return None


def calls(made: object) -> Iterator[Step]:
    for call in made if isinstance(made, list) else ():
        match call:
            case {"function": {"name": str(name)} as tool} | {
                "custom": {"name": str(name)} as tool
            }:
                arguments = tool.get("arguments") or tool.get("input")
                yield ToolCall(str(call.get("id") or ""), name, arguments)
            case {"function": str(name), "arguments": arguments} | {
                "name": str(name),
                "arguments": arguments,
            }:
                yield ToolCall(str(call.get("id") or ""), name, arguments)
            case _:
                yield Unread("tool_calls")
