"""Signs of a call in what no reader understood. With them a run is not audited, and never passed.

Formats differ in all but their vocabulary: each names a call, or its result, in a key or a type.
"""

from __future__ import annotations

import re
from functools import lru_cache

from didread.text import tool_names
from didread.transcripts.outputs import fields_of, objects_in
from didread.transcripts.steps import Step, Unread

_OF_A_CALL = (
    r"(?!pre |post |invalid )(?:\w+ )*(?:tool|function) ?"
    r"(?:call|use|result|response|invocation|output|return|execution|request)s?"
)
_HOLDS_CALLS = re.compile(
    rf"{_OF_A_CALL}|intermediate steps|observations?|grounding chunks|search results"
)
_NAMES_A_CALL = re.compile(r"(?:\w+ )*tool (?:name|input|(?:call|use) id)|action input|observation")
_KIND_OF_CALL = re.compile(
    rf"{_OF_A_CALL}(?: \w+)*|tool(?! (?:reference|approval))(?: \w+)*|(?:\w+ )+call(?: \w+)?"
    r"|browser(?: \w+)?|ipython|observation|environment|action|web (?:search|fetch)(?: \w+)*"
)
_KINDS = ("type", "role", "kind", "part_kind", "event", "from", "sender", "source")
_ARGUMENTS = {"args", "arguments", "input", "parameters", "params"}
_NAMES = ("name", "function name", "type", "role", "event")
_OUTCOMES = {"output", "result", "body", "content", "error", "status"}
_NOT_EVENTS = ("tools", "functions", "tool_choice", "toolChoice", "usage", "properties")


def calls_in(value: object) -> list[Step]:
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, list):
            stack += value
        elif isinstance(value, dict):
            if sign := _sign(value):
                return [Unread(sign)]
            stack += (inner for key, inner in value.items() if key not in _NOT_EVENTS)
    return []


def calls_among_messages(value: object) -> list[Step]:
    """Beside what is known to be a run, less will do than in a file that may be anything."""
    if calls := calls_in(value):
        return calls
    hint = next(filter(None, map(_hint, objects_in(value))), "")
    return [Unread(hint)] if hint else []


def _hint(fields: dict[str, object]) -> str:
    """A name with arguments that are no schema, or an event with the page that it got."""
    named = {_words(str(key)): value for key, value in fields.items()}
    name = next((named[key] for key in _NAMES if isinstance(named.get(key), str)), "")
    given = next((named[key] for key in _ARGUMENTS if named.get(key)), None)
    is_schema = "description" in named or not {"type", "properties"}.isdisjoint(fields_of(given))
    has_outcome = not _OUTCOMES.isdisjoint(named)
    if given and not is_schema and (has_outcome or named.keys() & {"name", "function name"}):
        return str(name)
    is_a_read = "url" in named and has_outcome and tool_names.READS.search(_words(str(name)))
    return str(name) if is_a_read else ""


def _sign(fields: dict[str, object]) -> str:
    for key, value in fields.items():
        if not (value and isinstance(key, str)):
            continue
        if not isinstance(value, str):
            if isinstance(value, dict | list) and _HOLDS_CALLS.fullmatch(_words(key)):
                return key
        elif key in _KINDS and _KIND_OF_CALL.fullmatch(_words(value[:60])):
            return value
        elif _NAMES_A_CALL.fullmatch(_words(key)) or (
            key in ("tool", "action", "function") and not _ARGUMENTS.isdisjoint(fields)
        ):
            return key
    return ""


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    return tool_names.words(name[:60])
