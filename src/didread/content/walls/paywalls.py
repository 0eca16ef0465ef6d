"""Telling the free start of an article from a whole one."""

from __future__ import annotations

from didread.content.walls import prose, signals
from didread.content.walls.markup import Evidence
from didread.results import Page

_LONGEST_TEASER = 20_000
_SHORT_TEASER = 2500
_BEFORE_THE_END, _AFTER_THE_END = 500, 900


def is_teaser(page: Page, evidence: Evidence) -> bool:
    """A declared paywall is not enough: publishers declare it on pages that they send whole."""
    if len(page.text) > _LONGEST_TEASER:
        return False
    # Text that someone else extracted may go on long after the article.
    everywhere = evidence.declares_paywall or not evidence.source
    text = (page.whole_text or page.text)[: 3 * _LONGEST_TEASER] if everywhere else _ending(page)
    sections = signals.of_paywalls().find(prose.without_targets(text)).sections
    if "PAYWALL says" in sections:
        return True
    if not (evidence.declares_paywall or sections):
        return False
    article = prose.without_targets(page.text)
    is_short = signals.length(article) < _SHORT_TEASER
    signs = evidence.declares_paywall + bool(sections) + _trails_off(article)
    return signs >= (2 if is_short else 3)


def _ending(page: Page) -> str:
    """Where the main text ends, and what follows it on the page."""
    end = page.text[-_BEFORE_THE_END:]
    at = page.whole_text.rfind(end[-40:])
    return end + page.whole_text[at + 40 : at + _AFTER_THE_END] if at >= 0 else end


def _trails_off(article: str) -> bool:
    paragraphs = [line for line in article.split("\n") if signals.length(line) > 100]
    return any(line.rstrip(" *_])").endswith(("...", "…")) for line in paragraphs[-2:])
