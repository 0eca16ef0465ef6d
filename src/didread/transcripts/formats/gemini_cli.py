"""Gemini CLI's saved chats and its `stream-json` output, with sub-agents' calls."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from didread.errors import UsageError
from didread.text import gemini_results
from didread.transcripts import files
from didread.transcripts.formats import gemini_api
from didread.transcripts.outputs import fields_of, objects, text_of
from didread.transcripts.steps import (
    Aside,
    Prompt,
    Restart,
    Step,
    ToolCall,
    ToolResult,
    Unread,
    delegated,
    words,
)

_FROM_THE_HOST = ("<session_context>", "<state_snapshot>", "<hook_context>", "System: ")
_NOT_SPEECH = ("info", "error", "warning")
# The stream has what the user saw of a result, which for these is not what the model saw.
_ONLY_A_CAPTION = re.compile(
    r"(?:Content processed from prompt\.|Content for \d+ URL.*|Fetched .{1,200} from \S+"
    r'|Search results for ".*" returned\.|)'
)
_A_NAME = re.compile(r"[\w-]{1,100}")


class Session:
    """A chat's file is a log of changes, in which a message comes again each time that it grows."""

    def __init__(self, path: Path, *, is_sub_agents: bool = False) -> None:
        self._path, self._is_sub_agents = path, is_sub_agents
        self._id = ""
        self._seen: set[tuple[str, str]] = set()

    def read(self, record: Any) -> list[Step] | None:
        match record:
            case {"sessionId": str(id), "projectHash": _}:
                is_another = self._id not in ("", id)
                self._id = id
                return [Restart()] * is_another + self._messages(record.get("messages"))
            case {"$set": dict(changed)}:
                return self._messages(changed.get("messages"))
            case {"$patch": _} | {"$rewindTo": _}:
                return []  # what the model has seen, it has seen
            case {"id": str(), "type": "gemini"} | {"id": str(), "type": "user", "content": _}:
                return self._messages([record])
            case {"id": str(), "type": kind, "content": _} if self._id and kind in _NOT_SPEECH:
                return []
            case {"response": str(answer), "stats": {"tools": {"totalCalls": calls}}}:
                return [Restart(), Unread("stats.tools") if calls else words(answer)]
            case {"type": str(), "timestamp": _} | {"tool_id": _} | {"delta": True}:
                return _streamed(record)
            case {"type": "init", "session_id": _}:
                return _streamed(record)
        return None

    def _is_new(self, kind: str, id: object) -> bool:
        count = len(self._seen)
        self._seen.add((kind, str(id)))
        return len(self._seen) > count

    def _messages(self, messages: object) -> list[Step]:
        return [step for message in objects(messages) for step in self._message(message)]

    def _message(self, message: dict[str, Any]) -> Iterator[Step]:
        content = message.get("content")
        parts = objects(content) or [{"text": text_of(content)}]
        text = text_of([part for part in parts if not part.get("thought")])
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        if text and self._is_new("words", message.get("id")):
            if message.get("type") == "gemini":
                yield from (Aside(""), words(text))
            elif message.get("type") == "user":
                yield (Aside if results or text.startswith(_FROM_THE_HOST) else Prompt)(text)
        for call in objects(message.get("toolCalls")):
            yield from self._call(call)
        for result in objects(results):
            if ("call", str(result.get("id"))) in self._seen:
                yield from self._result(str(result["id"]), result)

    def _call(self, call: dict[str, Any]) -> Iterator[Step]:
        id = str(call.get("id"))
        if self._is_new("call", id):
            yield ToolCall(id, str(call.get("name")), call.get("args"))
        yield from self._sub_agent(str(call.get("agentId") or ""))
        for part in objects(call.get("result")):
            if reply := fields_of(part.get("functionResponse")):
                yield from self._result(id, reply)
        if call.get("status") in ("error", "cancelled") and self._is_new("result", id):
            yield ToolResult(id, call.get("resultDisplay"), is_error=True)

    def _result(self, id: str, reply: dict[str, Any]) -> Iterator[Step]:
        if self._is_new("result", id):
            result = gemini_api.function_result(reply)
            yield ToolResult(id, gemini_results.unwrapped(result.output), is_error=result.is_error)

    def _sub_agent(self, agent: str) -> Iterator[Step]:
        are_names = _A_NAME.fullmatch(agent) and _A_NAME.fullmatch(self._id)
        if are_names and not self._is_sub_agents and self._is_new("agent", agent):
            path = self._path.parent / self._id / f"{agent}.jsonl"
            read = Session(path, is_sub_agents=True).read
            with contextlib.suppress(UsageError):
                for record in files.records_in(path):
                    yield from delegated(read(record) or ())


def _streamed(event: dict[str, Any]) -> list[Step] | None:
    match event:
        case {"type": "init", "session_id": _}:
            return [Restart()]
        case {"type": "tool_use", "tool_id": id, "tool_name": str(name)}:
            return [ToolCall(str(id), name, event.get("parameters"))]
        case {"type": "tool_result", "tool_id": id, "status": "error"}:
            cause = fields_of(event.get("error")).get("message") or event.get("output")
            return [ToolResult(str(id), gemini_results.unwrapped(cause), is_error=True)]
        case {"type": "tool_result", "tool_id": id}:
            output = event.get("output") or ""
            is_caption = isinstance(output, str) and _ONLY_A_CAPTION.fullmatch(output[:2000])
            return [ToolResult(str(id), None if is_caption else gemini_results.unwrapped(output))]
        case {"type": "message", "role": "assistant", "content": str(piece), "delta": True}:
            return [words(piece)]
        case {"type": "error", "severity": _, "message": str(notice)}:
            return [Aside("")] if notice.startswith("Agent execution blocked") else []
        case {"type": "result", "stats": _}:
            return []
    return None
