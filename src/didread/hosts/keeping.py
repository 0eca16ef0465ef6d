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
_NEVER_KEPT = ("headers", "cookies", "auth")
_IDS = ("tool_use_id", "agent_id")
_LINK = r"https?://[^\s\"'\\]+"
_ASKS_FOR_A_PAGE = r'(?i)"https?://|"\w{0,40}ur[il]s?"'
_HAS_A_QUERY = r'(?i)"\w{0,40}(?:quer(?:y|ies)|keywords?)"|"q"|search"'
# The words of a command that say where on GitHub it went: not its data or its other arguments.
_ON_GITHUB = (
    r"[;|&]|\b(?:git clone|gh(?: (?:issue|pr) \w+(?: #?\d+\b)?| repo \w+ [\w./-]+)?)\b"
    rf"|(?:-R|--repo)[ =][\w./-]+|\brepos/[\w./-]+|{_LINK}"
)
_A_SECRET = r"pass(?:word|wd|phrase)|secret|api[_ -]?key|(?:access|auth)[_ -]?token"
# "password: X", or "the password is X" where X is no plain word. A URL's own are `redact`'s job.
_LABELLED = (
    rf"(?i)((?:{_A_SECRET})(?:[\"']? ?[:=] {{0,3}}| is (?=\S{{0,40}}[\d_!@#$%]))[\"']?)"
    r"(?!redacted)[^\s\"'\\&)<]{4,}"
)
_FENCE = r"<(untrusted-web-text-[0-9a-f]{16})>\n"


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
        kept["tool_input"] = {k: v for k, v in given.items() if k.lower() not in _NEVER_KEPT}
    return dict(without_secrets(kept)) | _ids(use)


def links_only(use: ToolUse) -> ToolUse | None:
    given, reply = use.get("tool_input"), use.get("error") or use.get("tool_response")
    arguments: ToolUse = {"text": _links(given)}
    returned = _links(reply)
    if re.search(r"https?://|\b(?:curl|wget|gh|git clone)\b", command := _command(use)):
        from didread.text import downloads

        fetches = [f"; curl {address}" for address in downloads.addresses(command)]
        arguments["command"] = " ".join(["…", *re.findall(_ON_GITHUB, command), *fetches])
        printed = reply.get("stdout") if isinstance(reply, dict) else reply
        opening = tool_names.opening(str(printed).removeprefix("Output: "))
        returned = opening + (f"\n{returned}" if returned else "")
    if isinstance(given, dict):
        arguments |= {key: given[key] for key in ("owner", "repo") if key in given}
    if not (returned or any(arguments.values())):
        return None
    if isinstance(given, dict) and "file_path" in given:
        arguments["file_path"] = f".{str(given['file_path']).rpartition('.')[2][:4]}"
    outcome = "error" if "error" in use else "tool_response"
    kept = {"tool_name": use.get("tool_name"), "tool_input": arguments, outcome: returned}
    return dict(without_secrets(kept)) | _ids(use)


def without_secrets(value: Any) -> Any:
    """Each string is cleaned by itself, so no cleaning can break the structure around it."""
    if isinstance(value, list):
        return [without_secrets(item) for item in value]
    if isinstance(value, dict):
        return {
            _clean(key): "redacted" if _is_secret(key, item) else without_secrets(item)
            for key, item in value.items()
        }
    if not isinstance(value, str) or (clean := _clean(value)) == value:
        return value
    if value.lstrip().startswith(("{", "[")):
        try:
            return json.dumps(without_secrets(json.loads(value)), ensure_ascii=False)
        except (ValueError, RecursionError):
            pass
    return _with_fences_mended(value) if "<untrusted-web-text-" in value else clean


def _is_secret(key: str, value: object) -> bool:
    return isinstance(value, str) and re.search(rf"(?i)(?:{_A_SECRET})$", key[-20:]) is not None


def _clean(text: str) -> str:
    if re.search(r"[@=%]|/[^\s/]{8}", text):
        from didread.text.redaction import redact

        text = redact(text)
    return re.sub(_LABELLED, r"\1redacted", text) if re.search(f"(?i){_A_SECRET}", text) else text


def _with_fences_mended(text: str) -> str:
    """One of our own results counts only while its fence bears the hash of its text."""
    from didread.values.results import fenced

    parts, at = [], 0
    while found := re.compile(_FENCE).search(text, at):
        if (end := text.find(closing := f"\n</{found[1]}>", found.end())) < 0:
            break
        inside, whole = text[found.end() : end], text[found.start() : end + len(closing)]
        parts.append(_clean(text[at : found.start()]))
        parts.append(fenced(_clean(inside)) if fenced(inside) == whole else _clean(whole))
        at = end + len(closing)
    return "".join([*parts, _clean(text[at:])])


def _ids(use: ToolUse) -> ToolUse:
    return {key: str(use[key]) for key in _IDS if use.get(key)}


def _command(use: ToolUse) -> str:
    given = use.get("tool_input")
    return str(given.get("command", "")) if isinstance(given, dict) else ""


def _links(value: object) -> str:
    found = re.findall(rf"{_LINK}|github\.com:[\w./-]+", json.dumps(value, ensure_ascii=False))
    return " ".join(found)
