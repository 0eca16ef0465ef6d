"""What the hook keeps of a tool's use. Most tools see the user's own data, and leave only links."""

from __future__ import annotations

import json
import re

from didread.text import tool_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    ToolUse = dict[str, Any]

_KEPT = ("tool_name", "tool_input", "tool_response", "error")
_LINK = r"https?://[^\s\"'\\]+"
_ASKS_FOR_A_PAGE = r'(?i)"https?://|"\w*ur[il]s?"'
_HAS_A_QUERY = r'(?i)"\w*(?:quer(?:y|ies)|keywords?)"|"q"|search"'
# The words of a command that say where it went: not its headers, its data or its other arguments.
_WHERE_IT_WENT = (
    r"[;|&]|\b(?:curl|wget|git clone|gh(?: (?:issue|pr) \w+(?: #?\d+\b)?| repo \w+ [\w./-]+)?)\b"
    rf"|(?:-R|--repo)[ =][\w./-]+|\brepos/[\w./-]+|{_LINK}|(?<=\s)(?:[a-z0-9-]+\.)+[a-z]+/[\w./-]*"
)


def may_use_the_web(use: ToolUse) -> bool:
    tool, given = str(use.get("tool_name")), json.dumps(use.get("tool_input"))
    if not tool.startswith("mcp__"):
        return "didread" in given and tool_names.OUR_COMMAND.search(_command(use)) is not None
    name = tool_names.words(tool)
    if tool_names.acts(tool_names.words(tool.rpartition("__")[2])):
        return False
    if re.search(_ASKS_FOR_A_PAGE, given):
        return True
    if tool_names.SEARCHES_ELSEWHERE.search(name) or not re.search(_HAS_A_QUERY, f'{tool}"{given}'):
        return False
    return bool(tool_names.SEARCHES_THE_WEB.search(name) or _links(use.get("tool_response")))


def whole(use: ToolUse) -> ToolUse:
    kept = {key: use[key] for key in _KEPT if key in use}
    if isinstance(given := kept.get("tool_input"), dict):
        safe = {key: value for key, value in given.items() if key.lower() != "headers"}
        kept["tool_input"] = json.loads(_redacted(json.dumps(safe)))
    return kept


def links_only(use: ToolUse) -> ToolUse | None:
    given, reply = use.get("tool_input"), use.get("error") or use.get("tool_response")
    arguments: ToolUse = {"text": _links(given)}
    returned = _links(reply)
    if re.search(r"https?://|\b(?:curl|wget|gh|git clone)\b", command := _command(use)):
        arguments["command"] = _redacted(" ".join(["…", *re.findall(_WHERE_IT_WENT, command)]))
        printed = reply.get("stdout") if isinstance(reply, dict) else reply
        returned = tool_names.opening(str(printed)) + (f"\n{returned}" if returned else "")
    if isinstance(given, dict):
        arguments |= {key: given[key] for key in ("owner", "repo") if key in given}
    if not (returned or any(arguments.values())):
        return None
    if isinstance(given, dict) and "file_path" in given:
        arguments["file_path"] = f".{str(given['file_path']).rpartition('.')[2][:4]}"
    outcome = "error" if "error" in use else "tool_response"
    return {"tool_name": use.get("tool_name"), "tool_input": arguments, outcome: returned}


def _command(use: ToolUse) -> str:
    given = use.get("tool_input")
    return str(given.get("command", "")) if isinstance(given, dict) else ""


def _links(value: object) -> str:
    found = re.findall(rf"{_LINK}|github\.com:[\w./-]+", json.dumps(value, ensure_ascii=False))
    return _redacted(" ".join(found))


def _redacted(text: str) -> str:
    if "@" not in text and "=" not in text:
        return text
    from didread.text import urls

    return urls.redact(text)
