"""Codex's hook events. They have Claude Code's shape, but none tells of a failure or of a search
that OpenAI ran, so a stop reads those from the rollout."""

from __future__ import annotations

import re

from didread.hosts.claude_code import events as claude_code
from didread.hosts.events import Event, Outcome, last_turn_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from didread.transcripts.steps import Step

WEB_TOOLS = MAY_END_WITH_NO_EVENT = ("webrun",)
EVENTS = {
    "UserPromptSubmit": None,
    "PreToolUse": "webrun|mcp__.*",
    "PostToolUse": "*",
    "Stop": None,
}

_TURN_STARTS = b'"task_started"'
_MAY_BE_WEB_USE = (
    rb'"web_search_call"|"namespace": ?"web"|web__run|didread (?:read|search|gather)'
    rb'|"arguments": ?"[^\n]{0,200}?\\"(?:ur[il]s?|query)\\"|tools\.mcp__'
)


def understand(raw: dict[str, Any]) -> Event | None:
    if raw.get("agent_id") and raw.get("hook_event_name") == "UserPromptSubmit":
        return None  # a sub-agent's task opens no turn of the user's
    return claude_code.event_in(raw)


def respond(event: Event, outcome: Outcome) -> dict[str, Any] | None:
    return claude_code.respond(event, outcome)


def may_have_used_the_web(stop: Event) -> bool:
    return bool(re.search(_MAY_BE_WEB_USE, last_turn_in(stop.facts["transcript"], _TURN_STARTS)))


def recorded(stop: Event) -> Iterator[Step]:
    import io

    from didread.transcripts import records
    from didread.transcripts.formats.codex import Rollout

    read, lines = Rollout().read, last_turn_in(stop.facts["transcript"], _TURN_STARTS)
    return (step for line in records.in_stream(io.BytesIO(lines)) for step in read(line) or ())
