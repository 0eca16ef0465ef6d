"""Our own results, read back from the words in which a model got them.

Only what stands outside a fence is ours. A fence counts if it bears the hash of its text, so a
page cannot end it early and pass itself off as a further result.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from didread.text import urls
from didread.text.spans import Windows
from didread.text.tool_names import OUR_COMMAND
from didread.transcripts.grading.purposes import Request
from didread.values.codes import Code, Status
from didread.values.ledger import Entry, Grade, entries_for
from didread.values.results import (
    CHANGED,
    NOT_READ,
    NOTHING_ON,
    NOTHING_ON_THE_QUERY,
    NOWHERE,
    Failure,
    Hit,
    Hits,
    Page,
    Result,
    fenced,
)

_QUOTED = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*+"'
_CODE = r"[A-Z][A-Z0-9_]+"
_FENCE = r"<untrusted-web-text-[0-9a-f]{16}>\n"
_RESULT = re.compile(
    rf"^PAGE (?P<url>\S+)(?: \| (?P<title>{_QUOTED}))?"
    r" \| (?:characters (?P<start>\d{1,12})-(?P<end>\d{1,12}) of (?P<total>\d{1,12})|excerpts)"
    r"(?P<facts>.*)\n"
    rf"(?:(?!{_FENCE})(?P<remarks>.+)\n)?(?P<page>{_FENCE})"
    rf"|^SEARCH (?P<query>{_QUOTED}) \| [\d,]+ results?.*\n.*(?:\n(?P<hits>{_FENCE}))?"
    rf"|^MAP (?P<site>\S+) \| [\d,]+ pages?.*\n.*\n(?P<listed>{_FENCE})"
    # Hosts put a few words of their own before an error.
    rf"|^.{{0,60}}?\b(?P<code>{_CODE}): (?:The search for (?P<failed_query>{_QUOTED})"
    rf"|(?P<failed_url>\S+)) .{{0,2200}}?{re.escape(NOT_READ)}.*",
    re.MULTILINE,
)
_HIT = re.compile(
    r"(?:\A|\n\n)(?:(?P<title>.+)\n)??(?P<url>https?://\S+)"
    r"(?: \| published (?P<published>[^|\n]+?))?(?: \| retrieved (?P<retrieved>[^|\n]+?))?$",
    re.MULTILINE,
)
_ARCHIVED = re.compile(r"\| archived copy of (\S+)")
_LEFT_OUT = re.compile(r"About ([\d,]{1,15}) more characters")
_ABSENT = re.compile(rf"{re.escape(NOTHING_ON)}([^.]{{1,200}})\.")
_TYPED_WORDS = re.compile(
    r"""--(?:find|query)[ =](?:"([^"]{1,500})"|'([^']{1,500})'|(\S{1,500}))"""
)
_OUR_TOOLS = re.compile(r"\bdidread\b|\bweb (?:read|search)$")
_OUR_VIEWS = (Code.TRUNCATED, Code.EXCERPT)


class ReadBack(NamedTuple):
    result: Result
    is_cut: bool  # the host cut or altered its fence, so it has no text


def entries(request: Request, text: str, windows: Windows) -> list[Entry] | None:
    """What this output puts on record, or None if it is not ours."""
    if OUR_COMMAND.search(request.command):
        results, asked = list(parse(text)), request.urls
    elif _RESULT.match(text) and "prompt" not in request.arguments:
        results, asked = list(parse(text)), request.urls
        # Another tool may be showing a page that imitates us, to vouch for some other page.
        if not _OUR_TOOLS.search(request.name) and not _answer(results, request):
            return None
    elif text.startswith(f"{Code.BAD_REQUEST}: ") and _OUR_TOOLS.search(request.name):
        return []  # nothing was tried
    else:
        return None
    recorded = []
    for number, (result, is_cut) in enumerate(results):
        in_order = len(results) == len(asked) or (results[-1].is_cut and number < len(asked))
        if in_order and not isinstance(result, Hits):
            result = replace(result, requested_url=asked[number])
        recorded += _graded(result, is_cut, request, windows)
    if results and results[-1].is_cut:
        recorded += [Entry(grade=Grade.UNKNOWN, url=url) for url in asked[len(results) :]]
    return recorded or None


