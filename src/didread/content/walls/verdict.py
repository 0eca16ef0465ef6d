"""The verdict on a page that is short enough to be a wall: the rules, and then the model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from didread.content.parsed import Parsed
from didread.content.walls import addresses, prose, thinness
from didread.content.walls.markup import Evidence
from didread.content.walls.prose import Texts
from didread.values.codes import Code
from didread.values.results import Failure, Page

if TYPE_CHECKING:
    from didread.content.walls.scoring import Suspicion

_THIN = "The page has little text, so it may not be all that a person would see."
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


def on(page: Page, evidence: Evidence) -> Parsed:
    texts = Texts.of(page, evidence.title)
    suspicion = suspect(texts, evidence)
    if code := _given_away(page, texts, evidence, suspicion):
        return Parsed(Failure(code=code))
    if not page.text.strip():
        is_announced = suspicion.is_proven and suspicion.code is not Code.NEEDS_JS
        return _refused(suspicion.code if is_announced else Code.EMPTY_PAGE, evidence)
    if thinness.is_a_template(texts, evidence):
        return _refused(Code.NEEDS_JS, evidence)
    is_a_form = suspicion.code is Code.LOGIN_WALL or evidence.password_field
    if is_a_form and Code.LOGIN_WALL in addresses.named_by(page.requested_url):
        suspicion = suspicion._replace(is_proven=False, is_close=False)
    if suspicion.is_proven and not _was_asked_for(page, texts):
        return _refused(suspicion.code, evidence)
    is_unfinished = thinness.is_unfinished(page, texts, evidence)
    if suspicion.is_close:
        doubt = f"This may be {_RESEMBLES[suspicion.code]}, not the page that was asked for."
    else:
        doubt = _THIN if is_unfinished else ""
    may_be_a_shell = suspicion.is_close and suspicion.code is Code.NEEDS_JS
    awaits_scripts = thinness.awaits_scripts(texts, evidence) and (is_unfinished or may_be_a_shell)
    return Parsed(replace(page, doubt=doubt or page.doubt), may_need_js=awaits_scripts)


def suspect(texts: Texts, evidence: Evidence) -> Suspicion:
    # Imported here, since numpy takes longer to load than a page takes to read.
    from didread.content.walls import features, model, scoring

    suspicion = scoring.suspicion(features.measured(texts, evidence, model.shipped().wording))
    is_data = not evidence.source and texts.are_bare_values
    return suspicion._replace(is_proven=False) if is_data else suspicion


def _given_away(page: Page, texts: Texts, evidence: Evidence, suspicion: Suspicion) -> Code | None:
    """The wall that a short page's maker's mark, or the address that it was sent to, names."""
    if texts.main.size >= thinness.SHORT:
        return None
    # A page about a wall shows the mark, where the wall itself hides it.
    shown = (page.whole_text or page.text).replace("\\", "")
    if marked := [code for mark, code in evidence.marks.items() if mark not in shown]:
        return marked[0]
    # A short article may have moved to /challenge.
    is_an_article = texts.topic and texts.main.size > thinness.THIN and not suspicion.is_close
    sent_to = addresses.sent_to(page.url, page.requested_url)
    return None if is_an_article else min(sent_to, default=None)


def _refused(code: Code, evidence: Evidence) -> Parsed:
    """A blank page is named for what its scripts would do."""
    # An app shows its cookie banner before its content, and a browser would get both.
    is_an_app = code is Code.CONSENT_WALL and evidence.empty_mount
    if is_an_app or code in (Code.NEEDS_JS, Code.EMPTY_PAGE):
        if Code.BOT_WALL in evidence.hints.values():
            code = Code.BOT_WALL
        elif evidence.scripted or evidence.framed:
            code = Code.NEEDS_JS
    return Parsed(Failure(code=code))


def _was_asked_for(page: Page, texts: Texts) -> bool:
    """Whether the URL spells out the heading, as /blog/are-you-a-robot does, and text follows."""
    heading = texts.heading
    if not heading or texts.main.size + texts.main.labels < heading.size + prose.LABEL:
        return False
    return addresses.spells(page.requested_url, heading.text)
