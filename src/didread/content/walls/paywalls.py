"""Telling the free start of an article from a whole one.

A declared paywall is not enough, since publishers declare one on pages that they send whole.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from didread.content.walls import prose, signals
from didread.content.walls.markup import Evidence
from didread.values.codes import Code
from didread.values.results import Page

_LONGEST_TEASER = 16_000
_SHORT_TEASER = 3000
_A_LEAD = 700
_BEFORE_THE_END = 1200  # an offer with more of the article after it has not cut the article
_AFTER_THE_END = 2000
_LONGEST_OFFER = 400  # a longer line is a paragraph that only tells of paywalls
_MOST_OFFERS = 40
_A_MENTION = 16  # words besides the offer's own


def marked(page: Page, evidence: Evidence) -> Page:
    """The page, as a teaser or with a doubt if there are signs of a paywall."""
    if len(page.text) > _LONGEST_TEASER:
        return page
    found = [_signs(line) for line in _offers(_ending(page, evidence))]
    signs = {name for sections in found if "PAYWALL never" not in sections for name in sections}
    if "PAYWALL says" in signs:
        return replace(page, code=Code.PAYWALL)
    if not (weight := evidence.declares_paywall + ("PAYWALL states" in signs)):
        return page
    article = prose.without_targets(page.text)
    size = prose.length(article)
    is_short = size < _SHORT_TEASER
    weight += (size < _A_LEAD) + _trails_off(article) * (2 if is_short else 1)
    if weight >= 3:
        return replace(page, code=Code.PAYWALL)
    if is_short and (evidence.declares_paywall or weight == 2):
        doubt = "The site keeps articles for subscribers, so this may be only the start of one."
        return replace(page, doubt=page.doubt or doubt)
    return page


def _signs(line: str) -> frozenset[str]:
    """A long line that turns to no reader may only tell of an offer."""
    found = signals.of_paywalls().find(line)
    is_long = "PAYWALL says" in found.sections and found.other_words >= _A_MENTION
    if is_long and "PAYWALL reader" not in found.sections:
        return found.sections - {"PAYWALL says"} | {"PAYWALL states"}
    return found.sections


def _ending(page: Page, evidence: Evidence) -> str:
    """The last paragraphs of the article, and what lies between and after them on the page."""
    last = prose.last_paragraphs(page.text, _BEFORE_THE_END)
    first_line, last_line = last.partition("\n")[0], last.rpartition("\n")[2]
    if (at := page.whole_text.rfind(last_line)) < 0:
        return last
    end = at + len(last_line)
    reach = _LONGEST_TEASER if evidence.declares_paywall else _AFTER_THE_END
    # A very short article may be the wrong part of the page, with the offer above it.
    start = 0 if last == page.text else page.whole_text.rfind(first_line, 0, end)
    return page.whole_text[max(0, start, at - _LONGEST_TEASER) : end + reach]


def _offers(text: str) -> list[str]:
    """The short lines that may ask for a subscription. Finding them is quicker than reading all."""
    text = text.lower()
    cues = (cue for cue in signals.listed("PAYWALL cues") if cue in text)
    lines = {line for cue in cues for line in islice(_lines_with(cue, text), _MOST_OFFERS)}
    plain = (prose.without_targets(line) for line in lines if not _is_in_a_menu(line))
    return [prose.unquoted(line) for line in plain if len(line) < _LONGEST_OFFER]


def _is_in_a_menu(line: str) -> bool:
    return line.lstrip().startswith(("- [", "* ["))


def _lines_with(cue: str, text: str) -> Iterator[str]:
    end = 0
    while (at := text.find(cue, end)) >= 0:
        start = text.rfind("\n", 0, at) + 1
        end = text.find("\n", at) % (len(text) + 1)
        if end - start < 3 * _LONGEST_OFFER:
            yield text[start:end]


def _trails_off(article: str) -> bool:
    paragraphs = [line for line in article.split("\n") if prose.length(line) > 100]
    return any(line.rstrip(" *_])").endswith(("...", "…")) for line in paragraphs[-2:])
