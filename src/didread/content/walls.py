"""Whether a response is the page that was asked for, or something in its place."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from didread import urls
from didread.codes import Code

LITTLE_TEXT = 1500

_HEADLINES = {
    Code.BOT_WALL: "just a moment|attention required|are you a (?:robot|human)|security check",
    Code.SOFT_404: r"\b404\b|not found|does not exist",
    Code.DENIED: "access denied|forbidden",
    Code.LOGIN_WALL: r"\b(?:sign|log) ?in\b",
    Code.ERROR_PAGE: "try again later|under maintenance|server error|service unavailable",
}
_SIGN_IN_PATH = re.compile(r"/(?:sign|log)[-_]?in\b", re.IGNORECASE)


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
