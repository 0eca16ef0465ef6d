"""A host's events and our outcomes, in terms that are no one host's."""

# Plain classes, since dataclasses and typing take longer to import than an event takes to run.

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROMPT, BEFORE_TOOL, AFTER_TOOL, STOP = "prompt", "before tool", "after tool", "stop"


class Event:
    """`facts` are in the journal's terms.

    | Kind        | Facts                                                      |
    | PROMPT      | prompt, source                                             |
    | BEFORE_TOOL | tool_name, tool_input                                      |
    | AFTER_TOOL  | tool_name, tool_input, and tool_response or error          |
    | STOP        | answer and transcript, each None if the host gives none    |
    """

    def __init__(self, kind: str, session: object, facts: dict[str, Any]) -> None:
        self.kind, self.session, self.facts = kind, session, facts


class Outcome:
    """Words for the model refuse a call, or send an answer back. Those for the user only inform."""

    def __init__(self, *, for_model: str = "", for_user: str = "") -> None:
        self.for_model, self.for_user = for_model, for_user
