"""The Gemini API: contents, responses with their grounding, and ADK's events.

Names are in camel case on the wire, and in snake case in the Python library's dumps.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.text import tool_names, urls
from didread.transcripts.formats import unread
from didread.transcripts.grading.searches import REDIRECTOR
from didread.transcripts.outputs import fields_of, objects, objects_in, text_of
from didread.transcripts.steps import GAP, Aside, Graded, Prompt, Said, Step, ToolCall, ToolResult
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

_Fields = dict[str, Any]


def read(record: Any) -> list[Step] | None:
    match record:
        case {"content": {"parts": list()} as content}:  # a candidate, or an event
            if record.get("partial"):
                return []
            return _message(dict(content), _snake(record), "model")
        case {"parts": list(parts)} if not any("type" in part for part in objects(parts)):
            return _message(record, {}, "user") if parts else None
    return None


def retrievals(metadata: object) -> list[Entry]:
    """The pages that the URL context tool went for. Their text is never given."""
    entries = []
    for fields in map(_snake, objects_in(metadata)):
        url, status = fields.get("retrieved_url"), str(fields.get("url_retrieval_status"))
        if isinstance(url, str) and url:
            if status.endswith("SUCCESS"):
                entries.append(Entry(grade=Grade.OPAQUE, url=url))
            else:
                code = Code.LOGIN_WALL if status.endswith("PAYWALL") else Code.PROVIDER_ERROR
                entries.append(Entry(grade=Grade.FAILED, url=url, code=code))
    return entries


def function_result(reply: _Fields) -> ToolResult:
    id, response = str(reply.get("id") or reply.get("name") or ""), reply.get("response")
    match response:
        case {"error": error} if error:
            return ToolResult(id, error, is_error=True)
        case {"output": value, **rest} | {"result": value, **rest} if not rest:
            return ToolResult(id, value)
    return ToolResult(id, response)


def _snake(fields: object) -> _Fields:
    return {tool_names.snake(str(k)): v for k, v in fields_of(fields).items() if v is not None}


def _message(content: _Fields, beside: _Fields, usual_role: str) -> list[Step]:
    parts = [_snake(part) for part in objects(content["parts"])]
    if (role := content.get("role") or usual_role) not in ("model", "assistant"):
        replies = [step for part in parts if "text" not in part for step in _part(part, [])]
        text = text_of(parts)
        if role == "user" and not replies:
            return [Prompt(text)]
        return [*replies, Aside(text)] if text else replies
    grounding = _snake(beside.get("grounding_metadata"))
    chunks = [fields_of(chunk.get("web")) for chunk in objects(grounding.get("grounding_chunks"))]
    found = retrievals(beside.get("url_context_metadata"))
    retrieved = {entry.url for entry in found}
    found += (hit for hit in _hits(grounding, chunks) if hit.url not in retrieved)
    steps: list[Step] = [Graded(found)] if found else []
    cited = _cited(grounding, chunks, parts)
    return steps + [s for n, part in enumerate(parts) for s in _part(part, cited.get(n, []))]


def _part(part: _Fields, cited: list[_Fields]) -> Iterator[Step]:
    match part:
        case {"thought": True}:
            pass
        case {"text": str(text)}:
            yield Said([{"type": "text", "text": text, "annotations": cited}])
        case {"function_call": {"name": str(name)} as call}:
            yield ToolCall(str(call.get("id") or ""), name, call.get("args"))
        case {"function_response": dict(reply)}:
            yield function_result(reply)
        case _:
            yield from unread.calls_in(part)


def _hits(grounding: _Fields, chunks: list[_Fields]) -> list[Entry]:
    query = text_of(grounding.get("web_search_queries")).partition("\n")[0]
    hits = [
        Entry(grade=Grade.SNIPPET, url=web["uri"], query=query, title=text_of(web.get("title")))
        for web in chunks
        if text_of(web.get("uri")) and isinstance(web["uri"], str)
    ]
    are_hidden = (query and not hits) or any(urls.host(hit.url) == REDIRECTOR for hit in hits)
    return hits + GAP.entries * bool(are_hidden)


def _cited(
    grounding: _Fields, chunks: list[_Fields], parts: list[_Fields]
) -> dict[int, list[_Fields]]:
    """The citations of each part. The API counts in bytes of UTF-8, and we in characters."""
    spoken = {n: text_of(p) for n, p in enumerate(parts) if "text" in p and not p.get("thought")}
    encoded = {n: text.encode(errors="replace") for n, text in spoken.items()}
    cited: dict[int, list[_Fields]] = {}
    for support in map(_snake, objects(grounding.get("grounding_supports")) if spoken else ()):
        segment, numbers = _snake(support.get("segment")), support.get("grounding_chunk_indices")
        index = segment.get("part_index")
        part = index if isinstance(index, int) and index in spoken else next(reversed(spoken))
        place = {
            key: len(encoded[part][: max(at, 0)].decode(errors="ignore"))
            for key in ("start_index", "end_index")
            if isinstance(at := segment.get(key, 0), int)
        }
        for number in numbers if isinstance(numbers, list) else ():
            if isinstance(number, int) and 0 <= number < len(chunks):
                cited.setdefault(part, []).append({"url": chunks[number].get("uri"), **place})
    return cited
