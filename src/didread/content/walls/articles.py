"""Signs that a page with a notice's words is a real page all the same.

A notice is about itself and speaks to its reader. A page that is about errors, or only has a form
or a banner in it, names a subject and then says things that no notice would.
"""

from __future__ import annotations

from didread.content.walls import addresses, prose, signals
from didread.content.walls.markup import Evidence
from didread.content.walls.prose import Heading, Prose, Statement
from didread.content.walls.signals import Found
from didread.values.codes import Code
from didread.values.results import Page

_A_FEW_SENTENCES = 200
_LEAD = 400
# How much a page must say of other things, by how much its heading sounds like a notice.
_UNDER_ITS_OWN_HEADING = 30
_UNDER_A_NOTICES_WORD = 50  # "Error", "Loading", "Coming soon"
_UNDER_A_NOTICE = 100  # "Access denied"
_A_LONG_SENTENCE = 8  # words that are in no signal
_BOXES = {Code.LOGIN_WALL, Code.CONSENT_WALL, Code.NEEDS_JS}  # real pages have them in corners


def allowance(text: Prose, evidence: Evidence) -> int:
    """The points to take from a suspicion."""
    if text.size + text.code < _A_FEW_SENTENCES // 2:
        return 2 * is_headed_as_an_article(text)
    has_example = text.code > 0 and text.size > _A_FEW_SENTENCES
    return 2 * min(_explanations(text), 3) + _topic(text) + evidence.dated + has_example


def is_excused(page: Page, text: Prose, evidence: Evidence, kind: Code) -> bool:
    """Whether there is so good a reason for a notice's words that they can only raise a doubt."""
    if kind is Code.PARKED and text.is_named_for_its_host:
        return False
    has_a_form = evidence.password_field or text.has("form") > 0
    if has_a_form and Code.LOGIN_WALL in addresses.named_by(page.requested_url):
        return True  # with its CAPTCHA and its banners
    if _was_asked_for(page, text) or _explains_itself(text):
        return True
    topic = text.topic
    if kind is Code.CONSENT_WALL and topic and "policy" in topic.found.sections:
        return True
    is_plainly_headed = topic is not None and _is_its_own(topic.found)
    is_plainly_headed &= topic is not None and kind not in topic.found.codes("says", "titles")
    is_plainly_headed &= Code.LOGIN_WALL not in prose.find(text.title).codes("says", "titles")
    if kind is Code.LOGIN_WALL and evidence.password_field and not is_plainly_headed:
        return False
    may_be_real = (topic is not None and _is_its_own(topic.found)) or _is_in_a_site(text, evidence)
    return may_be_real and speaks_of_other_things(text, kind)


