"""Streamed responses, put together into what the same API returns when it does not stream."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from didread.transcripts.outputs import decoded, fields_of

_Parts = dict[int, dict[str, Any]]


def assembled(records: Iterable[object]) -> Iterator[object]:
    """Each stream of events becomes messages. All else passes through."""
    blocks: _Parts = {}  # Anthropic Messages
    deltas: list[dict[str, Any]] = []  # OpenAI Chat
    items = 0  # OpenAI Responses
    chunks: list[dict[str, Any]] = []  # the Gemini API
    for record in records:
        match record:
            case {"candidates": [dict(candidate), *_]} if chunks or not _finishes(candidate):
                chunks.append(candidate)
                if _finishes(candidate):
                    yield from _candidate(chunks)
                    chunks = []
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
    yield from _candidate(chunks)


def _finishes(candidate: dict[str, Any]) -> bool:
    return bool(candidate.get("finishReason") or candidate.get("finish_reason"))


def _candidate(chunks: list[dict[str, Any]]) -> Iterator[object]:
    parts: list[dict[str, Any]] = []
    every = _listed([fields_of(chunk.get("content")) for chunk in chunks], "parts")
    for is_speech, run in groupby(
        every, lambda part: bool(part.get("text")) and not part.get("thought")
    ):
        pieces = list(run)
        parts += [{"text": _joined(pieces, "text")}] if is_speech else pieces
    if chunks:
        metadata = {key: value for chunk in chunks for key, value in chunk.items() if value}
        yield {"candidates": [metadata | {"content": {"role": "model", "parts": parts}}]}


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
