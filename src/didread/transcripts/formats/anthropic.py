"""Anthropic Messages, with client and server tools. A plain message of any API fits here too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from didread.transcripts.formats import gemini_api, responses, unread
from didread.transcripts.outputs import decoded, text_of
from didread.transcripts.steps import Aside, Prompt, Said, Step, ToolCall, ToolResult, words

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
_A_STATUS = 300  # characters


def read(record: Any) -> list[Step] | None:
    match record:
        case {"role": "assistant", "content": content}:
            return list(said(content))
        case {"role": "user", "content": content}:
            return heard(content)
        case {"role": "system" | "developer", "content": content}:
            return [Aside(text_of(content))]
    return None


def said(content: Any) -> Iterator[Step]:
    for block in content if isinstance(content, list) else [content or ""]:
        match block:
            case str():
                yield words(block)
            case {"type": "text" | "output_text", "text": str()}:
                yield Said([block])
            case {"type": "tool_use", "tool_type": _, "id": str(id), "name": str(name)}:  # Inspect
                yield ToolCall(id, name, block.get("arguments"))
                yield hosted(id, block.get("result"), block.get("error"))
            case {"type": kind, "id": str(id), "name": str(name)} if kind in _CALLS:
                yield ToolCall(id, name, block.get("input"))
            case {"tool_use_id": str(id)}:
                yield _reply(id, block)
            case _:
                steps = responses.read(block)
                yield from unread.calls_among_messages(block) if steps is None else steps


def heard(content: object) -> list[Step]:
    replies: list[Step] = []
    attached: list[Step] = []
    for block in content if isinstance(content, list) else ():
        match block:
            case {"tool_use_id": str(id)}:
                replies.append(_reply(id, block))
            case {"source": {"url": str(url)}} | {"type": "search_result", "source": str(url)}:
                attached.append(Aside(url))
            case _:
                replies += unread.calls_in(block)
    text = text_of(content)
    if not replies:
        return [Prompt(text), *attached]
    # Words that come along with tool results go on with the turn, and do not open one.
    return [*replies, Aside(text), *attached] if text else [*replies, *attached]


def hosted(id: str, result: object, error: object = None) -> ToolResult:
    """The result of a tool that the model's provider ran, as a framework passes it on."""
    if error:
        return ToolResult(id, error, is_error=True)
    result = decoded(result)
    if statuses := gemini_api.retrievals(result):
        pages = [{"url": entry.url, "error": entry.code} for entry in statuses]
        return ToolResult(id, pages, is_reshaped=True)
    reply = _reply(id, {"content": result})
    # Most providers keep what they found to themselves, and say only that the call is over.
    is_kept = reply.is_error or "://" in str(result) or len(str(result)) > _A_STATUS
    return reply if is_kept else ToolResult(id, None)


def _reply(id: str, block: dict[str, Any]) -> ToolResult:
    content = block.get("content")
    match content:
        case {"error_code": code} | {"errorCode": code}:
            return ToolResult(id, str(code), is_error=True)
        case {"url": url, "content": {"source": {"type": "text", "data": text}} as document}:
            return ToolResult(id, {"final_url": url, "title": document.get("title"), "text": text})
        case {"type": "web_fetch_result", "content": document}:
            return ToolResult(id, [document])
        case [{"type": "web_search_result"}, *_]:
            # The text of a hit is encrypted.
            hits = [hit for hit in content if isinstance(hit, dict)]
            return ToolResult(
                id, [{"url": hit.get("url"), "title": hit.get("title")} for hit in hits]
            )
    return ToolResult(id, content, is_error=block.get("is_error") is True)
