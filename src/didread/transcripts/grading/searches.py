"""The hits in what someone else's search tool showed the model."""

from __future__ import annotations

import re
from collections.abc import Iterator

from didread.text import urls
from didread.transcripts.grading import failures
from didread.transcripts.grading.passing import links_in
from didread.transcripts.grading.purposes import Purpose, Request
from didread.transcripts.outputs import Output, decoded, objects_in, unwrap
from didread.values.ledger import Entry, Grade

REDIRECTOR = "vertexaisearch.cloud.google.com"  # its links hide the address of the page

_URL_KEYS = ("url", "link", "href", "source")
_DESCRIPTIONS = ("title", "snippet", "content", "description", "body", "text")
_LIST_OF_LINKS = re.compile(r"^Links: (\[.*\])$", re.MULTILINE)  # Claude Code
_SEARCH_ERROR = re.compile(r"^Web search error: .*", re.MULTILINE)  # likewise, with no flag
_LABELLED_LINK = re.compile(r"\b(?:url|link|source)\W{1,5}https?://", re.IGNORECASE)
_NOTHING_FOUND = re.compile(r"\W*(?:error: )?no (?:\w+ ){0,4}results?\b", re.IGNORECASE)


def entries(request: Request, output: Output) -> list[Entry] | None:
    """None if the tool turns out not to search the web."""
    query, certain = request.query, request.purpose is Purpose.SEARCH
    listed = [decoded(links) for links in _LIST_OF_LINKS.findall(output.text)]
    hits = list(_hits([output.data, listed], query))
    if not hits and (error := _SEARCH_ERROR.search(output.text)):
        return [Entry(grade=Grade.FAILED, query=query, code=failures.code_for(error[0]))]
    if not hits and certain and (refusal := _refusal(output.text, query)):
        return [Entry(grade=Grade.FAILED, query=query, code=failures.code_for(refusal))]
    if not hits and (code := failures.code_in(output)) and not _NOTHING_FOUND.match(output.text):
        searches = certain or request.name in ("search", "search tool")
        return [Entry(grade=Grade.FAILED, query=query, code=code)] if searches else None
    if not hits and (certain or "search" in request.name or _LABELLED_LINK.search(output.text)):
        hits = [Entry(grade=Grade.SNIPPET, url=url, query=query) for url in links_in(output.text)]
    if not (hits or certain):
        return None
    if output.is_cut or any(urls.host(hit.url) == REDIRECTOR for hit in hits):
        hits += [Entry(grade=Grade.SNIPPET, query=query, text=output.text)] * (not output.is_cut)
        return [*hits, Entry(grade=Grade.UNKNOWN, query=query)]
    # What stands beside the hits, such as a summary, was shown too.
    rest = "" if hits and all(hit.text for hit in hits) else _LIST_OF_LINKS.sub("", output.text)
    summary = output.data.get("answer") if isinstance(output.data, dict) else None
    rest = rest or (summary if isinstance(summary, str) else "")
    return hits + [Entry(grade=Grade.SNIPPET, query=query, text=rest)] * bool(rest or not hits)


def _refusal(text: str, query: str) -> str:
    """A host may put its usual heading, which repeats the query, above the notice."""
    lines = [line for line in text[:3000].split("\n") if line and not (query and query in line)]
    return lines[0] if lines and "Sources:" not in text and failures.is_refusal(lines[0]) else ""


def _hits(data: object, query: str) -> Iterator[Entry]:
    for fields in objects_in(data):
        url = next((u for key in _URL_KEYS if _is_url(u := str(fields.get(key)))), None)
        if url and any(key in fields for key in _DESCRIPTIONS):
            title = fields.get("title")
            described = any(fields.get(key) for key in (*_DESCRIPTIONS[1:], "highlights"))
            yield Entry(
                # Some searches bring back the page itself.
                grade=Grade.PARTIAL if fields.get("raw_content") else Grade.SNIPPET,
                url=url,
                query=query,
                title=title if isinstance(title, str) else "",
                text=unwrap([*fields.values()]).text if described else "",
            )


def _is_url(text: str) -> bool:
    return text.startswith(("http://", "https://")) and bool(urls.host(text))
