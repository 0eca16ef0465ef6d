"""A page with little text: a shell, a page that is short but whole, or one to doubt."""

from __future__ import annotations

from didread.content.walls import addresses, prose, signals
from didread.content.walls.markup import Evidence
from didread.content.walls.notices import Suspicion
from didread.content.walls.prose import Prose
from didread.text import urls
from didread.values.results import Page

A_WORD_OR_TWO = 30
A_SENTENCE = 100
THIN = 300
SHORT = 1500
_AN_APP = 60_000  # bytes of source


def is_shell(text: Prose, evidence: Evidence) -> bool:
    """Menus and legal lines around a space that a script was to fill."""
    if not evidence.scripted or text.code:
        return False
    if text.is_a_template:
        return text.size < A_SENTENCE
    if evidence.empty_mount:
        return text.size < A_SENTENCE and not _names_its_subject(text)
    if text.has_h1 or text.linked > SHORT or text.labels > THIN:  # a list of links is a page
        return False
    if evidence.asks_for_scripts or len(evidence.source) > _AN_APP:
        return text.size < 2 * A_WORD_OR_TWO
    is_blank = not (text.headings or text.says_something())
    return is_blank and text.labels < A_WORD_OR_TWO and text.linked < THIN


def may_need_js(page: Page, text: Prose, suspicion: Suspicion, evidence: Evidence) -> bool:
    awaits_scripts = evidence.empty_mount or evidence.asks_for_scripts or text.size < A_SENTENCE
    is_unfinished = _is_thin(text) and not _is_complete(page, text, suspicion, evidence)
    return evidence.scripted and awaits_scripts and is_unfinished


def doubt(page: Page, text: Prose, suspicion: Suspicion, evidence: Evidence) -> str | None:
    if text.size >= SHORT:
        return None
    words = f"{page.title} {prose.without_targets(page.text)}"
    if addresses.describes(page.requested_url, words) is False:
        return "The page is short, and has none of its URL's words: it may be another page."
    # Notices are often a few bare paragraphs, in words that no list of signals has.
    is_odd = suspicion.points > 0 or bool(evidence.source and not (text.title or text.headings))
    is_bare = is_odd and text.size + text.code < SHORT // 2 and text.menus < THIN
    is_a_remark = text.main_heading and not text.topic and 0 < text.size < THIN
    is_thin = _is_thin(text) or is_a_remark or signals.length(words) < THIN  # whatever its menus
    if (is_bare or is_thin) and not _is_complete(page, text, suspicion, evidence):
        return "The page has little text, so it may not be all that a person would see."
    return None


def _is_thin(text: Prose) -> bool:
    return text.size + text.code + text.labels // 2 + text.linked // 10 < THIN


def _is_complete(page: Page, text: Prose, suspicion: Suspicion, evidence: Evidence) -> bool:
    """Whether a short page names its subject, says something, and shows no sign of more."""
    if suspicion.signs or evidence.empty_mount or text.size <= A_WORD_OR_TWO:
        return False
    if text.topic and text.topic.text.lower() in urls.host(page.url):
        return False
    is_described = addresses.describes(page.requested_url, page.text, at_least=2)
    return _names_its_subject(text) or bool(is_described)


def _names_its_subject(text: Prose) -> bool:
    return text.topic is not None and text.topic.found.words > 1  # one word is the site's name
