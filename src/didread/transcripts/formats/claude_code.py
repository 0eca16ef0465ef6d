"""Claude Code's session files and its `stream-json` output, with sub-agents' calls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from didread.errors import UsageError
from didread.text.sent_back import is_our_complaint
from didread.transcripts import files
from didread.transcripts.formats import anthropic
from didread.transcripts.outputs import text_of, unwrap
from didread.transcripts.steps import Aside, Prompt, Step, ToolResult, delegated

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "last-prompt")
FINISHED_TASK = re.compile(r"<task-id>([\w-]+)</task-id>")
_SENT_BACK = "Stop hook feedback"
_NOT_THE_USER = ("<task-notification>", "<bash-stdout>", "<local-command-stdout>")


class Session:
    def __init__(self, path: Path) -> None:
        self._folders = (path.with_suffix("") / "subagents", path.parent)
        self._agents_read: set[str] = set()
        self._is_sub_agents: bool | None = None  # a sub-agent's own file has no main thread

    def read(self, record: Any) -> list[Step] | None:
        match record:
            case {"type": "user" | "assistant", "message": dict()}:
                aside = bool(record.get("isSidechain") or record.get("parent_tool_use_id"))
                if self._is_sub_agents is None:
                    self._is_sub_agents = aside
                if aside and not self._is_sub_agents:
                    return list(delegated(_steps(record)))
                return self._with_sub_agents(record)
            case {"type": "progress", "data": {"message": {"message": dict()} as inner} as data}:
                self._agents_read.add(str(data.get("agentId")))
                return list(delegated(_steps(dict(inner))))
            case {"type": "attachment", "attachment": attachment}:
                return _attached(attachment)
            case {"type": str(), "sessionId": _} | {"type": str(), "session_id": _, "uuid": _}:
                return []
            case {"type": "system" | "result", "session_id": _}:
                return []
            case {"type": kind} if kind in _BOOKKEEPING:
                return []
        return None

    def _with_sub_agents(self, record: dict[str, Any]) -> list[Step]:
        """Their calls count from when they report, which for one in the background is later."""
        steps = _steps(record)
        match record.get("toolUseResult"):
            case {"status": "async_launched"}:
                pass
            case {"agentId": str(agent)}:
                return [*self._agent(agent), *steps]
        match steps:
            case [Prompt() as opening, Aside(text) as report]:
                work = (s for agent in FINISHED_TASK.findall(text) for s in self._agent(agent))
                return [opening, *work, report]
        return steps

    def _agent(self, agent: str) -> Iterator[Step]:
        if agent in self._agents_read or not re.fullmatch(r"[\w-]{1,100}", agent):
            return
        self._agents_read.add(agent)
        for path in (folder / f"agent-{agent}.jsonl" for folder in self._folders):
            try:
                for record in files.records_in(path):
                    if isinstance(record, dict) and isinstance(record.get("message"), dict):
                        yield from delegated(self._with_sub_agents(record))
            except UsageError:
                continue  # the links in its report then count as having passed through a tool


def _steps(record: dict[str, Any]) -> list[Step]:
    message = record["message"]
    if record.get("type") == "assistant":
        if message.get("model") == "<synthetic>":
            return []
        return list(anthropic.said(message.get("content")))
    text = text_of(message.get("content")).lstrip()
    if text.startswith(_NOT_THE_USER):
        return prompt(text)
    if text.startswith(_SENT_BACK):
        return [Aside(text if is_our_complaint(text) else "")]  # its links are no evidence
    if record.get("isMeta") or record.get("isCompactSummary"):
        return [Aside(text)]
    steps = anthropic.heard(message.get("content"))
    match record.get("toolUseResult") or record.get("tool_use_result"), steps:
        case dict(response), [ToolResult() as shown]:
            return [replace(shown, status=reply(shown.id, response).status)]
    return steps


def prompt(text: str, from_the_host: bool = False) -> list[Step]:
    """The host opens turns too, and what it names in them the user has not asked for."""
    if from_the_host or text.lstrip().startswith(_NOT_THE_USER):
        return [Prompt(""), Aside(text, is_report=bool(FINISHED_TASK.search(text)))]
    return [Prompt(text)]


def reply(id: str, response: Any) -> ToolResult:
    """From the object that one of the host's tools returns, which is what a hook gets."""
    match response:
        case {"code": int(status), "url": _} | {"code": int(status), "result": _}:
            return ToolResult(id, response.get("result", ""), status=status)
        case {"stdout": str(text)}:
            return ToolResult(id, text)
    return ToolResult(id, response)


def _attached(attachment: object) -> list[Step]:
    """Files and memories that the host put before the model. Hooks' output may be our own."""
    match attachment:
        case {"type": str(kind)} if not kind.startswith("hook"):
            return [Aside(text)] if "://" in (text := unwrap(attachment).text) else []
    return []
