"""`didread hook`: one event in on standard input, and any response out."""

from __future__ import annotations

import json
import sys

from didread.config import sources
from didread.hosts import events, journal, keeping, registry
from didread.hosts.events import Event, Outcome
from didread.hosts.journal import Journal
from didread.hosts.registry import HOSTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USAGE = f"didread hook {{{','.join(HOSTS)}}} [--max-calls N] [--rounds N]"


def main(arguments: list[str]) -> int:
    """Answer the event on standard input. A fault of ours is status 1: with 2 the host blocks."""
    try:
        host, options = _parse(arguments)
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        if not isinstance(event, dict):
            raise ValueError("an event is one JSON object")
        if (response := respond(host, event, **options)) is not None:
            print(json.dumps(response))
    except Exception as error:
        cause = f"the event is not JSON ({error})" if type(error) is json.JSONDecodeError else error
        print(f"didread hook: nothing was checked: {ascii(str(cause))[1:-1]}", file=sys.stderr)
        return 1
    return 0


def respond(
    name: str, raw: dict[str, Any], *, max_calls: int | None = None, rounds: int | None = None
) -> dict[str, Any] | None:
    host = registry.events(name)
    if not (event := host.understand(raw)):
        return None
    session, outcome = Journal(name, event.session), Outcome()
    is_web_tool = event.facts.get("tool_name") in host.WEB_TOOLS
    if event.kind == events.PROMPT:
        session.add(journal.PROMPT, event.facts)
    elif event.kind == events.AFTER_TOOL:
        _record(session, event, is_web_tool)
    elif event.kind == events.BEFORE_TOOL and is_web_tool:
        outcome = _cap(session, event, max_calls)
    elif event.kind == events.STOP and session.in_this_turn(journal.WEB):
        from didread.hosts.review import review_turn

        outcome = review_turn(host, session, event, rounds)
        if outcome.for_model:
            session.add(journal.SENT_BACK, {"sent_back": event.facts["answer"]})
    return host.respond(event, outcome)


def _record(session: Journal, event: Event, is_web_tool: bool) -> None:
    if is_web_tool or keeping.may_use_the_web(event.facts):
        session.add(journal.WEB, keeping.whole(event.facts))
    elif links := keeping.links_only(event.facts):
        session.add(journal.OTHER, links)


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
