"""The replies of Codex's `web.run`, which searches, opens, clicks and finds in one call.

Each item has a heading, `TITLE (URL)`, and then a reference by which a later call may name it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from didread.text.spans import Windows
from didread.transcripts.grading import failures, fetches
from didread.transcripts.grading.passing import links_in
from didread.transcripts.grading.purposes import Request
from didread.transcripts.outputs import Output, objects
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade

_REFERENCE = re.compile(r"\n\ue200cite\ue202(turn\d{1,9}([a-z]{1,20})\d{1,9})\ue201 \[wordlim")
_SOURCE = re.compile(r'Source: (\w{1,20})\(\{ ?"ref_id": ?"([^"]*)"')
_TOTAL = re.compile(r"Total lines: (\d{1,9})")
_REDIRECTED = re.compile(r"Redirected to URL: ([^\s;]+)")
_LINE = re.compile(r"(?<!\w)L(\d{1,9})(?:@P[\d-]{1,12})?: ?")
_LINK = re.compile(
    r"(?:\ue200cite\ue202|【)\d{1,9}†([^†\ue200\ue201【】]*+)[^\ue200\ue201【】]*+[\ue201】]"
)
_BETWEEN_ITEMS = "-" * 80


class WebRun:
    def __init__(self) -> None:
        self._urls: dict[str, str] = {}  # by reference
        self._windows = Windows()

    def entries(self, request: Request, output: Output) -> list[Entry]:
        items = list(_items(output.text))
        if not items:
            return self._with_no_item(request, output)
        found = [entry for item in items for entry in self._graded(request, *item)]
        is_cut = "truncated" in output.text and re.search(r"…\d+ \w+ truncated…", output.text)
        return found + [Entry(grade=Grade.UNKNOWN, query=request.tool)] * bool(is_cut)

    def _with_no_item(self, request: Request, output: Output) -> list[Entry]:
        named = (str(c.get("ref_id")) for c in objects(request.arguments.get("open")))
        asked = links_in(" ".join(self._urls.get(name, name) for name in named))
        if code := failures.code_in(output):
            failed = [Entry(grade=Grade.FAILED, url=url, code=code) for url in asked]
            return failed or [Entry(grade=Grade.FAILED, query=request.query, code=code)]
        if output.text.startswith("Empty search results"):
            return [Entry(grade=Grade.SNIPPET, query=request.query)]
        # It was encrypted, or a script printed something else.
        return [Entry(grade=Grade.UNKNOWN, query=request.query or request.tool)] + [
            Entry(grade=Grade.UNKNOWN, url=url) for url in asked
        ]

    def _graded(
        self, request: Request, heading: str, reference: re.Match[str], body: str
    ) -> Iterator[Entry]:
        facts = body.partition("\n")[0][:10_000]
        title, found, address = heading.rpartition("(http")
        title, url = title.strip(), f"http{address.removesuffix(')')}" if found else ""
        source = _SOURCE.search(facts)
        asked = self._urls.get(source[2], source[2]) if source and source[1] != "click" else ""
        asked = asked if asked.startswith("http") else ""
        self._urls[reference[1]] = url or asked
        text = _LINE.sub("\n", _LINK.sub(r"\1", body))
        if reference[2] != "view":
            yield Entry(grade=Grade.SNIPPET, url=url, query=request.query, title=title, text=text)
        elif heading.startswith("Internal Error") and not url:
            cause = text.partition("\n")[2]
            if not (source and source[1] == "find"):
                named = asked or "".join(links_in(cause)[:1])
                code = failures.code_for(re.sub(r"\((\d{3})\)", r"status \1", cause))
                yield Entry(
                    grade=Grade.FAILED, url=named, query="" if named else request.tool, code=code
                )
        elif not (url or asked):
            yield Entry(grade=Grade.UNKNOWN, query=request.tool)
        else:
            page = fetches.Fetched(
                asked=asked or url, url=url, title=title, text=text.partition("\n")[2].strip()
            )
            yield self._view(page, body, facts, is_excerpt=bool(source and source[1] == "find"))

    def _view(self, page: fetches.Fetched, body: str, facts: str, is_excerpt: bool) -> Entry:
        lines, total = [int(number) for number in _LINE.findall(body)], _TOTAL.search(facts)
        url = page.url or page.asked
        if is_excerpt or not lines or lines[0] > 0:  # no wall can be told from the middle of a page
            aliases = (page.asked,) * (page.asked != url)
            entry = Entry(
                grade=Grade.PARTIAL, url=url, title=page.title, text=page.text, aliases=aliases
            )
        elif (entry := fetches.judged(page, Grade.PARTIAL)).grade is Grade.FAILED:
            return entry
        if moved := _REDIRECTED.search(facts):
            entry = replace(entry, aliases=(*entry.aliases, moved[1]))
        if total and lines and len(set(lines)) > lines[-1] - lines[0] >= 0:
            end = math.inf if lines[-1] + 1 >= int(total[1]) else lines[-1] + 1
            if self._windows.reach(url, lines[0], end) == math.inf:
                return replace(entry, grade=Grade.FULL)
        return replace(entry, code=Code.EXCERPT if is_excerpt else Code.TRUNCATED)


def _items(text: str) -> Iterator[tuple[str, re.Match[str], str]]:
    references = list(_REFERENCE.finditer(text))
    starts = [text.rfind("\n", 0, reference.start()) + 1 for reference in references]
    for reference, start, end in zip(references, starts, [*starts[1:], len(text)], strict=False):
        heading = text[start : reference.start()].rpartition(_BETWEEN_ITEMS)[2]
        body = text[reference.end() : end].partition("] ")[2].rstrip().removesuffix(_BETWEEN_ITEMS)
        yield heading.strip(), reference, body
