"""Bytes to a page or a failure, and views of a page. Nothing here does I/O."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from didread.codes import Code
from didread.content import formats, html, walls
from didread.content.formats import Format
from didread.results import Failure, Page
from didread.words import one_line, printable

__all__ = ["judge_text", "parse"]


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
    requested_url = requested_url or url
    code = walls.from_response(status, lowered)
    result = Failure(code=code) if code else _read(body, url, requested_url, lowered)
    return replace(result, url=url, requested_url=requested_url)


def judge_text(
    text: str, *, url: str, requested_url: str | None = None, title: str = "", status: int = 200
) -> Page | Failure:
    """The same judgement, for the title and Markdown that someone else extracted."""
    requested_url = requested_url or url
    text = printable(text).strip()
    code = walls.from_response(status, {}) or walls.from_text([title], text, url, requested_url)
    if code:
        return Failure(code=code, url=url, requested_url=requested_url)
    return Page(url=url, requested_url=requested_url, title=one_line(title), text=text)


def _read(
    body: bytes | str, url: str, requested_url: str, headers: Mapping[str, str]
) -> Page | Failure:
    content_type = headers.get("content-type", "")
    match formats.detect(body, content_type):
        case Format.HTML:
            return html.read(body, formats.charset(content_type), url, requested_url)
        case Format.PDF:
            return formats.read_pdf(body)
        case Format.TEXT:
            return formats.read_text(body, formats.charset(content_type))
    return Failure(code=Code.UNSUPPORTED_TYPE)
