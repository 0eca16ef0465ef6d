"""LangChain messages, as `model_dump`, `messages_to_dict` and `dumpd` each write them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic, chat
from didread.transcripts.outputs import text_of
from didread.transcripts.steps import Aside, Step, ToolCall, ToolResult


def read(record: Any) -> list[Step] | None:
    match record:
        case {"lc": _, "id": [*_, str(kind)], "kwargs": {"content": _} as fields}:
            return _message(kind, dict(fields))
        case {"type": str(kind), "data": {"content": _} as fields}:
            return _message(kind, dict(fields))
        case {"type": str(kind), "content": _}:
            return _message(kind, record)
    return None


def _message(kind: str, fields: dict[str, Any]) -> list[Step] | None:
    content = fields["content"]
    match kind.lower().removesuffix("chunk").removesuffix("message"):
        case "human":
            return anthropic.heard(content)
        case "system":
            return [Aside(text_of(content))]
        case "tool":
            failed = fields.get("status") == "error"
            return [ToolResult(str(fields.get("tool_call_id")), content, is_error=failed)]
        case "ai":
            return [*_content(content), *_calls(fields)]
    return None


def _content(content: Any) -> Iterator[Step]:
    """Blocks are in the provider's own shape, or in LangChain's standard one."""
    for block in content if isinstance(content, list) else [content]:
        match block:
            case {"type": "server_tool_call", "id": str(id), "name": str(name)}:
                yield ToolCall(id, name, block.get("args"))
            case {"type": "server_tool_result", "tool_call_id": str(id)}:
                yield ToolResult(id, block.get("output"), is_error=block.get("status") == "error")
            case {"type": "tool_call" | "tool_call_chunk" | "invalid_tool_call"}:
                pass  # the message lists its calls too
            case _:
                yield from anthropic.said([block or ""])


def _calls(fields: dict[str, Any]) -> Iterator[Step]:
    match fields:
        case {"tool_calls": [_, *_] as calls}:
            for call in calls:
                if isinstance(call, dict):
                    yield ToolCall(str(call.get("id")), str(call.get("name")), call.get("args"))
        case {"additional_kwargs": {"tool_calls": calls}}:
            yield from chat.calls(calls)
