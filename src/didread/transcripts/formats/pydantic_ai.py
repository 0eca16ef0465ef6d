"""pydantic-ai's messages, as `all_messages_json()` writes them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic, unread
from didread.transcripts.outputs import objects, text_of
from didread.transcripts.steps import Aside, Prompt, Said, Step, ToolCall, ToolResult


def read(record: Any) -> list[Step] | None:
    match record:
        case {"kind": "request" | "response", "parts": list(parts)}:
            return [step for part in objects(parts) for step in _part(part)]
    return None


def _part(part: dict[str, Any]) -> Iterator[Step]:
    id, content = str(part.get("tool_call_id") or ""), part.get("content")
    failed = part.get("outcome") not in (None, "success")
    match part.get("part_kind"):
        case "user-prompt":
            yield Prompt(text_of(content))
        case "system-prompt":
            yield Aside(text_of(content))
        case "text":
            text = text_of(content)
            yield Said([{"type": "text", "text": text, "citations": part.get("citations")}])
        case "tool-call" | "builtin-tool-call":
            yield ToolCall(id, str(part.get("tool_name")), part.get("args"))
        case "tool-return":
            yield ToolResult(id, content, is_error=failed)
        case "builtin-tool-return":
            yield anthropic.hosted(id, content, failed and (content or "failed"))
        case "retry-prompt":  # of a call, or else of the answer
            yield ToolResult(id, content, is_error=True) if part.get("tool_name") else Aside("")
        case _:
            yield from unread.calls_in(part)
