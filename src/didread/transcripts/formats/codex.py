"""Codex's rollout files and `exec --json` output: Responses items, beside the host's events."""

from __future__ import annotations

import re
from typing import Any

from didread.text import tool_names
from didread.transcripts.formats import anthropic, responses, unread
from didread.transcripts.formats.code_mode import Script
from didread.transcripts.outputs import fields_of, text_of, unwrap
from didread.transcripts.steps import Aside, Graded, Prompt, Step, ToolCall, ToolResult, words

_FROM_THE_HOST = re.compile(r"\s*(?:<\w++[^<>]*+>|# AGENTS\.md)")
_HEADER = re.compile(r"(?:.{1,200}\n){0,3}?Wall time:? .{1,80}\n(?:.{1,200}\n){0,3}?Output:\n?")
_BAD_EXIT = re.compile(r"(?:exited with code|Exit code:) [1-9]|\AScript (?:failed|terminated)")
_STILL_RUNNING = re.compile(r"Script running with cell ID (\S+)")
_KINDS = ("session_meta", "turn_context", "event_msg", "world_state")
_STREAM = ("thread.started", "turn.completed", "turn.failed", "item.started", "item.updated")


class Rollout:
    def __init__(self) -> None:
        self._direct: set[str] = set()  # the calls that the model made itself
        self._scripts: dict[str, Script] = {}  # by the call that will bring their output
        self._cells: dict[str, Script] = {}  # those that outlived that call

    def read(self, record: object) -> list[Step] | None:
        match record:
            case {"type": "event_msg", "payload": {"type": "user_message", "message": str(text)}}:
                return [Prompt(text)]
            case {"type": "event_msg", "payload": {"last_agent_message": str(text)}}:
                return [words(text, whole=True)]
            case {"type": "event_msg", "payload": {"type": "item_completed", "item": dict(item)}}:
                if str(item.get("id")) not in self._direct and (nested := _call_in(item)):
                    script = next(reversed((self._cells | self._scripts).values()), None)
                    return script.made(*nested) if script else []
                return []
            case {"type": "response_item", "payload": item}:
                return self._item(item)
            case {"type": "compacted", "payload": summary}:
                return [Aside(unwrap(summary).text)]
            case {"type": kind, "payload": dict()} if kind in _KINDS:
                return []
            case {"type": "item.completed", "item": dict(item)}:
                return _streamed(item)
            case {"type": "turn.started"}:
                return [Prompt("")]
            case {"type": kind} if kind in _STREAM:
                return []
        return None

    def call(self, call: ToolCall) -> list[Step]:
        self._direct.add(call.id)
        arguments = unwrap(call.arguments)
        cell = str(fields_of(arguments.data).get("cell_id"))
        if call.name == "exec" and "tools." in arguments.text:
            self._scripts[call.id] = Script(call.id, arguments.text)
        elif call.name == "wait" and cell in self._cells:
            self._scripts[call.id] = self._cells.pop(cell)
        return [call]

    def result(self, id: str, output: object) -> list[Step]:
        """The host puts its own lines, on time and exit status, before what a tool returned."""
        header = ""
        match output:
            case str(text) if found := _HEADER.match(text):
                header, output = found[0], text[found.end() :]
            case [{"text": str(text)}, *rest] if found := _HEADER.match(text):
                first = [{"type": "text", "text": text[found.end() :]}]
                header, output = found[0], first * (found.end() < len(text)) + rest or ""
        self._direct.discard(id)
        reply = ToolResult(id, output, is_error=bool(_BAD_EXIT.search(header)))
        if not (script := self._scripts.pop(id, None)):
            return [reply]
        script.printed(reply)
        if running := _STILL_RUNNING.match(header):
            self._cells[running[1]] = script
        return [*(() if running else script.steps()), ToolResult(id, "")]

    def _item(self, item: Any) -> list[Step]:
        match item:
            case {"role": "user", "content": content}:
                return [heard(text_of(content))]
            case {"phase": "commentary"}:
                return []
            case {"call_id": str(id), "output": output}:
                return self.result(id, output)
        match responses.read(item):
            case [ToolCall() as call]:
                return self.call(call)
            case list(steps):
                return steps
        said = anthropic.read(item)
        return unread.calls_in(item) if said is None else said


def heard(text: str) -> Step:
    return Aside(text) if _FROM_THE_HOST.match(text) else Prompt(text)


def _call_in(item: dict[str, Any]) -> tuple[ToolCall, ToolResult] | None:
    """The host's own account of a call, in a rollout's spelling or a stream's."""
    id, failed = str(item.get("id")), item.get("status") == "failed"
    match tool_names.snake(str(item.get("type"))):
        case "mcp_tool_call":
            name = f"mcp__{item.get('server')}__{item.get('tool')}"
            output = item.get("result") or fields_of(item.get("error")).get("message")
            return ToolCall(id, name, item.get("arguments")), ToolResult(id, output, failed)
        case "command_execution":
            reply = ToolResult(id, item.get("aggregated_output") or "", failed)
            return ToolCall(id, "shell", {"command": item.get("command")}), reply
    return None


def _streamed(item: dict[str, Any]) -> list[Step]:
    match item:
        case {"type": "agent_message", "text": str(text)}:
            return [words(text, whole=True)]
        case {"type": "web_search"}:
            return [Graded(responses.searched(item))]
    return [*call] if (call := _call_in(item)) else unread.calls_in(item)