def parse(text: str) -> Iterator[ReadBack]:
    """The results in a reply. One that is cut is the last."""
    at = 0
    while found := _RESULT.search(text, at):
        opening = found["page"] or found["hits"] or found["listed"]
        inside, at = _fenced_text(text, found.end(), opening) if opening else ("", found.end())
        if found["url"]:
            yield ReadBack(_page(found, inside), inside is None)
        elif found["query"]:
            query = _unquoted(found["query"])
            hits = tuple(_hits(inside or ""))
            yield ReadBack(Hits(query=query, hits=hits, text=inside or ""), inside is None)
        elif found["site"]:
            lines = (line.partition(" ") for line in (inside or "").split("\n") if line)
            hits = tuple(Hit(url=url, title=title) for url, _, title in lines)
            yield ReadBack(Hits(query="", hits=hits, text=inside or ""), inside is None)
        elif (code := _code(found["code"])) and code.status is not Status.PARTIAL:
            searched = _unquoted(found["failed_query"]) if found["failed_query"] else None
            yield ReadBack(Failure(code=code, url=found["failed_url"] or "", query=searched), False)
        if inside is None:
            return


def _fenced_text(text: str, start: int, opening: str) -> tuple[str | None, int]:
    closing = f"\n</{opening[1:].rstrip()}"
    end = text.find(closing, start)
    intact = end >= 0 and fenced(text[start:end]).startswith(opening)
    return (text[start:end] if intact else None), end + len(closing)


def _page(found: re.Match[str], text: str | None) -> Page:
    remarks = found["remarks"] or ""
    stated = [code for name in re.findall(rf"\b({_CODE}): ", remarks) if (code := _code(name))]
    # What the page itself lacks outlasts any number of views, so it comes first.
    codes = sorted(
        (c for c in stated if c.status is Status.PARTIAL and c.meaning.sentence in remarks),
        key=_OUR_VIEWS.__contains__,
    )
    archived, left_out = _ARCHIVED.search(found["facts"]), _LEFT_OUT.search(remarks)
    return Page(
        note=remarks,
        archived=archived[1] if archived else None,
        left_out=int(left_out[1].replace(",", "") or 0) if left_out else 0,
        url=found["url"],
        title=_unquoted(found["title"] or '""'),
        text=text or "",
        code=codes[0] if codes else None,
        span=(int(found["start"]), int(found["end"])) if found["total"] else None,
        total_chars=int(found["total"]) if found["total"] else None,
    )


def _hits(text: str) -> Iterator[Hit]:
    heads = list(_HIT.finditer(text))
    for head, end in zip(heads, [*(h.start() for h in heads[1:]), len(text)], strict=False):
        yield Hit(
            url=head["url"],
            title=head["title"] or "",
            snippet=text[head.end() + 1 : end],
            published=head["published"],
            retrieved=head["retrieved"],
        )


def _graded(result: Result, is_cut: bool, request: Request, windows: Windows) -> list[Entry]:
    recorded = entries_for(result)
    if is_cut:
        grade = Grade.OPAQUE if isinstance(result, Page) else Grade.UNKNOWN
        return [replace(recorded[0], grade=grade, code="")]
    if not isinstance(result, Page):
        return recorded
    version = windows.version(result.url, has_changed=CHANGED in result.note)
    if result.span and result.total_chars is not None:
        # The server's word on this is about its task, which may be longer than the conversation.
        seen = windows.reach(result.url, *result.span, result.total_chars) >= result.total_chars
        own = None if result.code in _OUR_VIEWS else result.code
        recorded = entries_for(replace(result, code=own or (None if seen else Code.TRUNCATED)))
    return [replace(recorded[0], version=version, sought=_sought(result.note, request))]


def _sought(remarks: str, request: Request) -> str:
    """The words that the result says are nowhere on the page."""
    if absent := _ABSENT.search(remarks):
        return absent[1].replace(",", "")
    if NOWHERE not in remarks and NOTHING_ON_THE_QUERY not in remarks:
        return ""
    if typed := _TYPED_WORDS.search(request.command):
        return typed[1] or typed[2] or typed[3]
    return str(request.arguments.get("find") or request.arguments.get("query") or "")


def _answer(results: Sequence[ReadBack], request: Request) -> bool:
    """Whether these speak only of what was asked for."""
    asked = {urls.identity(url) for url in request.urls}
    return all(urls.identity(r.url) in asked if r.url else not asked for r, _ in results)


def _code(name: str) -> Code | None:
    try:
        return Code(name)
    except ValueError:
        return None


def _unquoted(text: str) -> str:
    return str(json.loads(text, strict=False))
