"""OpenTelemetry spans, as OTLP JSON or one object each. They come in any order, so all are held."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from didread.transcripts.formats.traces import Span, conversation
from didread.transcripts.outputs import fields_of, objects, text_of
from didread.transcripts.steps import Restart, Step

_OF_A_MODEL = ("gen_ai.", "openinference.", "llm.", "ai.")
_SAME_CONVERSATION = ("gen_ai.conversation.id", "session.id")
_ERROR = ("2", "ERROR", "STATUS_CODE_ERROR")


@dataclass(frozen=True)
class _Conversation:
    name: str
    traces: list[list[Span]]


def gathered(records: Iterable[object]) -> Iterator[object]:
    """All else passes through. The spans come last, in a record for each conversation."""
    traces: dict[str, dict[str, Span]] = {}
    for record in records:
        if found := _spans_in(record):
            for span in map(_span, found):
                spans = traces.setdefault(span.trace, {})
                spans[span.id or str(len(spans))] = span
        else:
            yield record
    conversations: dict[str, list[list[Span]]] = {}
    ordered = (sorted(spans.values(), key=lambda span: span.start) for spans in traces.values())
    for trace in sorted(ordered, key=lambda trace: trace[0].start):
        if any(key.startswith(_OF_A_MODEL) for span in trace for key in span.attributes):
            names = (span.attributes.get(key) for key in _SAME_CONVERSATION for span in trace)
            name = next((str(name) for name in names if name), f"trace {trace[0].trace}")
            conversations.setdefault(name, []).append(trace)
    yield from (_Conversation(*item) for item in conversations.items())


def read(record: object) -> list[Step] | None:
    if isinstance(record, _Conversation):
        return [Restart(record.name), *conversation(record.traces)]
    return None


def _spans_in(record: Any) -> list[dict[str, Any]]:
    match record:
        case {"resourceSpans": batches} | {"resource_spans": batches} | {"batches": batches}:
            scopes = (_either(batch, "scopeSpans", "scope_spans") for batch in objects(batches))
            return [
                s for each in scopes for scope in objects(each) for s in objects(scope.get("spans"))
            ]
        case {"attributes": _} if _either(record, "context", "traceId", "trace_id"):
            return [record]
        case {"spans": [first, *_] as spans} | {"data": [first, *_] as spans} if _spans_in(first):
            return objects(spans)
    return []


def _either(fields: dict[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key)), "")


def _span(raw: dict[str, Any]) -> Span:
    fields, status = fields_of(raw.get("context")) | raw, fields_of(raw.get("status"))
    attributes = _attributes(raw.get("attributes"))
    for event in objects(raw.get("events")):  # messages may be on one, as an exception is
        attributes = _attributes(event.get("attributes")) | attributes
    failed = str(_either(status, "code", "status_code") or raw.get("status_code")) in _ERROR
    cause = _either(status, "message", "description") or attributes.get("exception.message")
    start = str(
        _either(raw, "startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")
    )
    return Span(
        trace=str(_either(fields, "traceId", "trace_id")),
        id=str(_either(fields, "spanId", "span_id")),
        parent=str(_either(fields, "parentSpanId", "parent_span_id", "parent_id")),
        start=start.zfill(24) if start.isdecimal() else start,
        name=text_of(raw.get("name")),
        attributes=attributes,
        error=(text_of(cause) or "failed") if failed else "",
    )


def _attributes(given: object) -> dict[str, Any]:
    if isinstance(given, list):
        return {str(pair.get("key")): _value(pair.get("value")) for pair in objects(given)}
    return dict(_flattened(fields_of(given), ""))


def _value(typed: object) -> object:
    match next(iter(fields_of(typed).items()), None):
        case ("arrayValue" | "array_value", {"values": values}):
            return [_value(item) for item in objects(values)]
        case ("kvlistValue" | "kvlist_value", {"values": list(pairs)}):
            return _attributes(pairs)
        case (_, value):
            return value
    return None


def _flattened(nested: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """Some viewers export `a.b` as an object in an object."""
    for key, value in nested.items():
        name = f"{prefix}{key}"
        if isinstance(value, list) and name.startswith("llm."):
            value = dict(enumerate(value))
        if isinstance(value, dict) and not name.endswith(("arguments", "result", "value")):
            yield from _flattened(value, f"{name}.")
        else:
            yield name, value
