"""Claude Code's hook events, and the responses that it understands."""

from __future__ import annotations

from didread.integrations.hooks import journal, keeping
from didread.integrations.hooks.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Event = dict[str, Any]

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


def respond(
    event: Event, *, max_calls: int | None = None, rounds: int | None = None
) -> Event | None:
    name = event.get("hook_event_name")
    if name not in EVENTS:
        return None
    session = Journal("claude-code", event.get("session_id"))
    if name == "UserPromptSubmit":
        session.add(journal.PROMPT, {key: event.get(key) for key in ("prompt", "source")})
    elif name == "PreToolUse":
        return _cap(session, event, max_calls)
    elif name != "Stop":
        _record(session, event)
    elif session.in_this_turn(journal.WEB):
        return _stop(session, event, rounds)
    return None


def _cap(session: Journal, event: Event, cap: int | None) -> Event | None:
    if event.get("tool_name") not in WEB_TOOLS:
        return None
    if cap is None and (usual := journal.setting("max_calls")):
        cap = int(usual)
    if cap is None or session.take_call(cap):
        return None
    reason = (
        f"BUDGET: This call is beyond the cap of {cap} for one prompt. You have not read it."
        " Stop using the web: answer with what you have, and say what went unchecked."
    )
    _record(session, event | {"error": reason})
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _record(session: Journal, event: Event) -> None:
    if event.get("tool_name") in WEB_TOOLS or keeping.may_use_the_web(event):
        session.add(journal.WEB, keeping.whole(event))
    elif links := keeping.links_only(event):
        session.add(journal.OTHER, links)


def _stop(session: Journal, event: Event, rounds: int | None) -> Event | None:
    from didread.integrations.hooks.judging import judge

    outcome = judge(
        session, event.get("last_assistant_message"), event.get("transcript_path"), rounds
    )
    if outcome.for_model:
        session.add(journal.SENT_BACK, {"sent_back": event.get("last_assistant_message")})
        return {"decision": "block", "reason": outcome.for_model[:_LONGEST_MESSAGE]}
    return {"systemMessage": outcome.for_user[:_LONGEST_MESSAGE]} if outcome.for_user else None
