"""One response, or one provider's text, to a page or a failure."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from didread.codes import Code
from didread.content import formats, limits, texts, walls
from didread.content.formats import Format
from didread.content.hidden import TooMuch
from didread.results import Failure, Page
from didread.words import one_line

_CHALLENGE_STATUSES = (401, 403, 405, 406, 412, 418, 429, 503)
_PARTIAL_CONTENT = 206
_BYTE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")


def parse(
    body: bytes | str,
    *,
    url: str,
    requested_url: str | None = None,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> Page | Failure:
    """Turn one HTTP response into a whole page, or into the reason why it is not one."""
    lowered = {name.lower(): value for name, value in (headers or {}).items()}
    blank = Page(url=url, requested_url=requested_url or url)
    if walls.is_challenge(status, lowered):
        result: Page | Failure = Failure(code=Code.BOT_WALL)
    elif _succeeded(status):
        result = _as_sent(_read(body, blank, lowered), status, lowered)
    else:
        worth_reading = status in _CHALLENGE_STATUSES and "retry-after" not in lowered
        result = _refusal(status, _read(body, blank, lowered) if worth_reading else None)
    return replace(result, url=url, requested_url=blank.requested_url)


def judge_text(
    text: str, *, url: str, requested_url: str | None = None, title: str = "", status: int = 200
) -> Page | Failure:
    """The same judgement, for the title and Markdown that someone else extracted."""
    requested_url = requested_url or url
    page = Page(url=url, requested_url=requested_url, title=one_line(title), text=texts.tidy(text))
    result = walls.judge(page, walls.Evidence())
    if walls.is_challenge(status, {}):
        result = Failure(code=Code.BOT_WALL)
    elif not _succeeded(status):
        result = _refusal(status, result)
    return replace(result, url=url, requested_url=requested_url)


def _succeeded(status: int) -> bool:
    return 200 <= status < 300


def _refusal(status: int, body_says: Page | Failure | None) -> Failure:
    """An error status keeps its code, unless it is a challenge, which no retry would pass."""
    challenged = status in _CHALLENGE_STATUSES and body_says and body_says.code is Code.BOT_WALL
    return Failure(code=Code.BOT_WALL if challenged else Code.for_http(status))


def _as_sent(result: Page | Failure, status: int, headers: Mapping[str, str]) -> Page | Failure:
    if status != _PARTIAL_CONTENT or isinstance(result, Failure):
        return result
    span = _BYTE_RANGE.fullmatch(headers.get("content-range", "").strip())
    if span and int(span[1]) + 1 == int(span[2]):
        return result
    return replace(result, code=Code.CUT, note="The site sent only a range of the page's bytes.")


def _read(body: bytes | str, blank: Page, headers: Mapping[str, str]) -> Page | Failure:
    kind = formats.detect(body, headers)
    if refusal := limits.exceeded_by(body, kind):
        return refusal
    try:
        return _read_as(kind, body, blank, formats.charset(headers.get("content-type", "")))
    except TooMuch as excess:
        return limits.refusal(*excess.args)
    except (RecursionError, MemoryError):
        return Failure(code=Code.OVER_LIMIT)


def _read_as(kind: Format, body: bytes | str, blank: Page, charset: str | None) -> Page | Failure:
    # Each reader is imported when first needed, since each brings a native library.
    if kind in (Format.HTML, Format.XHTML):
        from didread.content import html

        markup = body if kind is Format.HTML else formats.as_html(texts.decode(body, charset))
        return html.read(markup, charset, blank.url, blank.requested_url)
    if kind is Format.OTHER:
        return Failure(code=Code.UNSUPPORTED_TYPE)
    if kind in (Format.PDF, Format.OFFICE):
        from didread.content import office, pdf

        data = body if isinstance(body, bytes) else body.encode(errors="replace")
        return pdf.read(data) if kind is Format.PDF else office.read(data)
    return texts.read(kind, texts.decode(body, charset), blank)
