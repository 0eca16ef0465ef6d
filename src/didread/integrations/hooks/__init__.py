"""Hooks that enforce the check inside a coding agent. Each host is one module here.

A host starts a process for every event. So these modules import next to nothing, store what
happened as it is, and leave all judging to the end of a turn that used the web.
"""

from __future__ import annotations

import json
import sys

HOSTS = {"claude-code": "claude_code"}
USAGE = f"didread hook {{{','.join(HOSTS)}}} [--max-calls N] [--rounds N]"


def main(arguments: list[str]) -> int:
    """Answer the event on standard input. A fault of ours is status 1: with 2 the host blocks."""
    try:
        host, options = _parse(arguments)
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        if not isinstance(event, dict):
            raise ValueError("an event is one JSON object")
        module = __import__(f"{__name__}.{HOSTS[host]}", fromlist=["respond"])
        if (response := module.respond(event, **options)) is not None:
            print(json.dumps(response))
    except Exception as error:
        cause = f"the event is not JSON ({error})" if type(error) is json.JSONDecodeError else error
        print(f"didread hook: nothing was checked: {ascii(str(cause))[1:-1]}", file=sys.stderr)
        return 1
    return 0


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
