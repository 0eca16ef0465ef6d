"""The events that `plugin.js` sends. opencode tells a plugin of no failure as it happens, so the
plugin waits for the stop, and sends the conversation whole."""

from __future__ import annotations

from didread.hosts import keeping
from didread.hosts.events import BEFORE_TOOL, PROMPT, STOP, Event, Outcome
from didread.text.sent_back import is_our_complaint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from didread.transcripts.steps import Step

WEB_TOOLS = ("webfetch", "websearch")
MAY_END_WITH_NO_EVENT = ()


def understand(raw: dict[str, Any]) -> Event | None:
    session = raw.get("session_id")
    match raw:
        case {"event": "prompt"}:
            return Event(PROMPT, session, {"prompt": raw.get("prompt"), "source": None})
        case {"event": "tool"}:
            facts = {"tool_name": raw.get("tool"), "tool_input": raw.get("args")}
            return Event(BEFORE_TOOL, session, facts)
        case {"event": "idle", "messages": [*_, {"info": {"role": "assistant"} as info} as last]}:
            is_an_answer = not (info.get("error") or info.get("summary"))
            answer = _words(last) if is_an_answer and not _calls([last]) else ""
            return Event(STOP, session, raw | {"answer": answer, "transcript": None})
    return None


def respond(event: Event, outcome: Outcome) -> dict[str, Any] | None:
    if outcome.for_model:
        return {"follow_up" if event.kind == STOP else "deny": outcome.for_model}
    return {"notice": outcome.for_user} if outcome.for_user else None


def may_have_used_the_web(stop: Event) -> bool:
    for message in reversed(stop.facts["messages"]):
        if message["info"]["role"] == "user" and (typed := _words(message)):
            return is_our_complaint(typed)
        if any(map(_may_use_the_web, _calls([message]))):
            return True
    return False


def recorded(stop: Event) -> Iterator[Step]:
    from didread.transcripts.formats import opencode

    return opencode.steps(stop.facts["messages"], dict(stop.facts.get("subagents") or {}))


def _may_use_the_web(call: dict[str, Any]) -> bool:
    name, state = call["tool"], call["state"]
    use = {"tool_input": state.get("input"), "tool_response": state.get("output")}
    # An MCP server's tool is named SERVER_TOOL.
    use["tool_name"] = f"mcp__{name}" if "_" in name else name
    return name in (*WEB_TOOLS, "task") or keeping.may_use_the_web(use)


def _calls(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [part for message in messages for part in message["parts"] if part["type"] == "tool"]


def _words(message: dict[str, Any]) -> str:
    parts = (part for part in message["parts"] if part["type"] == "text")
    return "".join(part["text"] for part in parts if not part.get("synthetic"))
