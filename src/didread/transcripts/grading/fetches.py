"""Grading what someone else's fetch tool showed the model."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from didread.content.parsing import examine, judge_text
from didread.text import urls
from didread.text.spans import Windows
from didread.transcripts.grading import failures, summaries
from didread.transcripts.grading.passing import links_in
from didread.transcripts.grading.purposes import Request
from didread.transcripts.outputs import Output, objects_in
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade
from didread.values.results import Failure, Page

_PAGE_KEYS = ("markdown", "raw_content", "page_content")
_TEXT_KEYS = (*_PAGE_KEYS, "text", "content", "body", "html", "result")
_URL_KEYS = ("url", "requested_url", "sourceURL", "source", "id")
_METADATA = 1000  # characters that a tool may add to a page of any length
_ASKS_FOR_A_DIGEST = ("prompt", "question", "query", "goal", "objective", "instructions", "schema")
_LIMITS = ("max_length", "max_chars", "max_characters", "limit", "max_size")
_DIGESTS = re.compile(r"\b(?:summar\w+|ask|answer)\b")
# These load the page, and reply with something other than its text.
_SHOWS_NO_TEXT = re.compile(r"\b(?:navigate|goto|go to|screenshot|download|click|tab|new page)\b")

_PREAMBLE = re.compile(
    r"(?:Content type .* raw content:\n)?Contents? (?:of|from) \S+:\s*"  # mcp-server-fetch
    r"|Title: (?P<title>.*)\n+URL Source: .*\n+(?P<remarks>(?:.+\n+){0,6}?)Markdown Content:\s*"
)
_TARGET_STATUS = re.compile(r"Target URL returned error (\d{3})")
_REDIRECT = re.compile(
    r"REDIRECT DETECTED:.*?^Redirect URL[^:\n]*: (\S+)", re.DOTALL | re.MULTILINE
)
_SOME_SKIPPED = "[Warning] The following URLs were skipped:"  # Gemini CLI
_NO_MORE = re.compile(r"^<error>No more content available", re.MULTILINE)
_READ_ON = re.compile(r"<error>Content truncated\b.*?start_index of (\d{1,12}).*\s*$")
_CUT_SHORT = re.compile(
    r"[\[(<.…_]\W{0,4}(?:[\w+,]+ ){0,4}truncated\b|\b(?:content|output) (?:\w+ ){0,2}truncated",
    re.IGNORECASE,
)
# A notice passed on as it was, or a sentence that says what the page is.
_ON_THE_PAGE = re.compile(
    r"\A(?![^.\n]* means )[^.\n]{1,32}(?:\.|$)|\b(?:page|content|site)(?: \w+){0,2}"
    r" (?:shows|displays|returned|contains only|appears to be|is an?|is just|is only)"
    r" (?![^.\n]{0,30}\b(?:guide|tutorial|article|post|reference|overview) (?:to|on|about|of))"
    r"[^.\n]+",
    re.MULTILINE,
)
_HEADING = re.compile(r"#{1,2} (.+)")
_MARKUP = re.compile(r"\s*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_RAW_FILE = re.compile(r"https://raw\.githubusercontent\.com/([^/]+/[^/]+)/(?:refs/\w+/)?(.+)")
_A_COPY = re.compile(r"https?://(?:r\.jina\.ai|web\.archive\.org/web/\w+)/(https?://.+)|(.+)\.md")
_BROWSERS_TITLE = re.compile(r"^- Page Title: (.+)", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Fetched:
    """One page's share of a reply."""

    asked: str
    text: str = ""
    url: str = ""  # where the tool says that it ended up
    title: str = ""
    beside: str = ""  # the other fields of the reply
    code: Code | None = None


