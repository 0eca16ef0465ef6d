"""From a session's journal back to the steps of a run."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from didread.transcripts.formats import claude_code
from didread.transcripts.steps import Step, ToolCall, ToolResult

Facts = dict[str, Any]

_NO_RESULT = "The call ended with no result: it was refused, or it failed."


def steps(
    events: Iterable[Facts],
    *,
    running: Collection[str],
    known: Collection[str],
    may_be_silent: Collection[str],
) -> Iterator[Step]:
    """A call that began and never ended has failed, unless it is `known` from the host's record,
    or its tool may end well with no event. The work of `running` sub-agents does not count yet."""
    events = [facts for facts in events if facts.get("agent_id") not in running]
    ended = {facts.get("tool_use_id") for facts in events if "began" not in facts} | {*known}
    reported = {agent for facts in events for agent in _reporting(facts)}
    held: dict[str, list[Step]] = {agent: [] for agent in reported}
    for facts in events:
        if "prompt" in facts:
            opening, *report = claude_code.prompt(_text(facts), facts.get("source") == "system")
            # A sub-agent in the background works in one turn, and is heard in a later one.
            work = (step for agent in _reporting(facts) for step in held.pop(agent, ()))
            yield from (opening, *work, *report)
        elif "tool_name" in facts and not ("began" in facts and facts["tool_use_id"] in ended):
            call = _call(facts, facts["tool_name"] in may_be_silent)
            if (agent := facts.get("agent_id")) in held:
                held[agent] += call
            else:
                yield from call


def _text(prompt: Facts) -> str:
    return str(prompt["prompt"] or "")


def _reporting(facts: Facts) -> list[str]:
    return claude_code.FINISHED_TASK.findall(_text(facts)) if "prompt" in facts else []


def _call(facts: Facts, may_be_silent: bool) -> list[Step]:
    call = ToolCall("-", str(facts["tool_name"]), facts.get("tool_input"), "agent_id" in facts)
    if "error" in facts:
        return [call, ToolResult(call.id, facts["error"] or "", is_error=True)]
    if "began" in facts and not may_be_silent:
        return [call, ToolResult(call.id, _NO_RESULT, is_error=True)]
    return [call, claude_code.reply(call.id, facts.get("tool_response"))]
