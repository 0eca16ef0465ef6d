"""Files that are text already. They are passed on as written, unless they only report an error."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable
from dataclasses import replace

from didread.content import walls
from didread.content.formats import envelopes, markdown
from didread.content.formats.registry import Body
from didread.content.html import hidden
from didread.values.codes import Code
from didread.values.results import Failure, Page

_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_LONGEST_MESSAGE = 400
_MOST_MESSAGE_LINES = 4
_JSON_ESCAPES = re.compile(r"\\\\|((?:\\u(?!00[0-9])[0-9a-fA-F]{4})++)")


def decode(body: bytes | str, charset: str | None) -> str:
    """By a byte-order mark, the header, the file's own declaration or its bytes, in that order."""
    if isinstance(body, str):
        return body.removeprefix("\ufeff")
    import turbohtml.detect  # noqa: F401  (registers the web's own codecs)

    if charset and not body.startswith(_BYTE_ORDER_MARKS):
        with contextlib.suppress(LookupError):
            return body.decode(f"whatwg-{charset}")
    import chardet

    found = chardet.detect(body, max_bytes=len(body) + 1, prefer_superset=True)
    return body.decode(found["encoding"] or "utf-8", "replace").removeprefix("\ufeff")


def tidy(text: str) -> str:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
    return hidden.visible(lines).rstrip().lstrip("\n")


def of_text(read: Callable[[Page], Page | Failure]) -> Callable[[Body], Page | Failure]:
    """Make a format's reader from a function of a page that holds the file's text."""

    @functools.wraps(read)
    def reader(body: Body) -> Page | Failure:
        if not (text := tidy(decode(body.content, body.charset))):
            return Failure(code=Code.EMPTY_PAGE)
        result = read(Page(url=body.url, requested_url=body.requested_url, text=text))
        # Escapes and entities can spell characters that the file itself did not hold.
        return result if result.text is text else replace(result, text=tidy(result.text))

    return reader


@of_text
def read_as_written(page: Page) -> Page:
    return page


@of_text
def read_plain(page: Page) -> Page | Failure:
    return envelopes.in_json(page.text) or _bare_message(page.text) or page


@of_text
def read_json(page: Page) -> Page | Failure:
    return envelopes.in_json(page.text) or _unescaped(page)


@of_text
def read_xml(page: Page) -> Page | Failure:
    return envelopes.in_xml(page.text) or page


@of_text
def read_markdown(page: Page) -> Page | Failure:
    text = markdown.as_shown(page.text)
    page = replace(page, text=text, title=markdown.title(text))
    return walls.judge(page, walls.Evidence()).result


def _unescaped(page: Page) -> Page:
    """With `\\u00e9` as `é`, so that it can be read, found and quoted. Nothing else changes."""

    def spelled(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[0]
        return bytes.fromhex(escape[1].replace("\\u", "")).decode("utf-16-be", "replace")

    return replace(page, text=_JSON_ESCAPES.sub(spelled, page.text))


def _bare_message(text: str) -> Failure | None:
    """A log or a program may well say "not found", so only a few lines can be a notice."""
    is_brief = len(text) < _LONGEST_MESSAGE and text.count("\n") < _MOST_MESSAGE_LINES
    # A README is often served as plain text.
    code = walls.notice_in(text, markdown.title(text)) if is_brief else None
    return Failure(code=code) if code else None
