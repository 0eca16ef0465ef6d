"""A host's events and our outcomes, in terms that are no one host's."""

# Plain classes, since dataclasses and typing take longer to import than an event takes to run.

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROMPT, BEFORE_TOOL, AFTER_TOOL, STOP = "prompt", "before tool", "after tool", "stop"


class Event:
    """`facts` are in the journal's terms. Those in brackets are given only by some hosts.

    | Kind        | Facts                                                                        |
    | PROMPT      | prompt, source                                                               |
    | BEFORE_TOOL | tool_name, tool_input, (tool_use_id, agent_id)                               |
    | AFTER_TOOL  | the same, and tool_response or error                                         |
    | STOP        | answer and transcript, each None if the host gives none                      |
    |             | (running, has_all_words)                                                     |

    `running` lists the sub-agents still at work. With `has_all_words`, the answer comes after
    all else that the model said in the turn.
    """

    def __init__(self, kind: str, session: object, facts: dict[str, Any]) -> None:
        self.kind, self.session, self.facts = kind, session, facts


class Outcome:
    """Words for the model refuse a call, or send an answer back. Those for the user only inform."""

    def __init__(self, *, for_model: str = "", for_user: str = "") -> None:
        self.for_model, self.for_user = for_model, for_user


def last_turn_in(transcript: object, opening: bytes) -> bytes:
    """The lines of a host's record from the last that holds `opening`, or else all of them."""
    import mmap

    if not isinstance(transcript, str):
        return b""
    try:
        with (
            open(transcript, "rb") as file,  # noqa: PTH123
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            return text[text.rfind(b"\n", 0, max(text.rfind(opening), 0)) + 1 :]
    except (OSError, ValueError):
        return b""
