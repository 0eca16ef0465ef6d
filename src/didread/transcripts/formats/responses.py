"""The items of OpenAI's Responses API, which the Agents SDK and Codex keep too."""

from __future__ import annotations

from typing import Any

from didread.transcripts.outputs import text_of
from didread.transcripts.steps import Graded, Step, ToolCall, ToolResult
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

_NOT_FOR_THE_WEB = (
    "file_search_",
    "image_generation_",
    "tool_search_",
    "mcp_list_",
    "mcp_approval",
)


def read(item: Any) -> list[Step] | None:
    match item:
        case {"type": "web_search_call"}:
            return [Graded(searched(item))]
        case {"type": "function_call" | "custom_tool_call", "call_id": str(id), "name": str(name)}:
            name = f"{item['namespace']}__{name}" if item.get("namespace") else name
            return [ToolCall(id, name, item.get("arguments") or item.get("input"))]
        case {"type": "code_interpreter_call", "id": str(id)}:
            ran = ToolCall(id, "python", {"code": item.get("code")})
            return [ran, ToolResult(id, item.get("outputs") or "")]
        case {"type": "apply_patch_call", "call_id": str(id)}:
            return [ToolCall(id, "apply_patch", item.get("operation"))]
        case {"type": str(kind)} if kind.startswith(_NOT_FOR_THE_WEB):
            return []
        case {"type": "local_shell_call" | "shell_call", "call_id": str(id), "action": action}:
            return [ToolCall(id, "shell", action)]
        case {"type": str(kind), "call_id": str(id)} if kind.endswith("_call_output"):
            return [ToolResult(id, item.get("output"))]
        case {"type": "mcp_call", "id": str(id), "name": str(name)}:
            error = item.get("error")
            reply = ToolResult(id, error or item.get("output"), is_error=bool(error))
            return [ToolCall(id, name, item.get("arguments")), reply]
    return None


def searched(call: dict[str, Any]) -> list[Entry]:
    """No page's text is kept, and a search's hits only if the request asked for them."""
    action = call["action"] if isinstance(call.get("action"), dict) else {}
    url = action["url"] if isinstance(action.get("url"), str) else ""
    asked = action.get("query") or text_of(action.get("queries")) or action.get("type")
    query = "" if url else str(asked or "web search")
    if call.get("status") == "failed":
        return [Entry(grade=Grade.FAILED, url=url, query=query, code=Code.PROVIDER_ERROR)]
    listed = [found for found in (action.get("sources"), call.get("results")) if found]
    hits = [
        Entry(
            grade=Grade.SNIPPET,
            url=hit["url"],
            query=query,
            title=str(hit.get("title") or ""),
            text=str(hit.get("snippet") or ""),
        )
        for found in listed
        for hit in (found if isinstance(found, list) else ())
        if isinstance(hit, dict) and isinstance(hit.get("url"), str) and hit["url"]
    ]
    return hits if hits and not url else [Entry(grade=Grade.UNKNOWN, url=url, query=query)]
