"""What goes into a system prompt, and what the user said, in the shapes that frameworks use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from didread.tools.instructions import INSTRUCTIONS


def with_instructions(own: str | Sequence[Any] | None) -> Any:
    """The user's system prompt and then ours, as a string or as blocks, whichever it was."""
    if own and not isinstance(own, str):
        return [*own, {"type": "text", "text": INSTRUCTIONS}]
    return f"{own}\n\n{INSTRUCTIONS}" if own else INSTRUCTIONS


def said(content: object) -> str:
    """The text of a user's message: a string, or parts among which may be images and files."""
    if isinstance(content, list | tuple):
        return "\n".join(filter(None, map(said, content)))
    if isinstance(content, str):
        return content
    text = content.get("text") if isinstance(content, Mapping) else None
    return text if isinstance(text, str) else ""
