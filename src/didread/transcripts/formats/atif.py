"""Harbor's Agent Trajectory Interchange Format, with its sub-agents and continuations."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from didread.errors import UsageError
from didread.text import gemini_results
from didread.transcripts import files
from didread.transcripts.formats import codex, tagged
from didread.transcripts.outputs import fields_of, objects, text_of
from didread.transcripts.steps import GAP, Aside, Restart, Step, ToolCall, delegated, words

_MOST_FILES = 200


class Trajectories:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened = {path.name}

    def read(self, record: Any) -> list[Step] | None:
        match record:
            case {"schema_version": str(version), "steps": list()} if version.startswith("ATIF"):
                return [Restart(), *self._trajectory(record)]
        return None

    def _trajectory(self, trajectory: dict[str, Any], continues: bool = False) -> Iterator[Step]:
        agents = {
            str(agent.get("trajectory_id")): agent
            for agent in objects(trajectory.get("subagent_trajectories"))
        }
        scripts = codex.Rollout()  # results keep the shape that their host gave them
        for step in objects(trajectory.get("steps")):
            if not (continues and step.get("is_copied_context")):
                yield from self._step(step, agents, scripts)
        if name := trajectory.get("continued_trajectory_ref"):
            yield from self._in_file(name, continues=True)

    def _step(
        self, step: dict[str, Any], agents: dict[str, Any], scripts: codex.Rollout
    ) -> Iterator[Step]:
        text, calls = text_of(step.get("message")), objects(step.get("tool_calls"))
        if step.get("source") == "agent":
            yield from (Aside(""), *tagged.read([words(text)] if text and not calls else []))
        else:
            yield codex.heard(text) if step.get("source") == "user" else Aside(text)
        for call in calls:
            id, name = str(call.get("tool_call_id") or ""), str(call.get("function_name"))
            yield from scripts.call(ToolCall(id, name, call.get("arguments")))
        for result in objects(fields_of(step.get("observation")).get("results")):
            for agent in objects(result.get("subagent_trajectory_ref")):
                if embedded := agents.pop(str(agent.get("trajectory_id")), None):
                    yield from delegated(self._trajectory(embedded))
                else:
                    yield from delegated(self._in_file(agent.get("trajectory_path")))
            content = gemini_results.unwrapped(result.get("content"))
            if step.get("source") == "agent":
                yield from scripts.result(str(result.get("source_call_id") or ""), content)
            else:
                yield Aside(text_of(content))

    def _in_file(self, name: object, continues: bool = False) -> list[Step]:
        """Only a file beside this one is opened, whatever folder the record names."""
        name = Path(str(name)).name
        if name in self._opened or len(self._opened) > _MOST_FILES or not name.endswith(".json"):
            return [GAP]
        self._opened.add(name)
        try:
            record = fields_of(next(files.records_in(self._path.with_name(name)), None))
        except (UsageError, ValueError):
            return [GAP]
        return list(self._trajectory(record, continues))
