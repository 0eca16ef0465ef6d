"""Codex's rollout files: Responses items in an envelope, beside the host's own events."""

from __future__ import annotations

import re

from didread.transcripts.formats import anthropic, responses
from didread.transcripts.outputs import text_of, unwrap
from didread.transcripts.steps import Aside, Prompt, Step, words

_FROM_THE_HOST = re.compile(r"\s*(?:<\w+[^<>]*>|# AGENTS\.md)")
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
        case {"type": "response_item", "payload": item}:
            return responses.read(item) or anthropic.read(item) or []
        case {"type": "compacted", "payload": summary}:
            return [Aside(unwrap(summary).text)]
        case {"type": kind, "payload": dict()} if kind in _KINDS:
            return []
    return None
