"""Whether a response is the page that was asked for, or something in its place.

A page is refused only on evidence. Short of that, it is returned with a doubt.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from didread.codes import Code
from didread.content.walls import addresses, notices, paywalls, prose
from didread.content.walls.markup import Evidence, inspect
from didread.content.walls.prose import Prose
from didread.results import Failure, Page

__all__ = ["Evidence", "inspect", "is_challenge", "judge", "notice_in"]

_LONGEST_REFRESH_WAIT = 10
_STUB = 150  # what a page takes to say that it has moved
_THIN = 300
_SHORT = 1500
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


def judge(page: Page, evidence: Evidence) -> Page | Failure:
    """The page, with any doubt about it, or the failure that it stands for."""
    result = page if prose.is_ample(page.text) else _judge_short(page, evidence)
    if not result.code and addresses.fell_back_to_home(page.url, page.requested_url, page.title):
        return Failure(code=Code.REDIRECTED_AWAY, note="It leads to a home page.")
    asks_to_sign_in = result.code is Code.LOGIN_WALL and len(page.text) > _THIN
    if (not result.code or asks_to_sign_in) and paywalls.is_teaser(page, evidence):
        result = replace(page, code=Code.PAYWALL)
    return _with_refresh(result, page, evidence)


def notice_in(text: str) -> Code | None:
    """The kind of wall that a bare message announces, if it is one."""
    suspicion = notices.weigh(Page(text=text), prose.read(text), Evidence())
    return suspicion.code if suspicion and suspicion.points >= suspicion.needed else None


def _judge_short(page: Page, evidence: Evidence) -> Page | Failure:
    text = prose.read(page.whole_text or page.text)
    suspicion = notices.weigh(page, text, evidence)
    if suspicion and suspicion.points >= suspicion.needed:
        return Failure(code=suspicion.code)
    if not page.text.strip() or _is_shell(text, evidence):
        return Failure(code=Code.NEEDS_JS if evidence.scripted else Code.EMPTY_PAGE)
    doubt = _doubt(page, text, suspicion)
    is_unfinished = evidence.empty_mount or bool(text.banners) or text.size < 30
    may_need_js = evidence.scripted and _is_thin(text) and is_unfinished
    return replace(page, doubt=doubt or page.doubt, may_need_js=may_need_js)


def _is_thin(text: Prose) -> bool:
    return text.size + text.code + (text.labels + text.linked // 4) // 2 < _THIN


def _is_shell(text: Prose, evidence: Evidence) -> bool:
    """Menus and legal lines around a space that a script was to fill."""
    if not evidence.scripted or text.code:
        return False
    if evidence.empty_mount:
        return text.size < 100 and not any(level == 1 for level, _ in text.headings)
    return text.size == 0 and text.labels < 30 and text.linked < _THIN and not text.headings


def _doubt(page: Page, text: Prose, suspicion: notices.Suspicion | None) -> str | None:
    if suspicion and suspicion.points >= max(2, suspicion.needed - 2):
        return f"This may be {_RESEMBLES[suspicion.code]}, not the page that was asked for."
    if text.size >= _SHORT:
        return None
    fits = addresses.describes(
        page.requested_url, f"{page.title} {prose.without_targets(page.text)}"
    )
    if fits is False:
        return "The page is short, and has none of the words in its URL: it may be another page."
    if _is_thin(text) and not (fits and text.size):
        return "The page has very little text, so it may not be all that a person would see."
    return None


def _with_refresh(result: Page | Failure, page: Page, evidence: Evidence) -> Page | Failure:
    """Send the reader on where a browser would go before a person could read the page."""
    refresh = evidence.refresh
    if not refresh or refresh.delay > _LONGEST_REFRESH_WAIT:
        return result
    if isinstance(result, Failure):
        # A challenge's refresh is its answer, and a notice that leads home has said all it will.
        is_notice = result.code not in (Code.EMPTY_PAGE, Code.NEEDS_JS)
        if result.code is Code.BOT_WALL or (is_notice and addresses.is_home(refresh.target)):
            return result
    elif (size := prose.read(page.text).size) >= _STUB:
        if size >= _SHORT and refresh.delay > 1:
            return result
        doubt = "The page sends its readers on to another address."
        return replace(result, moved_to=refresh.target, doubt=doubt)
    return Failure(code=Code.REDIRECTED_AWAY, moved_to=refresh.target)
