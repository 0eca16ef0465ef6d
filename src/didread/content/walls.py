"""Whether a response is the page that was asked for, or something in its place."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from didread import urls
from didread.codes import Code
from didread.results import Failure, Page

if TYPE_CHECKING:
    from turbohtml import Document

LITTLE_TEXT = 1500
_LONGEST_REFRESH_WAIT = 10

_HEADLINES = {
    Code.BOT_WALL: "just a moment|attention required|are you a (?:robot|human)|security check",
    Code.SOFT_404: r"\b404\b|not found|does not exist",
    Code.DENIED: "access denied|forbidden",
    Code.LOGIN_WALL: r"\b(?:sign|log) ?in\b",
    Code.ERROR_PAGE: "try again later|under maintenance|server error|service unavailable",
}
_SIGN_IN_PATH = re.compile(r"/(?:sign|log)[-_]?in\b", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    headings: Sequence[str]
    scripted: bool
    moved_to: str | None


def inspect(document: Document, body: bytes | str, url: str) -> Evidence:
    """What the markup says, taken before anything is removed from the tree."""
    refresh = document.meta_refresh(url)
    soon = refresh and refresh[0] <= _LONGEST_REFRESH_WAIT and refresh[1] != url
    return Evidence(
        headings=[heading.text for heading in document.select("h1")[:2]],
        scripted=document.select_one("script") is not None,
        moved_to=refresh[1] if refresh and soon else None,
    )


def judge(page: Page, evidence: Evidence) -> Page | Failure:
    """The page, with any doubt about it, or the failure that it stands for."""
    if evidence.moved_to and len(page.text) < LITTLE_TEXT:
        return Failure(code=Code.REDIRECTED_AWAY, moved_to=evidence.moved_to)
    code = from_text([page.title, *evidence.headings], page.text, page.url, page.requested_url)
    if code:
        return Failure(
            code=Code.NEEDS_JS if evidence.scripted and code is Code.EMPTY_PAGE else code
        )
    return replace(page, may_need_js=evidence.scripted and len(page.text) < 400)


def from_response(status: int, headers: Mapping[str, str]) -> Code | None:
    if headers.get("cf-mitigated") == "challenge":
        return Code.BOT_WALL
    return None if 200 <= status < 300 else Code.for_http(status)


def from_text(headlines: Sequence[str], text: str, url: str, requested_url: str) -> Code | None:
    asks_to_sign_in = _SIGN_IN_PATH.search(requested_url) is not None
    if urls.identity(url) != urls.identity(requested_url):
        if _SIGN_IN_PATH.search(url) and not asks_to_sign_in:
            return Code.LOGIN_WALL
        if urlsplit(url).path in ("", "/") and urlsplit(requested_url).path.strip("/").count("/"):
            return Code.REDIRECTED_AWAY
    if not text:
        return Code.EMPTY_PAGE
    if len(text) < LITTLE_TEXT:
        for code, wording in _HEADLINES.items():
            expected = code is Code.LOGIN_WALL and asks_to_sign_in
            if not expected and any(re.search(wording, h, re.IGNORECASE) for h in headlines):
                return code
    return None
