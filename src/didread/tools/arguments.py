"""Arguments as models really send them, made into those that a tool declares."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from typing import Any

from didread.errors import UsageError
from didread.text import untrusted_json
from didread.text.switches import SWITCH_WORDS
from didread.tools.specs import MOST_URLS, Tool

# What models carry over from other fetch and search tools.
_OTHER_NAMES = {"urls": "url", "q": "query", "start_index": "offset", "max_length": "max_chars"}
_WHOLE_NUMBER = re.compile(r"([0-9]{1,15})(?:\.0*)?")
_BETWEEN_URLS = re.compile(r"[,;]?(?<!\s)\s++(?=<?https?://)|,(?=https?://)")
_BARE_LIST = re.compile(r"\[\s*(https?://[^\[\]]+)\]")


def understood(tool: Tool, arguments: object) -> dict[str, Any]:
    """The tool's own arguments in their declared types. Null, blank and unknown ones drop out."""
    if not isinstance(given := _decoded(arguments or {}), Mapping):
        raise UsageError("The arguments must be one JSON object.")
    values: dict[str, Any] = {}
    for sent_as, value in given.items():
        name = _OTHER_NAMES.get(sent_as) or str(sent_as)
        value = value.strip() if isinstance(value, str) else value
        if name not in tool.parameters or value in (None, "", []):
            continue
        if name == "url":
            earlier, later = values.get(name, []), _urls(value)
            values[name] = [*dict.fromkeys(later + earlier if sent_as == name else earlier + later)]
        else:
            values[name] = _typed(name, tool.parameters[name].get("type"), value)
    if (required := next(iter(tool.parameters))) not in values:
        raise UsageError(f"{tool.name} needs the argument {required}.")
    if "url" in values and not 0 < len(values["url"]) <= MOST_URLS:
        raise UsageError(f"One call reads at least 1 URL, and at most {MOST_URLS}.")
    return values


def _typed(name: str, kind: str | None, value: object) -> object:
    if kind == "string":
        if type(value) not in (str, int, float):
            raise UsageError(f"{name} must be text.")
        return str(value)
    word = "0" if str(value).lower() in ("null", "none") else str(value).lower()
    if kind == "boolean":
        if word not in SWITCH_WORDS:
            raise UsageError(f"{name} must be true or false.")
        return SWITCH_WORDS[word]
    if not (number := _WHOLE_NUMBER.fullmatch(word)):
        raise UsageError(f"{name} must be a whole number, 0 or more.")
    return int(number[1])


def _urls(value: object) -> list[str]:
    """Without the blanks that a model puts in a field for which it has no use."""
    listed = _decoded(value)
    if isinstance(listed, str):
        listed = bare[1] if (bare := _BARE_LIST.fullmatch(listed)) else listed
        listed = _BETWEEN_URLS.split(listed) if listed.startswith(("http", "<")) else [listed]
    if not (isinstance(listed, list) and all(isinstance(url, str | None) for url in listed)):
        raise UsageError("url must be a URL, or a list of URLs.")
    urls = (url.strip() for url in listed if url)
    return [url for url in urls if url.lower() not in ("", "null", "none")]


def _decoded(value: object) -> object:
    """Models put lists and objects inside strings, at times with Python's quotation marks."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        for spelling in (value, value.replace("'", '"')):
            with contextlib.suppress(ValueError):
                return untrusted_json.loads(spelling)
    return value
