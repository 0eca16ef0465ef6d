"""An answer that is not a string: an API's message with its citations, or structured data."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from didread.errors import UsageError

# A string; a response, a message or a list of content blocks, as dicts or as an SDK's objects; or
# a structured answer: a dict, a list, a dataclass or a pydantic model.
Answer = Any

_TEXT = ("text", "output_text")
_UNSPOKEN = ("thinking", "redacted_thinking", "reasoning")
_TOOL_BLOCK_ENDINGS = ("tool_use", "tool_result", "_call", "_call_output")
_CONTAINERS = ("choices", "output", "message", "content")


class Attached(NamedTuple):
    """A citation that came beside the text."""

    url: str
    start: int
    end: int
    cited_text: str  # the source's words, where the API gives them


def answer_text(answer: Answer) -> str:
    """The text that a verdict's places refer to.

    Of a message, all that follows the last use of a tool. Of a structured answer, its JSON.
    """
    return unpack(answer)[0]


def unpack(answer: Answer) -> tuple[str, list[Attached]]:
    if isinstance(answer, str):
        return answer, []
    if not _is_content(answer):
        return _as_json(answer), []
    last: list[tuple[str, Any]] = []
    interrupted = False
    for text, owner in _blocks(answer):
        if text is None:
            interrupted = True
        elif text:
            if interrupted:
                last, interrupted = [], False
            last.append((text, owner))
    attached: list[Attached] = []
    offset = 0
    for text, owner in last:
        attached += _citations(owner, offset, len(text))
        offset += len(text)
    return "".join(text for text, _ in last), attached


def field_of(node: Any, name: str) -> Any:
    return node.get(name) if isinstance(node, Mapping) else getattr(node, name, None)


def _is_list(node: Any) -> bool:
    return isinstance(node, list | tuple)


def _is_content(node: Any) -> bool:
    """By an API's own shapes, since a structured answer may have a `type` or a `content` too."""
    if _is_list(node):
        return not node or any(map(_is_content, node))
    kind = field_of(node, "type")
    if kind in (*_TEXT, "refusal"):
        return isinstance(field_of(node, "text") or field_of(node, "refusal") or "", str)
    if kind in (*_UNSPOKEN, "message", "ai") or str(kind).endswith(_TOOL_BLOCK_ENDINGS):
        return True
    inner = (field_of(node, name) for name in _CONTAINERS)
    return field_of(node, "role") == "assistant" or any(
        part and _is_content(part) for part in inner
    )


def _as_json(answer: Any) -> str:
    from pydantic_core import to_json

    is_model = dataclasses.is_dataclass(answer) or hasattr(answer, "model_dump")
    if not (is_model or isinstance(answer, Mapping | list | tuple | int | float)):
        raise UsageError(
            "An answer is a string; a response, message or content of the Anthropic or OpenAI API;"
            f" or a dict, list, dataclass or pydantic model. It is not {type(answer).__name__}."
        )
    data = dict(answer) if isinstance(answer, Mapping) else answer
    return to_json(data, indent=2, fallback=str, bytes_mode="hex").decode()


def _blocks(node: Any, owner: Any = None) -> Iterator[tuple[str | None, Any]]:
    """Each piece of text with what holds its citations; None where something else intervenes."""
    kind, role = field_of(node, "type"), field_of(node, "role")
    if isinstance(node, str):
        yield node, owner
    elif _is_list(node):
        for child in node:
            yield from _blocks(child)
    elif kind in _TEXT or kind == "refusal":
        yield str(field_of(node, "text") or field_of(node, "refusal") or ""), node
    elif kind in (None, "message", "ai") and role in (None, "assistant"):
        if role:
            yield None, None
        name = next((name for name in _CONTAINERS if field_of(node, name)), None)
        if name:
            content = field_of(node, name)
            yield from _blocks(
                content[:1] if name == "choices" and _is_list(content) else content, node
            )
    elif kind not in _UNSPOKEN:
        yield None, None


def _citations(owner: Any, offset: int, length: int) -> Iterator[Attached]:
    lists = (field_of(owner, "citations"), field_of(owner, "annotations"))
    for note in (note for notes in lists if _is_list(notes) for note in notes):
        note = field_of(note, "url_citation") or note
        url = field_of(note, "url") or field_of(note, "source")
        if isinstance(url, str) and url.lower().startswith(("http://", "https://")):
            start, end = field_of(note, "start_index"), field_of(note, "end_index")
            if not (isinstance(start, int) and isinstance(end, int)):
                start, end = 0, length
            start = min(max(start, 0), length)
            end = min(max(end, start), length)
            yield Attached(
                url, offset + start, offset + end, str(field_of(note, "cited_text") or "")
            )
