"""Codex's rollout files: Responses items in an envelope, beside the host's own events."""

from __future__ import annotations

import re

from didread.transcripts.formats import anthropic, responses
from didread.transcripts.outputs import text_of, unwrap
from didread.transcripts.steps import Aside, Prompt, Step, ToolResult, words

_FROM_THE_HOST = re.compile(r"\s*(?:<\w+[^<>]*>|# AGENTS\.md)")
_HEADER = re.compile(r"(?:.+\n){0,3}?Wall time: .+\n(?:.+\n){0,3}?Output:\n?")
_BAD_EXIT = re.compile(r"(?:exited with code|Exit code:) [1-9]")
_KINDS = ("session_meta", "turn_context", "event_msg", "response_item")


def read(record: object) -> list[Step] | None:
    match record:
        case {"type": "event_msg", "payload": {"type": "user_message", "message": str(text)}}:
            return [Prompt(text)]
        case {"type": "event_msg", "payload": {"last_agent_message": str(text)}}:
            return [words(text, whole=True)]
        case {"type": "response_item", "payload": {"role": "user", "content": content}}:
            text = text_of(content)
            return [Aside(text) if _FROM_THE_HOST.match(text) else Prompt(text)]
        case {"type": "response_item", "payload": {"phase": "commentary"}}:
            return []
        case {"type": "response_item", "payload": {"call_id": str(id), "output": output}}:
            return [_reply(id, output)]
        case {"type": "response_item", "payload": item}:
            return responses.read(item) or anthropic.read(item) or []
        case {"type": "compacted", "payload": summary}:
            return [Aside(unwrap(summary).text)]
        case {"type": kind, "payload": dict()} if kind in _KINDS:
            return []
    return None


def _reply(id: str, output: object) -> ToolResult:
    """The host puts its own lines, on time and exit status, before what a tool returned."""
    match output:
        case str(text) if header := _HEADER.match(text):
            return ToolResult(id, text[header.end() :], is_error=bool(_BAD_EXIT.search(header[0])))
        case [{"text": str(text)}, *rest] if _HEADER.fullmatch(text):
            return ToolResult(id, rest)
    return ToolResult(id, output)
