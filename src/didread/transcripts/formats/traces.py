"""The steps in the traces of one conversation.

Each request to the model repeats the history, and a tool's own span tells of a call a third time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from didread.transcripts.formats import exchanges, span_messages
from didread.transcripts.outputs import decoded, text_of
from didread.transcripts.steps import (
    Aside,
    Prompt,
    Said,
    Step,
    ToolCall,
    ToolResult,
    Unread,
    delegated,
    words,
)

_WITHHELD = "__REDACTED__"


@dataclass(frozen=True, kw_only=True)
class Span:
    trace: str
    id: str
    parent: str
    start: str  # in any notation that sorts
    name: str
    attributes: dict[str, Any]
    error: str

    def get(self, *keys: str) -> Any:
        values = (self.attributes.get(key) for key in keys)
        return next((value for value in values if value not in (None, _WITHHELD)), None)

    @property
    def kind(self) -> str:
        return str(self.get("openinference.span.kind", "gen_ai.operation.name", "ai.operationId"))

    @property
    def is_tool(self) -> bool:
        return self.kind in ("TOOL", "execute_tool", "ai.toolCall") or self.name == "ai.toolCall"

    @property
    def is_agent(self) -> bool:
        """It spans others, and repeats the first and last that they say."""
        return self.kind in ("AGENT", "CHAIN", "invoke_agent", "ai.generateText", "ai.streamText")

    def messages(self, side: str) -> list[Step]:
        carried = span_messages.carried(self.attributes, side)
        return [step for message in carried for step in exchanges.message(message) or ()]


def conversation(traces: list[list[Span]]) -> Iterator[Step]:
    main = _Thread()
    for trace in traces:
        threads, owners = {"": main}, _tools_above(trace)
        main.starts_a_trace = True
        steps: list[Step] = []
        late: list[Step] = []  # a tool's result follows the work of the sub-agent that it ran
        for span in trace:
            thread = threads.setdefault(owner := owners[span.id], _Thread())
            found = [] if span.is_agent else thread.follow(span)
            if owner:
                steps += delegated(found)
            elif found:
                cut = len(found) - span.is_tool
                steps, late = steps + late + found[:cut], found[cut:]
        steps += late
        has_models = any(
            span.messages("output") for span in trace if not (span.is_agent or owners[span.id])
        )
        yield from steps if has_models else _around(trace, steps)


def _tools_above(trace: list[Span]) -> dict[str, str]:
    """For each span, the tool in which it ran, if any."""
    spans = {span.id: span for span in trace}
    owners: dict[str, str] = {}
    for span in trace:
        unknown = []
        while span.id not in owners:
            owners[span.id] = ""
            unknown.append(span)
            span = spans.get(span.parent, span)
        for child in reversed(unknown):
            if parent := spans.get(child.parent):
                owners[child.id] = parent.id if parent.is_tool else owners[parent.id]
    return owners


def _around(trace: list[Span], steps: list[Step]) -> list[Step]:
    """With no span of the model's, the agent's may have the question and the answer."""
    for span in trace:
        answer = span.get("output.value", "final_result", "ai.response.text")
        if span.is_agent and (said := span.messages("output") or (answer and [words(str(answer))])):
            asked = span.messages("input") or [Prompt(text_of(span.get("input.value")))]
            return [*asked, *steps, *said]
    is_a_run = steps or any(span.kind not in ("EMBEDDING", "embeddings") for span in trace)
    return [*steps, Unread("spans without their content")] if is_a_run else []


class _Thread:
    """One agent's history, of which each step must come out once."""

    def __init__(self) -> None:
        self._told: Counter[object] = Counter()
        self._open: list[ToolCall] = []
        self.starts_a_trace = False

    def follow(self, span: Span) -> list[Step]:
        if span.is_tool:
            steps = self._tool(span)
        elif span.kind == "RETRIEVER":
            return [Aside(str(span.attributes))]
        else:
            heard, said = self._not_yet_told(span.messages("input")), span.messages("output")
            steps = [*heard, Aside(""), *said] if said else heard
        for step in steps:
            self._told[_key(step)] += 1
            if isinstance(step, ToolCall):
                self._open.append(step)
            elif isinstance(step, ToolResult):
                self._close(step.id)
        return steps

    def _not_yet_told(self, history: list[Step]) -> list[Step]:
        count: Counter[object] = Counter()
        new = []
        for step in history:
            count[key := _key(step)] += 1
            # A request need not repeat the history, and a user may say the same thing twice.
            opens = self.starts_a_trace and isinstance(step, Prompt) and step is history[-1]
            if count[key] > self._told[key] or opens:
                new.append(step)
        self.starts_a_trace &= not history
        return new

    def _tool(self, span: Span) -> list[Step]:
        name = str(span.get("gen_ai.tool.name", "tool.name", "ai.toolCall.name") or span.name)
        id = span.get("gen_ai.tool.call.id", "ai.toolCall.id", "tool_call.id", "tool.id")
        given = span.get("gen_ai.tool.call.arguments", "ai.toolCall.args", "input.value")
        result = span.get("gen_ai.tool.call.result", "ai.toolCall.result", "output.value")
        if span.get("ai.toolCall.result"):  # it is JSON, even if only a string
            result = (_as_list(decoded(f"[{result}]")) or [result])[0]
        named = [call for call in self._open if call.name == name]
        alike = [c for c in named if c.id == id] or [
            c for c in named if decoded(c.arguments) == decoded(given)
        ]
        steps: list[Step] = []
        if not (call := next(iter(alike or ([] if id else named)), None)):
            if given is None and result is None:
                return [Unread("spans without their content")]
            steps.append(call := ToolCall(str(id or span.id), name, given))
        if result is not None or span.error:
            steps.append(ToolResult(call.id, result or span.error, is_error=bool(span.error)))
        return steps

    def _close(self, id: str) -> None:
        if call := next((call for call in self._open if call.id == id), None):
            self._open.remove(call)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _key(step: Step) -> object:
    match step:
        case ToolCall(id) | ToolResult(id):
            return type(step), id
        case Said(blocks):
            return Said, text_of(blocks).strip()
    return repr(step)
