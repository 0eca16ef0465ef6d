"""Claude Code's hook events, and the responses that it understands."""

from __future__ import annotations

import json
import re

from didread.integrations.hooks import journal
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
_KEPT = ("tool_name", "tool_input", "tool_response", "error")
_MAY_ASK_THE_WEB = r'(?i)https?://|"\w*(?:ur[il]s?|quer(?:y|ies)|keywords?)"|"q"|search"'
_REACHES_OUT = r"https?://|\b(?:curl|wget|gh|git clone)\b"
_OUR_COMMAND = r"\bdidread (?:read|search)\b"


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
    """Keep what may be web use. Other tools see the user's files: keep only links."""
    kept = {key: event[key] for key in _KEPT if key in event}
    tool, given = str(event.get("tool_name")), event.get("tool_input")
    command = str(given.get("command", "")) if isinstance(given, dict) else ""
    if (
        tool in WEB_TOOLS
        or (tool.startswith("mcp__") and re.search(_MAY_ASK_THE_WEB, json.dumps([tool, given])))
        or ("didread" in command and re.search(_OUR_COMMAND, command))
    ):
        session.add(journal.WEB, kept)
        return
    links = re.findall(r"https?://[^\s\"\\]+", json.dumps(kept, ensure_ascii=False))
    reaches_out = command and re.search(_REACHES_OUT, command)
    if links or reaches_out:
        outcome = "error" if "error" in kept else "tool_response"
        run = {"command": command} if reaches_out else {}
        session.add(journal.OTHER, {"tool_name": tool, "tool_input": run, outcome: " ".join(links)})


def _stop(session: Journal, event: Event, rounds: int | None) -> Event | None:
    from didread.integrations.hooks.judging import judge

    outcome = judge(
        session, event.get("last_assistant_message"), event.get("transcript_path"), rounds
    )
    if outcome.for_model:
        session.add(journal.SENT_BACK, {"sent_back": event.get("last_assistant_message")})
        return {"decision": "block", "reason": outcome.for_model[:_LONGEST_MESSAGE]}
    return {"systemMessage": outcome.for_user[:_LONGEST_MESSAGE]} if outcome.for_user else None
