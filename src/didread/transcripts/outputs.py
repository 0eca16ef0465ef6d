"""A tool's output, taken out of the envelopes that protocols and loggers put around it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from didread.text import untrusted_json

_DEEPEST = 24
# What Python prints for an MCP result or a list of its blocks.
_PRINTED_RESULT = re.compile(r"(?:\w+\()?(?:_?meta=.{0,500}? )?(?:content=)?\[TextContent\(")
_PRINTED_TEXT = re.compile(r"""\btext=('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")""")
_PRINTED_FLAG = re.compile(r"\bis_?error=True\b[^'\"]*$", re.IGNORECASE)
_OPENS_AN_OBJECT = re.compile(r"""\s*(?:\[\s*)?\{\s*["']\w+["']:""")
_ESCAPES = re.compile(r"\\++[nrt]?")
_MEDIA = ("image", "image_url", "input_image", "input_file", "document", "resource", "audio")


@dataclass(frozen=True, slots=True)
class Output:
    text: str = ""
    data: object = None  # the lists and objects that it holds, if it is made of them
    is_error: bool = False
    has_media: bool = False
    is_cut: bool = False  # its envelope breaks off, so the model may have seen more than we hold


def unwrap(value: Any, depth: int = 0) -> Output:
    match value:
        case _ if value is None or depth > _DEEPEST:
            return Output()
        case str() if _PRINTED_RESULT.match(value):
            texts = [_literal(text) for text in _PRINTED_TEXT.findall(value)]
            if len(texts) < value.count("TextContent(type='"):
                return _cut(value)
            return _joined(texts, depth, _PRINTED_FLAG.search(value[-200:]) is not None)
        case str():
            if (data := decoded(value)) is not value:
                return unwrap(data, depth + 1)
            is_open = _OPENS_AN_OBJECT.match(value) and not value.rstrip().endswith(("}", "]"))
            return _cut(value) if is_open else Output(value)
        case {"type": "text" | "input_text" | "output_text", "text": str(text)}:
            return unwrap(text, depth + 1)
        case {"source": {"type": "text", "data": str(text)}} | {"resource": {"text": str(text)}}:
            return Output(text)
        case {"type": str(kind)} if kind in _MEDIA:
            return Output(has_media=True)
        case {"content": list(blocks)} if "source" not in value and _are_blocks(blocks):
            return _joined(blocks, depth, True in (value.get("isError"), value.get("is_error")))
        case list() if value and _are_blocks(value):
            return _joined(value, depth)
    return Output("\n".join(_leaves(value)), data=value)


def text_of(content: object) -> str:
    """The words of a message, whose content is a string or a list of blocks."""
    match content:
        case str(text) | {"text": str(text)} | {"source": {"type": "text", "data": str(text)}}:
            return text
        case list():
            return "\n".join(filter(None, map(text_of, content)))
    return ""


def decoded(value: object) -> object:
    """The list or object that a string spells, in JSON or as Python prints it; else the value."""
    if not (isinstance(value, str) and value.lstrip()[:1] in ("{", "[")):
        return value
    try:
        return untrusted_json.loads(value)
    except ValueError:
        printed = _literal(value) if re.match(r"\s*\[?\{?'", value) else None
        return printed if isinstance(printed, dict | list) else value


def objects(value: object) -> list[dict[str, Any]]:
    """The objects in a list that may be missing, or hold other things."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def fields_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def objects_in(data: object) -> Iterator[dict[str, object]]:
    """Every object at any depth, in order."""
    return (value for value in walk(data) if isinstance(value, dict))


def walk(data: object) -> Iterator[object]:
    stack = [data]
    while stack:
        yield (value := stack.pop())
        if isinstance(value, dict | list):
            stack += reversed(value.values() if isinstance(value, dict) else value)


def _leaves(data: object) -> Iterator[str]:
    return (str(v) for v in walk(data) if v is not None and not isinstance(v, dict | list))


def _cut(text: str) -> Output:
    return Output(_ESCAPES.sub(" ", text), is_cut=True)


def _literal(source: str) -> object:
    try:
        return ast.literal_eval(source.strip())
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


def _are_blocks(values: list[object]) -> bool:
    kinds = ("text", "input_text", "output_text", *_MEDIA)
    return all(isinstance(v, dict) and v.get("type") in kinds and "url" not in v for v in values)


def _joined(blocks: list[object], depth: int, is_error: bool = False) -> Output:
    parts = [unwrap(block, depth + 1) for block in blocks]
    data = [part.data for part in parts if part.data is not None]
    return Output(
        text="\n\n".join(part.text for part in parts if part.text),
        data=data[0] if len(data) == 1 else data or None,
        is_error=is_error or any(part.is_error for part in parts),
        has_media=any(part.has_media for part in parts),
        is_cut=any(part.is_cut for part in parts),
    )