def entries(request: Request, output: Output, status: int | None, windows: Windows) -> list[Entry]:
    if _SHOWS_NO_TEXT.search(request.name) and all(map(_is_local, request.urls)):
        return []  # an agent trying out the program that it is working on
    # Against the host's word that it arrived, a text that opens with "Error:" is about one.
    arrived = status is not None and 200 <= status < 300 and not output.is_error
    arrived = arrived and not failures.opens_with_a_status(output.text)
    code = Code.for_http(status) if status and status >= 300 else None
    code = code or (None if arrived else failures.code_in(output))
    code = code or (Code.EMPTY_PAGE if failures.lists_no_page(output) else None)
    if not code and _NO_MORE.search(output.text[:2500]):
        return []
    pages = {url: _stated(url, output.data, len(request.urls) == 1) for url in request.urls}
    if output.text.startswith(_SOME_SKIPPED):
        skipped = set(map(urls.identity, links_in(output.text.partition("\n\n")[0])))
        refused = (url for url in pages if urls.identity(url) in skipped)
        pages |= {url: Fetched(asked=url, code=Code.PROVIDER_ERROR) for url in refused}
    if code and not (len(pages) > 1 and any(pages.values())):
        return [Entry(grade=Grade.FAILED, url=url, code=code) for url in pages]
    if len(pages) == 1 and not (output.has_media or output.is_cut):
        [(url, page)] = pages.items()
        # Where the text is the lesser part, the objects are the page: an API's own reply.
        if not page or (not page.code and len(page.text) * 2 < len(output.text) - _METADATA):
            pages[url] = Fetched(asked=url, text=output.text.strip())
        else:
            pages[url] = replace(page, beside=output.text.replace(page.text, "", 1).strip())
    # Pictures, a cut record, or several pages run together: no quotation can be held against them.
    return [
        _graded(page, request, windows, arrived) if page else Entry(grade=Grade.OPAQUE, url=url)
        for url, page in pages.items()
    ] + list(_crawled(output.data, request))


def _crawled(data: object, request: Request) -> Iterator[Entry]:
    """A crawler brings back pages beyond those that it was asked for."""
    asked = set(map(urls.identity, request.urls))
    for fields in map(_with_metadata, objects_in(data)):
        named = [url for url in _strings(fields, _URL_KEYS) if url.startswith("http")]
        texts = _strings(fields, _PAGE_KEYS)
        if named and any(texts) and asked.isdisjoint(map(urls.identity, named)):
            page = Fetched(
                asked=named[0], text=max(texts, key=len), code=failures.stated_code(fields)
            )
            if (entry := judged(page, Grade.PARTIAL)).grade is Grade.PARTIAL:
                yield entry


def redirect_in(text: str) -> str | None:
    """Where a notice of a redirect, which the model must follow itself, tells it to go."""
    return moved[1] if (moved := _REDIRECT.match(text)) else None


def leads_to_the_page(asked: str, target: str) -> bool:
    """Not so for a redirect to a sign-in or a home page."""
    return not judge_text("A page.", url=target, requested_url=asked).is_error


def judged(page: Fetched, grade: Grade) -> Entry:
    """The entry for a page's text, unless the wall check finds that it is not the page."""
    url = page.url or page.asked
    if not page.code and isinstance(result := _wall_check(page, url, grade), Page):
        aliases = dict.fromkeys((page.asked, *_other_spellings(page.asked)))
        # A quotation may run across tags, so the words alone go in beside the markup.
        words = result.whole_text or result.text if _MARKUP.match(page.text) else ""
        return Entry(
            grade=grade,
            url=url,
            title=result.title,
            text="\n\n".join(filter(None, (page.text, words, page.beside))),
            aliases=tuple(alias for alias in aliases if alias != url),
        )
    return Entry(grade=Grade.FAILED, url=page.asked, code=page.code or result.code or "")


def _wall_check(page: Fetched, url: str, grade: Grade) -> Page | Failure:
    if _MARKUP.match(page.text):
        headers = {"content-type": "text/html"}
        return examine(page.text, url, page.asked or url, 200, headers).result
    judge = partial(judge_text, url=url, requested_url=page.asked)
    if grade is not Grade.DIGEST:
        heading = _HEADING.match(page.text)
        return judge(page.text, title=page.title or (heading[1] if heading else ""))
    if code := summaries.code_in(page.text, page.asked):
        return Failure(code=code, url=page.asked)
    # A summary says "not found" and "log in" of its subject too. Only its words on the page count.
    result = judge(page.text)
    if (
        result.is_error
        and page.text
        and not any(judge(words).is_error for words in _ON_THE_PAGE.findall(page.text))
    ):
        return Page(text=page.text)
    return result


