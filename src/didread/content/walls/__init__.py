"""Whether a response is the page that was asked for, or something in its place.

A page is refused only on evidence. Short of that, it is returned with a doubt.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from didread.content.parsed import Parsed
from didread.content.walls import addresses, notices, paywalls, prose, signals, thinness
from didread.content.walls.markup import Evidence, inspect
from didread.values.codes import Code
from didread.values.results import Failure, Page

__all__ = ["Evidence", "inspect", "is_challenge", "is_placeholder", "judge", "load", "notice_in"]

_LONGEST_REFRESH_WAIT = 10
_STUB = 150  # what a page takes to say that it has moved
_CHALLENGE_HEADERS = {
    "cf-mitigated": ("challenge",),
    "x-vercel-mitigated": ("challenge",),
    "x-amzn-waf-action": ("challenge", "captcha"),
}
_RESEMBLES = {
    Code.BOT_WALL: "a check for bots",
    Code.DENIED: "a notice that access is denied",
    Code.SOFT_404: "a notice that the page does not exist",
    Code.ERROR_PAGE: "an error or maintenance notice",
    Code.PARKED: "a parked domain",
    Code.LOGIN_WALL: "a request to sign in",
    Code.CONSENT_WALL: "a consent dialog",
    Code.NEEDS_JS: "a page that needs a browser",
}


def is_challenge(status: int, headers: Mapping[str, str]) -> bool:
    """Whether the response's head alone marks it as a check for bots."""
    marks = _CHALLENGE_HEADERS.items()
    return status == 999 or any(headers.get(name, "").lower() in values for name, values in marks)


def judge(page: Page, evidence: Evidence) -> Parsed:
    """The page, with any doubt about it, or the failure that it stands for."""
    parsed = _examined(page, evidence) if notices.deserves_a_look(page, evidence) else Parsed(page)
    if isinstance(result := parsed.result, Page):
        if addresses.fell_back_to_home(page.url, page.requested_url, page.title):
            return Parsed(Failure(code=Code.REDIRECTED_AWAY, note="It leads to a home page."))
        result = paywalls.marked(result, evidence)
    elif result.code is Code.LOGIN_WALL and prose.read(page.text).size > thinness.THIN:
        teaser = paywalls.marked(page, evidence)
        result = teaser if teaser.code else result
    return _with_refresh(parsed.holding(result), page, evidence)


def notice_in(text: str) -> Code | None:
    """The kind of wall that a bare message announces, if it is one."""
    suspicion = notices.weigh(Page(text=text), prose.read(text), Evidence())
    return suspicion.code if suspicion.is_proven else None


def is_placeholder(text: str) -> bool:
    """Whether a short text says no more than "Loading…"."""
    found = prose.read(text)
    return bool(found.banners) and not (found.size or found.labels or found.code)


def load() -> None:
    """Read now what the first judgement would."""
    signals.of_paywalls()


def _examined(page: Page, evidence: Evidence) -> Parsed:
    text = prose.read(page.whole_text or page.text, evidence.title or page.title)
    suspicion = notices.weigh(page, text, evidence)
    # An app shows its cookie banner before its content, and a browser would get both.
    if suspicion.is_proven and not (suspicion.code is Code.CONSENT_WALL and evidence.empty_mount):
        return Parsed(Failure(code=suspicion.code))
    if suspicion.is_proven or thinness.is_shell(text, evidence) or not page.text.strip():
        browser_may_help = evidence.scripted or evidence.framed
        return Parsed(Failure(code=Code.NEEDS_JS if browser_may_help else Code.EMPTY_PAGE))
    if suspicion.is_close:
        doubt = f"This may be {_RESEMBLES[suspicion.code]}, not the page that was asked for."
    else:
        doubt = thinness.doubt(page, text, suspicion, evidence) or ""
    may_need_js = thinness.may_need_js(page, text, suspicion, evidence)
    return Parsed(replace(page, doubt=doubt or page.doubt), may_need_js=may_need_js)


def _with_refresh(parsed: Parsed, page: Page, evidence: Evidence) -> Parsed:
    """Send the reader on where a browser would go before a person could read the page."""
    result, refresh = parsed.result, evidence.refresh
    if not refresh or refresh.delay > _LONGEST_REFRESH_WAIT:
        return parsed
    if isinstance(result, Failure):
        # A challenge's refresh is its answer, and a notice that leads home has said all it will.
        is_notice = result.code not in (Code.EMPTY_PAGE, Code.NEEDS_JS)
        if result.code is Code.BOT_WALL or (is_notice and addresses.is_home(refresh.target)):
            return parsed
    elif (size := prose.read(page.text).size) >= _STUB:
        if size >= thinness.SHORT and refresh.delay > 1:
            return parsed
        doubt = "The page sends its readers on to another address."
        return replace(parsed, result=replace(result, doubt=doubt), moved_to=refresh.target)
    return Parsed(Failure(code=Code.REDIRECTED_AWAY), moved_to=refresh.target)
