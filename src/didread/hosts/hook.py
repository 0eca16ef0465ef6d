"""`didread hook`: one event in on standard input, and any response out."""

from __future__ import annotations

import json
import sys

from didread.config import sources
from didread.hosts import events, journal, keeping, registry
from didread.hosts.events import Event, Outcome
from didread.hosts.journal import Journal
from didread.hosts.registry import HOSTS
from didread.text.sent_back import is_our_complaint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USAGE = f"didread hook {{{','.join(HOSTS)}}} [--max-calls N] [--rounds N]"


def main(arguments: list[str]) -> int:
    """Answer the event on standard input. A fault of ours is status 1: with 2 the host blocks."""
    event = None
    try:
        if sys.stdin.isatty():
            _parse(arguments)  # a person who typed it wrongly should not have to end the input
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        host, options = _parse(arguments)
        if not isinstance(event, dict):
            raise ValueError("an event is one JSON object")
        if (response := respond(host, event, **options)) is not None:
            print(json.dumps(response))
    except Exception as error:
        cause = f"the event is not JSON ({error})" if type(error) is json.JSONDecodeError else error
        print(f"didread hook: nothing was checked: {ascii(str(cause))[1:-1]}", file=sys.stderr)
        # Copilot CLI runs Claude Code's hooks, and there any status but 0 denies the tool.
        return int(not (isinstance(event, dict) and event.get("hook_event_name") == "PreToolUse"))
    return 0


def respond(
    name: str, raw: dict[str, Any], *, max_calls: int | None = None, rounds: int | None = None
) -> dict[str, Any] | None:
    host = registry.events(name)
    if not (event := host.understand(raw)):
        return None
    session, outcome, facts = Journal(name, event.session), Outcome(), event.facts
    is_own_web_tool = facts.get("tool_name") in host.WEB_TOOLS
    if event.kind == events.PROMPT:
        if not is_our_complaint(str(facts["prompt"])):  # which some hosts send as a new prompt
            session.add(journal.PROMPT, keeping.without_secrets(facts))
    elif event.kind == events.STOP:
        if _may_have_used_the_web(session) or host.may_have_used_the_web(event):
            from didread.hosts.review import review_turn

            outcome = review_turn(host, session, event, rounds)
    elif not (is_own_web_tool or keeping.may_use_the_web(facts)):
        if event.kind == events.AFTER_TOOL and (links := keeping.links_only(facts)):
            session.add(journal.OTHER, links)
    elif event.kind == events.AFTER_TOOL:
        session.add(journal.WEB, keeping.whole(facts))
    else:
        outcome = _cap(session, event, max_calls) if is_own_web_tool else outcome
        if facts.get("tool_use_id") and not outcome.for_model:
            # A call that is refused, or in some hosts one that fails, fires no other event.
            session.add(journal.WEB, keeping.whole(facts) | {"began": True})
    return host.respond(event, outcome)


def _may_have_used_the_web(session: Journal) -> bool:
    if session.in_this_turn(journal.WEB) or session.in_this_turn(journal.SENT_BACK):
        return True
    # The report of a sub-agent that ran in the background opens a turn of its own.
    opening = next(session.events(this_turn=True), {})
    return "<task-id>" in str(opening.get("prompt")) and session.has_any(journal.WEB)


def _cap(session: Journal, event: Event, cap: int | None) -> Outcome:
    if cap is None and (usual := sources.one_setting("max_calls")):
        cap = int(usual)
    if cap is None or session.take_call(cap):
        return Outcome()
    reason = (
        f"BUDGET: This call is beyond the cap of {cap} for one prompt. You have not read it."
        " Stop using the web: answer with what you have, and say what went unchecked."
    )
    session.add(journal.WEB, keeping.whole(event.facts | {"error": reason}))
    return Outcome(for_model=reason)


def _parse(arguments: list[str]) -> tuple[str, dict[str, int]]:
    words = iter(part for argument in arguments for part in argument.split("=", 1))
    host, options = "", {}
    for word in words:
        if word in ("--max-calls", "--rounds") and (number := next(words, "")).isdecimal():
            options[word[2:].replace("-", "_")] = int(number)
        elif word in HOSTS and not host:
            host = word
        else:
            raise ValueError(f"cannot use {word}; usage: {USAGE}")
    if not host:
        raise ValueError(f"usage: {USAGE}")
    return host, options