def _stated(asked: str, data: object, alone: bool) -> Fetched | None:
    """What a reply made of objects says of this page."""
    found = None
    for number, fields in enumerate(map(_with_metadata, objects_in(data))):
        names_it = urls.identity(asked) in map(urls.identity, _strings(fields, _URL_KEYS))
        texts = _strings(fields, _TEXT_KEYS)
        # With one page asked for, the outermost objects need not name it.
        if not (names_it or (alone and number < 2 and (any(texts) or "final_url" in fields))):
            continue
        if code := failures.stated_code(fields):
            return Fetched(asked=asked, code=code)
        if texts and not found:
            found = Fetched(
                asked=asked,
                text=max(texts, key=len).strip(),
                url="".join(_strings(fields, ("final_url", "finalUrl"))[:1]),
                title="".join(_strings(fields, ("title",))),
            )
    return found


def _with_metadata(fields: dict[str, object]) -> dict[str, object]:
    metadata = fields.get("metadata")
    return metadata | fields if isinstance(metadata, dict) else fields


def _strings(fields: dict[str, object], keys: tuple[str, ...]) -> list[str]:
    return [value for key in keys if isinstance(value := fields.get(key), str)]


def _graded(page: Fetched, request: Request, windows: Windows, arrived: bool) -> Entry:
    if preamble := _PREAMBLE.match(page.text):
        status = _TARGET_STATUS.search(preamble["remarks"] or "")
        page = replace(
            page,
            text=page.text[preamble.end() :],
            title=preamble["title"] or page.title,
            code=page.code or (Code.for_http(int(status[1])) if status else None),
        )
    if not (page.code or arrived) and failures.is_notice(page.text):
        page = replace(page, code=failures.code_for(page.text))
    if not page.code and _SHOWS_NO_TEXT.search(request.name):
        title = _BROWSERS_TITLE.search(page.text)
        if not (refusal := title and failures.refusal_titled(title[1], page.asked)):
            return Entry(grade=Grade.OPAQUE, url=page.asked)
        page = replace(page, code=refusal)
    asks = any(request.arguments.get(key) for key in _ASKS_FOR_A_DIGEST)
    if asks or request.tool == "WebFetch" or _DIGESTS.search(request.name):
        return judged(page, Grade.DIGEST)
    entry = judged(page, Grade.PARTIAL)
    if entry.grade is Grade.FAILED:
        return entry
    seen = windows.reach(page.asked, *_span(page.text, request)) == math.inf
    return replace(entry, grade=Grade.FULL) if seen else replace(entry, code=Code.TRUNCATED)


def _span(text: str, request: Request) -> tuple[int, float]:
    """Where this window lies in the page. One that runs to the page's end has no end."""
    start = _number(request, "start_index", "offset", "start") or 0
    if read_on := _READ_ON.search(text[-300:]):
        return start, int(read_on[1])
    filled = len(text) >= (_number(request, *_LIMITS) or math.inf) * 0.98 >= 100
    return start, start + len(text) if filled or _CUT_SHORT.search(text[-500:]) else math.inf


def _number(request: Request, *keys: str) -> int | None:
    given = (str(request.arguments.get(key)) for key in keys)
    return next((int(value) for value in given if re.fullmatch("[0-9]{1,12}", value)), None)


def _other_spellings(url: str) -> Iterator[str]:
    """Agents fetch a plain copy of a page, and cite the page."""
    if raw := _RAW_FILE.fullmatch(url):
        yield f"https://github.com/{raw[1]}/blob/{raw[2]}"
    if original := _A_COPY.fullmatch(url):
        yield original[1] or original[2]


def _is_local(url: str) -> bool:
    return urls.host(url) in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
