"""A span's messages, in the conventions of GenAI, OpenInference and Vercel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import anthropic, unread
from didread.transcripts.outputs import decoded, fields_of, objects, text_of
from didread.transcripts.steps import Aside, Prompt, Step, ToolCall, ToolResult, Unread, words

_GENAI_PARTS = ("tool_call", "tool_call_response", "server_tool_call", "server_tool_call_response")
_FLATTENED = re.compile(r"llm\.(input|output)_messages\.(\d{1,6})\.message\.(.+)")
_WITHIN = re.compile(r"(tool_calls|contents)\.(\d{1,6})\.(?:tool_call|message_content)\.(.+)")
_WITHHELD = "__REDACTED__"


def read(record: Any) -> list[Step] | None:
    """A message in the GenAI conventions."""
    match record:
        case {"role": role, "parts": list(parts)} if any(map(_is_genai, objects(parts))):
            return [step for part in objects(parts) for step in _part(part, role)]
    return None


def carried(attributes: dict[str, Any], side: str) -> list[dict[str, Any]]:
    """A span's "input" or "output" messages, each in a shape that some reader knows."""
    if listed := objects(decoded(attributes.get(f"gen_ai.{side}.messages"))):
        return listed if side == "input" else listed[:1]
    if side == "input" and "ai.prompt.messages" in attributes:
        return objects(decoded(attributes["ai.prompt.messages"]))
    if side == "output" and (parts := list(_vercel_output(attributes))):
        return [{"role": "assistant", "content": parts}]
    return _openinference(attributes, side)


def _is_genai(part: dict[str, Any]) -> bool:
    return part.get("type") in _GENAI_PARTS or (part.get("type") == "text" and "text" not in part)


def _part(part: dict[str, Any], role: object) -> Iterator[Step]:
    id = str(part.get("id") or "")
    match part:
        case {"type": "text", "content": str(text)}:
            yield (
                words(text) if role == "assistant" else (Prompt if role == "user" else Aside)(text)
            )
        case {"type": "text"}:
            yield Unread("spans without their content")
        case {"type": "tool_call" | "server_tool_call", "name": str(name)}:
            yield ToolCall(id, name, part.get("arguments", part.get("server_tool_call")))
        case {"type": "tool_call_response"}:
            result = part.get("response", part.get("result"))
            yield anthropic.hosted(id, result) if role == "assistant" else ToolResult(id, result)
        case {"type": "server_tool_call_response"}:
            yield anthropic.hosted(id, part.get("server_tool_call_response"))
        case _:
            yield from unread.calls_in(part)


def _vercel_output(attributes: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if text := text_of(attributes.get("ai.response.text")):
        yield {"type": "text", "text": text}
    for call in objects(decoded(attributes.get("ai.response.toolCalls"))):
        yield call | {"type": "tool-call"}


def _openinference(attributes: dict[str, Any], side: str) -> list[dict[str, Any]]:
    """Its messages are those of OpenAI Chat, with a key for each leaf."""
    messages: dict[int, dict[str, Any]] = {}
    for key, value in attributes.items():
        if (found := _FLATTENED.fullmatch(key)) and found[1] == side and value != _WITHHELD:
            message = messages.setdefault(int(found[2]), {})
            if item := _WITHIN.fullmatch(found[3]):
                items = message.setdefault(f"{item[1]}[]", {})
                if isinstance(items, dict):
                    items.setdefault(int(item[2]), {})[item[3]] = value
            else:
                message[found[3]] = value
    return [_as_chat(message) for _, message in sorted(messages.items())]


def _as_chat(message: dict[str, Any]) -> dict[str, Any]:
    calls, parts = (
        objects([*fields_of(message.get(k)).values()]) for k in ("tool_calls[]", "contents[]")
    )
    spoken = [part for part in parts if part.get("type") in (None, "text")]
    role = "assistant" if message.get("role") == "model" else message.get("role")
    return {
        "role": "tool" if message.get("tool_call_id") else role,
        "content": message.get("content") or text_of(spoken),
        "name": message.get("name"),
        "tool_call_id": message.get("tool_call_id"),
        "tool_calls": [
            {
                "id": c.get("id"),
                "name": c.get("function.name"),
                "arguments": c.get("function.arguments"),
            }
            for c in calls
        ],
    }
