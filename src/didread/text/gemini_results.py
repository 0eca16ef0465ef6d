"""Gemini CLI wraps what a tool returned. Its hook and its records both need that undone."""

from __future__ import annotations

import json
import re

_FENCE = re.compile(r'<untrusted_context(?: source="[\w-]*")?>\n|\n</untrusted_context>')


def unwrapped(result: object) -> object:
    if isinstance(result, list) and all(isinstance(p, dict) and len(p) == 1 for p in result):
        texts = [part.get("text") for part in result]
        if texts and all(isinstance(text, str) for text in texts):
            result = "\n".join(texts)
    if not isinstance(result, str):
        return result
    if result.startswith("MCP tool '") and (at := result.find('"content":[')) > 0:
        try:
            return json.JSONDecoder().raw_decode(result, at + len('"content":'))[0]
        except (ValueError, RecursionError):
            return result
    return _FENCE.sub("", result)
