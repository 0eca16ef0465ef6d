"""Whether a response is the page that was asked for, or something in its place.

A page is refused only on evidence. Short of that, it is returned with a doubt.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from didread.codes import Code
from didread.content.walls import addresses, notices, paywalls, prose
from didread.content.walls.markup import Evidence, inspect
from didread.content.walls.notices import Suspicion
from didread.content.walls.prose import Prose
from didread.results import Failure, Page

__all__ = ["Evidence", "inspect", "is_challenge", "judge", "notice_in"]

_LONGEST_REFRESH_WAIT = 10
_ALWAYS_DOUBTED = 7  # points
_STUB = 150  # what a page takes to say that it has moved
_THIN = 300
_SHORT = 1500
_AN_APP = 60_000  # bytes of source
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
    result = _examined(page, evidence) if notices.deserves_a_look(page, evidence) else page
    if isinstance(result, Page):
        if addresses.fell_back_to_home(page.url, page.requested_url, page.title):
            return Failure(code=Code.REDIRECTED_AWAY, note="It leads to a home page.")
        result = paywalls.marked(result, evidence)
    elif result.code is Code.LOGIN_WALL and prose.read(page.text).size > _THIN:
        teaser = paywalls.marked(page, evidence)
        result = teaser if teaser.code else result
    return _with_refresh(result, page, evidence)


def notice_in(text: str) -> Code | None:
    """The kind of wall that a bare message announces, if it is one."""
    suspicion = notices.weigh(Page(text=text), prose.read(text), Evidence())
    return suspicion.code if suspicion.is_proven else None


def _examined(page: Page, evidence: Evidence) -> Page | Failure:
    text = prose.read(page.whole_text or page.text)
    suspicion = notices.weigh(page, text, evidence)
    is_shell = _is_shell(page, text, evidence)
    # An app shows its cookie banner before its content, and a browser would get both.
    if suspicion.is_proven and not (suspicion.code is Code.CONSENT_WALL and evidence.empty_mount):
        return Failure(code=suspicion.code)
    if is_shell or suspicion.is_proven or not page.text.strip():
        return Failure(code=Code.NEEDS_JS if evidence.scripted else Code.EMPTY_PAGE)
    is_thin = text.size + text.code + text.labels // 2 + text.linked // 10 < _THIN
    # Notices are often a few bare paragraphs, in words that no list of signals has.
    is_odd = suspicion.points > 0 or bool(evidence.source and not (page.title or text.headings))
    is_bare = is_odd and text.size + text.code < _SHORT // 2 and text.menus < _THIN
    is_unfinished = (is_thin or is_bare) and not _is_complete(page, text, suspicion, evidence)
    awaits_scripts = evidence.empty_mount or evidence.asks_for_scripts or text.size < 100
    return replace(
        page,
        doubt=_doubt(page, text, suspicion, is_unfinished) or page.doubt,
        may_need_js=evidence.scripted and is_thin and is_unfinished and awaits_scripts,
    )


def _is_shell(page: Page, text: Prose, evidence: Evidence) -> bool:
    """Menus and legal lines around a space that a script was to fill."""
    if not evidence.scripted or text.code:
        return False
    if evidence.empty_mount:
        return text.size < 100 and not _has_a_topic(page, text, evidence)
    if text.has_h1 or text.linked > _SHORT or text.labels > _THIN:  # a list of links is a page
        return False
    if evidence.asks_for_scripts or len(evidence.source) > _AN_APP:
        return text.size < 60
    return text.labels < 30 and text.linked < _THIN and not (text.headings or text.says_something())


def _is_complete(page: Page, text: Prose, suspicion: Suspicion, evidence: Evidence) -> bool:
    """Whether a short page names its subject, says something, and shows no sign of more."""
    if suspicion.signs or evidence.empty_mount or text.size < 35:
        return False
    fits_its_url = addresses.describes(page.requested_url, page.text)
    return bool(fits_its_url) or _has_a_topic(page, text, evidence)


def _has_a_topic(page: Page, text: Prose, evidence: Evidence) -> bool:
    heading = text.topic(evidence.title or page.title)
    return heading is not None and heading.found.words > 1  # one word is the site's name


def _doubt(page: Page, text: Prose, suspicion: Suspicion, is_unfinished: bool) -> str | None:
    is_close = suspicion.points >= max(2, min(suspicion.needed - 2, _ALWAYS_DOUBTED))
    if is_close or (suspicion.signs >= suspicion.needed and suspicion.points > 0):
        return f"This may be {_RESEMBLES[suspicion.code]}, not the page that was asked for."
    if text.size < _SHORT:
        words = f"{page.title} {prose.without_targets(page.text)}"
        if addresses.describes(page.requested_url, words) is False:
            return "The page is short, and has none of its URL's words: it may be another page."
    if is_unfinished:
        return "The page has little text, so it may not be all that a person would see."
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
