"""Whether a response is the page that was asked for, or something in its place.

A page is refused only on evidence. Short of that, it is returned with a doubt.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from didread.content.parsed import Parsed
from didread.content.walls import addresses, paywalls, prose, signals, thinness, verdict
from didread.content.walls.markup import Evidence, inspect
from didread.content.walls.prose import Texts
from didread.values.codes import Code
from didread.values.results import Failure, Page

__all__ = ["Evidence", "inspect", "is_challenge", "is_placeholder", "judge", "load", "notice_in"]

AMPLE = 1500  # characters of paragraphs: hardly any notice has this much to say
_UNLIKE_ITS_URL = "The page has little to do with its URL's words, so it may be another page."
_LONGEST_REFRESH_WAIT = 10
_STUB = 150  # what a page takes to say that it has moved
_CHALLENGE_HEADERS = {
    "cf-mitigated": ("challenge",),
    "x-vercel-mitigated": ("challenge",),
    "x-amzn-waf-action": ("challenge", "captcha"),
}


def is_challenge(status: int, headers: Mapping[str, str]) -> bool:
    """Whether the response's head alone marks it as a check for bots."""
    marks = _CHALLENGE_HEADERS.items()
    return status == 999 or any(headers.get(name, "").lower() in values for name, values in marks)


def judge(page: Page, evidence: Evidence) -> Parsed:
    """The page, with any doubt about it, or the failure that it stands for."""
    if stock := signals.exact("title").get((evidence.title or page.title).strip()):
        return Parsed(Failure(code=stock))
    parsed = Parsed(page) if prose.has_more_than(page.text, AMPLE) else verdict.on(page, evidence)
    if isinstance(result := parsed.result, Page):
        if addresses.fell_back_to_home(page.url, page.requested_url, page.title):
            return Parsed(Failure(code=Code.REDIRECTED_AWAY, note="It leads to a home page."))
        result = paywalls.marked(result, evidence)
        if not result.doubt and addresses.is_unrelated(page.requested_url, page.title, page.text):
            result = replace(result, doubt=_UNLIKE_ITS_URL)
    elif result.code is Code.LOGIN_WALL and prose.read(page.text).size > thinness.THIN:
        teaser = paywalls.marked(page, evidence)
        result = teaser if teaser.code else result
    return _with_refresh(parsed.holding(result), page, evidence)


def notice_in(text: str, title: str = "") -> Code | None:
    """The kind of wall that a bare message announces, if it is one."""
    if not prose.WORD.search(text):
        return None
    suspicion = verdict.suspect(Texts.of(Page(text=text), title), Evidence())
    return suspicion.code if suspicion.is_proven else None


def is_placeholder(text: str) -> bool:
    """Whether a short text says no more than "Loading…"."""
    return notice_in(text) is Code.NEEDS_JS


def load() -> None:
    """Read now what the first judgement would."""
    signals.of_paywalls()
    verdict.suspect(Texts.of(Page()), Evidence())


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
