"""What a model is told of each tool."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

MOST_URLS = 5
MOST_HITS = 10


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    parameters: Mapping[str, Mapping[str, Any]]  # the first is required

    @property
    def schema(self) -> dict[str, Any]:
        """A new copy each time, since frameworks edit the schemas that they are given."""
        properties = json.loads(json.dumps(self.parameters))
        return {"type": "object", "properties": properties, "required": list(properties)[:1]}


def _parameter(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description}


SEARCH = Tool(
    "web_search",
    "Search the web",
    "Search the web. Results are snippets, not pages: read a page with web_read before you rely"
    " on it. A search that failed starts with its code.",
    {
        "query": _parameter("string", "What to search for."),
        "site": _parameter("string", "A URL: search only the pages at or under it."),
        "max_results": _parameter("integer", f"How many results, at most {MOST_HITS} (5)."),
    },
)
READ = Tool(
    "web_read",
    "Read web pages",
    "Read a web page or document as Markdown. A long page comes a window at a time: read on with"
    " offset, or go straight to what you need with one of find, query and outline. More views of"
    " a page that you have opened are free. A result that starts with a code, such as HTTP_404 or"
    " BOT_WALL, means that you have not read that page.",
    {
        "url": _parameter(
            "string",
            "A URL, or a link as a page showed it. With #section or #page=7, it opens there.",
        ),
        # A separate list, since Vertex AI refuses a schema that offers a choice of types.
        "urls": {
            **_parameter("array", f"Up to {MOST_URLS - 1} more URLs, which share the window."),
            "items": {"type": "string"},
        },
        "offset": _parameter("integer", "Start at this character, as given in an earlier result."),
        "find": _parameter("string", "Show each entry, row or paragraph with these exact words."),
        "query": _parameter("string", "Show the passages closest to this question or topic."),
        "outline": _parameter("boolean", "Show the headings or JSON paths, with offsets."),
        "links": _parameter(
            "boolean",
            "List the links with their full URLs, also those shown as a bare [label]."
            " Add find to choose some.",
        ),
        "whole": _parameter("boolean", "Keep menus, comments and all else around the main text."),
        "refresh": _parameter("boolean", "Fetch again, even if the page is cached."),
        "render": _parameter("boolean", "Use a browser, if text seems to be missing. Slow."),
        "max_chars": _parameter("integer", "Ask for a smaller window than the usual one."),
    },
)
CHECK = Tool(
    "check_answer",
    "Check an answer's sources",
    "Check your answer's links, quotations and figures against what you were shown. If you used"
    " the web, call this before you reply, and fix what it finds. It is free.",
    {"answer": _parameter("string", "The whole answer, exactly as the user will get it.")},
)

WEB_TOOLS = (SEARCH, READ)  # all that a model needs where a hook enforces the check
ALL_TOOLS = (*WEB_TOOLS, CHECK)
