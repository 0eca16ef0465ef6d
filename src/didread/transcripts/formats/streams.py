"""Streamed responses, put together into what the same API returns when it does not stream."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from didread.transcripts.outputs import decoded

_Parts = dict[int, dict[str, Any]]


def assembled(records: Iterable[object]) -> Iterator[object]:
    """Each stream of events becomes messages. All else passes through."""
    blocks: _Parts = {}  # Anthropic Messages
    deltas: list[dict[str, Any]] = []  # OpenAI Chat
    items = 0  # OpenAI Responses
    for record in records:
        match record:
            case {"type": "content_block_start", "index": int(index), "content_block": dict(block)}:
                blocks[index] = {"block": block, "deltas": []}
            case {"type": "content_block_delta", "index": int(index), "delta": dict(delta)}:
                blocks.get(index, {}).get("deltas", []).append(delta)
            case {"type": "message_start" | "message_stop"}:
                yield from _message(blocks)
                blocks = {}
            case {"choices": [{"delta": dict(delta)} as choice, *_]}:
                deltas.append(delta)
                if choice.get("finish_reason"):
                    yield from _chat_message(deltas)
                    deltas = []
            case {"type": "response.output_item.done", "item": item}:
                items += 1
                yield item
            case {"type": "response.completed" | "response.incomplete", "response": dict(response)}:
                yield response | {"output": []} if items else response
                items = 0
            case {"type": str(kind)} if kind.startswith("response."):
                pass
            case _:
                yield record
    yield from _message(blocks)
    yield from _chat_message(deltas)


def _message(blocks: _Parts) -> Iterator[object]:
    content = []
    for part in blocks.values():
        block, deltas = dict(part["block"]), part["deltas"]
        if block.get("type") == "text":
            block["text"] = _joined([block, *deltas], "text")
            block["citations"] = [delta["citation"] for delta in deltas if "citation" in delta]
        elif arguments := _joined(deltas, "partial_json"):
            block["input"] = decoded(arguments)
        content.append(block)
    if content:
        yield {"role": "assistant", "content": content}


def _chat_message(deltas: list[dict[str, Any]]) -> Iterator[object]:
    pieces: dict[str, list[dict[str, Any]]] = {}
    for piece in _listed(deltas, "tool_calls"):
        if isinstance(function := piece.get("function"), dict):
            pieces.setdefault(str(piece.get("index")), []).append(piece | function)
    calls = [
        {
            "id": _joined(call, "id"),
            "function": {k: _joined(call, k) for k in ("name", "arguments")},
        }
        for call in pieces.values()
    ]
    if deltas:
        words = {
            "content": _joined(deltas, "content"),
            "annotations": _listed(deltas, "annotations"),
        }
        yield {"role": "assistant", "tool_calls": calls, **words}


def _joined(parts: list[dict[str, Any]], key: str) -> str:
    return "".join(text for part in parts if isinstance(text := part.get(key), str))


def _listed(parts: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    lists = (found for part in parts if isinstance(found := part.get(key), list))
    return [item for found in lists for item in found if isinstance(item, dict)]