def speaks_of_other_things(text: Prose, kind: Code) -> bool:
    """Whether what follows the page's main heading is mostly unlike a notice."""
    # Pages that are missing are padded with jokes and suggestions, in any language.
    heading = text.topic or (text.main_heading if kind is not Code.SOFT_404 else None)
    lead = _lead(text, heading) if heading else []
    if not (heading and lead) or _gives_notice(lead[0].found):
        return False
    if _is_its_own(heading.found):
        if kind is Code.LOGIN_WALL:
            lead = [each for each in lead if "form" not in each.found.sections]
        other = sum(each.size for each in lead if not _gives_notice(each.found))
        return other >= _UNDER_ITS_OWN_HEADING and not _is_announced_elsewhere(text, heading)
    if not text.topic or kind is Code.SOFT_404:
        return False
    other = sum(each.size for each in lead if _is_unlike_a_notice(each.found, kind))
    notice = sum(each.size for each in lead if _gives_notice(each.found))
    is_a_notice = heading.found.codes("says") or heading.found.sections & {"apology", "subject"}
    if is_a_notice and kind in lead[0].found.codes("says") and "subject" in lead[0].found.sections:
        return False
    enough = _UNDER_A_NOTICE if is_a_notice else _UNDER_A_NOTICES_WORD
    return other + min(text.code, enough // 2) >= max(enough, notice)


def has_a_subject(text: Prose) -> bool:
    is_one_of_a_sites = text.topic is not None and len(text.title) > len(text.topic.text)
    return is_one_of_a_sites or _topic(text) > 0 or _explanations(text) > 0


def is_headed_as_an_article(text: Prose) -> bool:
    return _topic(text) == 2


def is_long(sentence: Found) -> bool:
    return sentence.other_words >= _A_LONG_SENTENCE


def _is_in_a_site(text: Prose, evidence: Evidence) -> bool:
    """A provider's Markdown has lost its menus, but its title still names the site."""
    if text.linked or evidence.source:
        return text.linked > 0
    return text.topic is not None and len(text.title) > len(text.topic.text)


def _was_asked_for(page: Page, text: Prose) -> bool:
    """Whether the URL spells out the heading, as /blog/are-you-a-robot does, and text follows."""
    heading = text.topic
    if not heading or text.size + text.consent < _UNDER_ITS_OWN_HEADING:
        return False
    return not _is_its_own(heading.found) and addresses.spells(page.requested_url, heading.text)


def _explains_itself(text: Prose) -> bool:
    if topic := text.topic:
        quotes_a_notice = signals.of_walls().find(topic.text).has_a_code > topic.found.has_a_code
        if quotes_a_notice or "explaining" in topic.found.sections:
            return True
    return _explanations(text) >= 2 + text.has("apology") + (not text.topic) * text.has("advice")


def _explanations(text: Prose) -> int:
    headlines = {prose.find(text.title), *(heading.found for heading in text.headings)}
    return text.has("explaining") + sum("explaining" in found.sections for found in headlines)


def _lead(text: Prose, heading: Heading) -> list[Statement]:
    after = text.sentences[heading.sentences_before :]
    return [s for s in after if s.position < after[0].position + _LEAD and s.found.words >= 3]


def _is_its_own(heading: Found) -> bool:
    """Whether a heading is no notice, or says more than one: "Error 500 after the upgrade"."""
    is_a_host_name = heading.words == 1 and "subject" in heading.sections
    if is_a_host_name or "apology" in heading.sections:
        return False
    return not heading.has_a_code or heading.other_words >= 2 + ("reader" in heading.sections)


def _is_announced_elsewhere(text: Prose, heading: Heading) -> bool:
    """The main heading may be only the site's name, with the notice in the title or below."""
    if heading is text.topic and heading.found.has_a_code:
        return False
    in_title = [prose.find(part) for part in prose.title_parts(text.title)]
    headlines = (*in_title, *(each.found for each in text.headings[:3]))
    return any(found.codes("says") for found in in_title) or any(
        found.other_words == 0 and {*found.codes("says", "titles")} - _BOXES for found in headlines
    )


def _gives_notice(found: Found) -> bool:
    if "explaining" in found.sections or is_long(found):
        return False
    if found.sections & {"apology", "advice"}:
        return True
    is_terse = found.other_words < 3 + 2 * bool(found.sections & {"reader", "subject"})
    return is_terse and bool(found.codes("says", "states"))


def _is_unlike_a_notice(found: Found, kind: Code) -> bool:
    if "explaining" in found.sections:
        return True
    if is_long(found):
        return not (found.sections & {"reader", "subject"} and kind in found.codes("says"))
    turns_to_the_reader = found.sections & {"reader", "form", "apology", "advice"}
    return not (turns_to_the_reader or _gives_notice(found))


def _topic(text: Prose) -> int:
    """Points for a title and a main heading that agree on words that are not a notice's."""
    if not (heading := text.topic) or "apology" in heading.found.sections:
        return 0
    # A wall may keep the heading of the page that it stands for.
    for first in _lead(text, heading)[:1]:
        if first.found.codes("says") and first.found.other_words < 2:
            return 0
    # Two or three words may be no more than the site's name.
    enough = (4, 6) if heading.found.sections & {"reader", "subject"} else (2, 4)
    return sum(heading.found.other_words >= words for words in enough)
