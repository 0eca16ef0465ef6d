"""Claude Code's hook events, and the responses that it understands."""

from __future__ import annotations

from didread.hosts.events import AFTER_TOOL, BEFORE_TOOL, PROMPT, STOP, Event, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from didread.transcripts.steps import Step

WEB_TOOLS = ("WebFetch", "WebSearch")
MAY_END_WITH_NO_EVENT = ()
# The events to install, each with the tools that it is wanted for.
EVENTS = {
    "UserPromptSubmit": None,
    "PreToolUse": "WebFetch|WebSearch|mcp__.*",
    "PostToolUse": "*",
    "PostToolUseFailure": "*",
    "Stop": None,
}

_LONGEST_MESSAGE = 9_900  # the host's limit is 10,000 characters
# Cursor, VS Code and Copilot CLI run the hooks in this host's settings, with events of their own.
_OF_ANOTHER_PROGRAM = {"conversation_id", "cursor_version", "sessionId", "tool_result"}


def understand(raw: dict[str, Any]) -> Event | None:
    if _OF_ANOTHER_PROGRAM & raw.keys() or ("timestamp" in raw and "permission_mode" not in raw):
        return None
    return event_in(raw)


def event_in(raw: dict[str, Any]) -> Event | None:
    session = raw.get("session_id")
    match raw.get("hook_event_name"):
        case "UserPromptSubmit":
            return Event(PROMPT, session, {key: raw.get(key) for key in ("prompt", "source")})
        case "PreToolUse":
            return Event(BEFORE_TOOL, session, raw)
        case "PostToolUse" | "PostToolUseFailure":
            return Event(AFTER_TOOL, session, raw)
        case "Stop":
            answer, transcript = raw.get("last_assistant_message"), raw.get("transcript_path")
            facts = {"answer": answer, "transcript": transcript, "running": _running(raw)}
            return Event(STOP, session, facts)
    return None


def _running(stop: dict[str, Any]) -> list[str]:
    tasks = [task for task in stop.get("background_tasks") or () if isinstance(task, dict)]
    return [str(task.get("id")) for task in tasks if task.get("status") in (None, "running")]


def respond(event: Event, outcome: Outcome) -> dict[str, Any] | None:
    if not outcome.for_model:
        return {"systemMessage": outcome.for_user[:_LONGEST_MESSAGE]} if outcome.for_user else None
    if event.kind == STOP:
        return {"decision": "block", "reason": outcome.for_model[:_LONGEST_MESSAGE]}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": outcome.for_model}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def may_have_used_the_web(stop: Event) -> bool:
    return False  # every call fires an event, if only as it begins


def recorded(stop: Event) -> Iterator[Step]:
    return iter(())
