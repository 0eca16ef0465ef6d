"""JSON, with the comments and trailing commas that some hosts allow, edited in place."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from didread.hosts.settings.changes import Table
from didread.text import untrusted_json

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_GAP = re.compile(rf"(?:\s++|{_COMMENT})*+")
_KEY = re.compile(rf"({_STRING}){_GAP.pattern}:{_GAP.pattern}")
_SCALAR = re.compile(rf"{_STRING}|[\w.+-]++")
_STRUCTURE = re.compile(rf"{_STRING}?|({_COMMENT})|([\[{{])|([\]}}])")
_LAST_COMMA = re.compile(rf"{_STRING}?|(,)(?=\s*+[\]}}])")


@dataclass(frozen=True)
class Json:
    comments: bool = False
    trailing_commas: bool = False

    def loads(self, text: str) -> Any:
        if self.comments:
            text = _STRUCTURE.sub(lambda t: re.sub(".", " ", t[0]) if t[1] else t[0], text)
        if self.trailing_commas:
            text = _LAST_COMMA.sub(lambda token: " " if token[1] else token[0], text)
        try:
            return untrusted_json.loads(text)
        except ValueError as error:
            raise ValueError(f"it is not valid JSON ({error})") from None

    def dumps(self, table: Table) -> str:
        return json.dumps(table, indent=2, ensure_ascii=False) + "\n"

    def rewritten(self, text: str, before: Table, after: Table) -> str:
        step = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        start = _past(_GAP, text, 0)
        end = _end_of_value(text, start)
        inside = _rewritten(text[start:end], before, after, "", step[0] if step else "  ")
        return text[:start] + inside + text[end:]


@dataclass
class _Member:
    lead: str  # space and comments, from the comma or bracket before
    label: str  # an object's key, to past the colon
    value: str
    trail: str = ""  # up to the comma after, if there is one

    @property
    def key(self) -> str:
        return str(json.loads(found[1])) if (found := _KEY.match(self.label)) else ""


def _rewritten(source: str, old: Any, new: Any, indent: str, step: str) -> str:
    if old == new:
        return source
    if type(old) is not type(new) or not isinstance(new, dict | list):
        return _dumped(new, indent, step)
    members, closing, ends_in_a_comma = _members(source)
    lines = [member.lead.rpartition("\n")[2] for member in members if "\n" in member.lead]
    inner = re.split(r"\S", lines[0])[0] if lines else indent + step
    is_one_line = bool(members) and "\n" not in source
    pairs, added = _paired(members, old, new)
    kept, comments = [], ""
    for member, pair in zip(members, pairs, strict=True):
        if pair is None:
            comments += _comments_of(member, inner)
            continue
        member.lead, comments = _after(comments, member.lead), ""
        member.value = _rewritten(member.value, *pair, inner, step)
        kept.append(member)
    closing = _after(comments, closing)
    for label, value in added:
        if is_one_line:
            kept.append(_Member(" ", label, json.dumps(value, ensure_ascii=False)))
        else:
            note = closing.rstrip()
            kept.append(_Member(f"{note}\n{inner}", label, _dumped(value, inner, step)))
            closing = closing[len(note) :] if "\n" in closing[len(note) :] else f"\n{indent}"
    body = ",".join(m.lead + m.label + m.value + m.trail for m in kept)
    body += "," * (ends_in_a_comma and bool(kept)) + closing
    return source[0] + (body if body.strip() else "") + source[-1]


def _paired(
    members: list[_Member], old: Any, new: Any
) -> tuple[list[tuple[Any, Any] | None], list[tuple[str, Any]]]:
    """Each member's old and new value, or None if it goes; and the members to add."""
    pairs: list[tuple[Any, Any] | None] = []
    if isinstance(new, dict):
        last = {member.key: member for member in members}  # of a repeated key, it alone counts
        for member in members:
            key = member.key
            change = (old[key], new.get(key)) if last[key] is member else (None, None)
            pairs.append(change if key in new else None)
        return pairs, [(f"{json.dumps(key)}: ", new[key]) for key in new if key not in old]
    left = list(new)
    for number, item in enumerate(old):
        goes = len(old) - number > len(left) and left[:1] != [item]
        pairs.append(None if goes else (item, left.pop(0)))
    return pairs, [("", item) for item in left]


def _members(source: str) -> tuple[list[_Member], str, bool]:
    """With what stands before the closing bracket, and whether a comma does."""
    members: list[_Member] = []
    at = 1
    while (start := _past(_GAP, source, at)) < len(source) - 1:
        value = _past(_KEY, source, start) if source[0] == "{" else start
        end = _end_of_value(source, value)
        members.append(_Member(source[at:start], source[start:value], source[value:end]))
        if source[comma := _past(_GAP, source, end)] != ",":
            return members, source[end:-1], False
        members[-1].trail, at = source[end:comma], comma + 1
    return members, source[at:-1], bool(members)


def _end_of_value(text: str, start: int) -> int:
    if text[start] not in "[{":
        return _past(_SCALAR, text, start)
    depth = 0
    for token in _STRUCTURE.finditer(text, start):
        depth += bool(token[2]) - bool(token[3])
        if not depth:
            break
    return token.end()


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _comments_of(member: _Member, indent: str) -> str:
    """They are the user's, though what they stand beside is ours."""
    within = _STRUCTURE.finditer(member.label + member.value + member.trail)
    return member.lead.rstrip() + "".join(f"\n{indent}{t[1]}" for t in within if t[1])


def _after(comments: str, gap: str) -> str:
    return f"{comments}\n{gap}" if "//" in comments and not gap.startswith("\n") else comments + gap


def _dumped(value: Any, indent: str, step: str) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", f"\n{indent}")
