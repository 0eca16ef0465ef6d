"""Claude Code's hook events, and the responses that it understands."""

from __future__ import annotations

from didread.hosts.events import AFTER_TOOL, BEFORE_TOOL, PROMPT, STOP, Event, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from didread.transcripts.steps import Step

WEB_TOOLS = ("WebFetch", "WebSearch")
# The events to install, each with the tools that it is wanted for.
EVENTS = {
    "UserPromptSubmit": None,
    "PreToolUse": "|".join(WEB_TOOLS),
    "PostToolUse": "*",
    "PostToolUseFailure": "*",
    "Stop": None,
}

_LONGEST_MESSAGE = 9_900  # the host's limit is 10,000 characters


def understand(raw: dict[str, Any]) -> Event | None:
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
            return Event(STOP, session, {"answer": answer, "transcript": transcript})
    return None


def respond(event: Event, outcome: Outcome) -> dict[str, Any] | None:
    if not outcome.for_model:
        return {"systemMessage": outcome.for_user[:_LONGEST_MESSAGE]} if outcome.for_user else None
    if event.kind == STOP:
        return {"decision": "block", "reason": outcome.for_model[:_LONGEST_MESSAGE]}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": outcome.for_model}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def replay(facts: dict[str, Any]) -> Iterator[Step]:
    from didread.transcripts.formats import claude_code
    from didread.transcripts.steps import ToolCall, ToolResult

    if "prompt" in facts:
        yield from claude_code.prompt(str(facts["prompt"] or ""), facts["source"] == "system")
    elif "tool_name" in facts:
        yield ToolCall("", str(facts["tool_name"]), facts.get("tool_input"))
        if "error" in facts:
            yield ToolResult("", str(facts["error"]), is_error=True)
        else:
            yield claude_code.reply("", facts.get("tool_response"))
