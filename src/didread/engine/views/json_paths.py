"""Where each value of a JSON text stands. It may be cut short, or be one value a line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from didread.text.spans import Span
from didread.text.words import count, one_line

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'({_STRING})(\s*+:)?|[\[\]{{}}]|[^\s,:"\[\]{{}}]++', re.DOTALL)
_ONLY_JSON = re.compile(
    rf"\s*+[\[{{](?:{_STRING}|[\s,:\[\]{{}}]++|-?[0-9][0-9.eE+-]*+|true|false|null)++", re.DOTALL
)
_NAME = re.compile(r'"([A-Za-z_][\w-]{0,60})"')
_SAMPLE = 500
_DEEPEST = 64  # of the steps that a path keeps
_SMALL_OBJECT = 500  # is shown whole around a match
_LONGEST_VALUE = 1500
_MEMBERS_LISTED = 25  # of an object inside another
_DEEPEST_LISTED = 6


@dataclass(slots=True)
class _Value:
    parent: _Value | None
    key: str | int  # a name as it is written, or an index
    start: int  # of its name, if it has one
    opening: str  # its first character
    depth: int
    is_listed: bool  # in an outline
    end: int  # of its first token, until an array or object closes
    is_open: bool = False
    members: int = 0

    @property
    def size(self) -> int:
        """0 while it is not known."""
        return 0 if self.is_open else self.end - self.start

    @property
    def path(self) -> str:
        steps, value = list[str](), self
        while value.parent and len(steps) < _DEEPEST:
            name = _NAME.fullmatch(value.key) if isinstance(value.key, str) else None
            steps.append(f".{name[1]}" if name else f"[{one_line(str(value.key)[:80])}]")
            value = value.parent
        return ("…" if value.parent else "$") + "".join(reversed(steps))


def is_json(text: str) -> bool:
    sample = text[:_SAMPLE].rstrip("truefalsn-")  # which may end inside a word
    return bool(_ONLY_JSON.fullmatch(sample.removesuffix("\\")))


def _values(text: str) -> Iterator[tuple[_Value, bool]]:
    """Each value when it begins, and each array and object again, with true, when it ends."""
    inside: _Value | None = None
    name: re.Match[str] | None = None
    too_deep = 0
    for token in _TOKEN.finditer(text):
        mark = text[token.start()]
        if too_deep or (inside and inside.depth > 4 * _DEEPEST and mark in "[{"):
            too_deep += (mark in "[{") - (mark in "]}")
        elif token[2]:
            name = token
        elif mark not in "]}":
            value = _member(inside, name, token, mark)
            value.is_open = mark in "[{"
            yield value, False
            name, inside = None, value if value.is_open else inside
        elif inside:
            inside.end, inside.is_open = token.end(), False
            yield inside, True
            inside = inside.parent
    while inside:
        inside.end, inside.is_open = len(text), False
        yield inside, True
        inside = inside.parent


def _member(
    parent: _Value | None, name: re.Match[str] | None, token: re.Match[str], mark: str
) -> _Value:
    start = (name or token).start()
    if not parent:
        is_first = start < _SAMPLE and not token.string[:start].strip()
        return _Value(None, "", start, mark, 0, is_first, token.end())
    place, depth = parent.members, parent.depth + 1
    parent.members += 1
    is_typical = (depth == 1 or place < _MEMBERS_LISTED) if name else place == 0
    is_listed = parent.is_listed and is_typical and depth <= _DEEPEST_LISTED
    return _Value(parent, name[1] if name else place, start, mark, depth, is_listed, token.end())


def shape(text: str) -> list[tuple[int, int, str]]:
    """The offset, depth and description of each member. An array's first item stands for all."""
    listed = [value for value, has_ended in _values(text) if value.is_listed and not has_ended]
    return [(value.start, value.depth, f"{value.path}: {_kind(value)}") for value in listed]


def _kind(value: _Value) -> str:
    if value.opening in "[{":
        kind, noun = ("array", "item") if value.opening == "[" else ("object", "key")
        return f"{kind} of {count(value.members, noun)}"
    return {'"': "string", "t": "boolean", "f": "boolean", "n": "null"}.get(value.opening, "number")


def holding(text: str, matches: Iterator[Span]) -> Iterator[tuple[str, Span, int]]:
    """For each match: its value's path, what to show of it, and where the match is."""
    match = next(matches, None)
    waiting: list[tuple[_Value, int]] = []  # their extent is known once the text has gone on
    shown_to = 0

    def settled() -> Iterator[tuple[str, Span, int]]:
        nonlocal shown_to
        for value, focus in waiting:
            if focus >= shown_to:
                start, shown_to = _extent(value, focus)
                yield value.path, (start, shown_to), focus
        waiting.clear()

    for value, has_ended in _values(text):
        if waiting and (value.end if has_ended else value.start) > waiting[-1][1] + _LONGEST_VALUE:
            yield from settled()
        if not (match or waiting):
            return
        while match and not has_ended and match[0] < value.end:
            if not waiting or waiting[-1][0] is not value or match[0] > waiting[-1][1] + 500:
                waiting.append((value, match[0]))
            match = next(matches, None)
    yield from settled()


def _extent(value: _Value, focus: int) -> Span:
    holder = value.parent
    if holder and holder.opening == "{" and 0 < holder.size <= _SMALL_OBJECT:
        return holder.start, holder.end
    if 0 < value.size <= _LONGEST_VALUE:
        return min(value.start, focus), value.end
    start = max(min(value.start, focus), focus - 200)
    return start, min(value.end, start + 700) if value.size else start + 700
