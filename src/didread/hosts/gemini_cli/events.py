"""Gemini CLI's hook events, and the responses that it understands."""

from __future__ import annotations

import re

from didread.hosts.events import AFTER_TOOL, BEFORE_TOOL, PROMPT, STOP, Event, Outcome, last_turn_in
from didread.text import gemini_results

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from didread.transcripts.steps import Step

WEB_TOOLS = ("web_fetch", "google_web_search")
MAY_END_WITH_NO_EVENT = ()
EVENTS = {
    "BeforeAgent": None,
    "BeforeTool": "|".join(WEB_TOOLS),
    "AfterTool": "*",
    "AfterAgent": None,
}

_TURN_STARTS = b'"type":"user","content":[{"text":'
# A call that the user or a policy refuses fires no event.
_MAY_BE_WEB_USE = rb'"name": ?"(?:web_fetch|google_web_search)"|"args": ?\{"(?:ur[il]s?|query)"'


def understand(raw: dict[str, Any]) -> Event | None:
    session = raw.get("session_id")
    match raw.get("hook_event_name"):
        case "BeforeAgent":
            return Event(PROMPT, session, {"prompt": raw.get("prompt"), "source": None})
        case "BeforeTool":
            return Event(BEFORE_TOOL, session, _call(raw))
        case "AfterTool":
            return Event(AFTER_TOOL, session, _call(raw) | _result(raw.get("tool_response")))
        case "AfterAgent":
            facts = {"answer": raw.get("prompt_response"), "transcript": raw.get("transcript_path")}
            return Event(STOP, session, facts | {"has_all_words": True})
    return None


def _call(raw: dict[str, Any]) -> dict[str, Any]:
    name = re.sub("^mcp_", "mcp__", str(raw.get("tool_name")))
    match raw.get("mcp_context"):
        case {"server_name": server, "tool_name": tool}:
            name = f"mcp__{server}__{tool}"
    return {"tool_name": name, "tool_input": raw.get("tool_input")}


def _result(response: object) -> dict[str, Any]:
    match response:
        case {"error": {"message": cause}} | {"error": str(cause)} if cause:
            return {"error": gemini_results.unwrapped(cause)}
        case {"llmContent": content}:
            return {"tool_response": gemini_results.unwrapped(content)}
    return {"tool_response": response}


def respond(event: Event, outcome: Outcome) -> dict[str, Any] | None:
    if outcome.for_model:
        return {"decision": "deny", "reason": outcome.for_model}
    return {"systemMessage": outcome.for_user} if outcome.for_user else None


def may_have_used_the_web(stop: Event) -> bool:
    return bool(re.search(_MAY_BE_WEB_USE, last_turn_in(stop.facts["transcript"], _TURN_STARTS)))


def recorded(stop: Event) -> Iterator[Step]:
    from pathlib import Path

    from didread.transcripts import formats

    return formats.steps_in(Path(str(stop.facts["transcript"])))
