"""One response, or one provider's text, to a page or a failure."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from didread.content import limits, walls
from didread.content.formats import detect, envelopes, texts
from didread.content.formats.registry import Body
from didread.content.html.hidden import TooMuch
from didread.content.parsed import Parsed
from didread.text.rate_limits import is_rate_limit
from didread.text.words import one_line
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.results import Failure, Page

_CHALLENGE_STATUSES = (401, 403, 405, 406, 412, 418, 429, 503)
_PARTIAL_CONTENT = 206
_JSON = re.compile(r'(?:\[\s*+)?\{\s*+".*[\]}]', re.DOTALL)
_BYTE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")


def examine(
    content: bytes | str,
    url: str,
    requested_url: str,
    status: int,
    headers: Mapping[str, str],
    deadline: Deadline | None = None,
) -> Parsed:
    """One HTTP response as a whole page or a failure, with hints for a reader's next step."""
    lowered = {name.lower(): value for name, value in headers.items()}
    charset = detect.charset(lowered.get("content-type", ""))
    body = Body(content, charset, url, requested_url, deadline)
    status = 429 if is_rate_limit(status, lowered, content) else status
    if walls.is_challenge(status, lowered):
        parsed = Parsed(Failure(code=Code.BOT_WALL))
    elif _succeeded(status):
        parsed = _read(body, lowered)
    else:
        worth_reading = status in _CHALLENGE_STATUSES and "retry-after" not in lowered
        parsed = Parsed(_refusal(status, _read(body, lowered).result if worth_reading else None))
    result = _as_sent(parsed.result, status, lowered)
    return parsed.holding(replace(result, url=url, requested_url=requested_url))


def judge_text(
    text: str, *, url: str, requested_url: str | None = None, title: str = "", status: int = 200
) -> Page | Failure:
    """The same judgement, for the title and Markdown that someone else extracted."""
    requested_url = requested_url or url
    page = Page(url=url, requested_url=requested_url, title=one_line(title), text=texts.tidy(text))
    if _JSON.fullmatch(page.text):  # data, whose keys and values are no sentences
        result = envelopes.in_json(page.text) or page
    else:
        result = walls.judge(page, walls.Evidence()).result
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


def _read(body: Body, headers: Mapping[str, str]) -> Parsed:
    if not (kind := detect.detect(body.content, headers)):
        return Parsed(Failure(code=Code.UNSUPPORTED_TYPE))
    try:
        return kind.read(body)
    except TooMuch as excess:
        return Parsed(limits.refusal(*excess.args))
    except (RecursionError, MemoryError):
        return Parsed(Failure(code=Code.OVER_LIMIT))
