"""A page with little text: one that is short but whole, or one to doubt."""

from __future__ import annotations

from didread.content.walls import addresses
from didread.content.walls.markup import Evidence
from didread.content.walls.prose import LABEL, Texts
from didread.text import urls
from didread.values.results import Page

THIN = 300
SHORT = 1500
_A_SENTENCE = 100


def is_unfinished(page: Page, texts: Texts, evidence: Evidence) -> bool:
    """Whether it says little, whatever its menus, and does not look complete."""
    main = texts.main
    is_thin = main.size + main.code + main.labels // 2 + main.linked // 10 < THIN
    is_a_remark = texts.heading is not None and not texts.topic and 0 < main.size < _A_SENTENCE
    return (is_thin or is_a_remark) and not _is_complete(page, texts, evidence)


def is_a_template(texts: Texts, evidence: Evidence) -> bool:
    """Whether it has placeholders that a script was to fill, and next to nothing else."""
    main = texts.main
    has_placeholders = "{{" in texts.title or main.unfilled > len(main.sentences)
    is_blank = main.size + main.code < _A_SENTENCE // 2
    return bool(evidence.scripted and has_placeholders and is_blank)


def awaits_scripts(texts: Texts, evidence: Evidence) -> bool:
    has_room = evidence.empty_mount or evidence.asks_for_scripts or texts.main.size < _A_SENTENCE
    return evidence.scripted and has_room


def _is_complete(page: Page, texts: Texts, evidence: Evidence) -> bool:
    """Whether a short page names its subject, says something, and shows no sign of more."""
    topic = texts.topic
    if evidence.empty_mount or texts.main.size <= LABEL:
        return False
    if topic and topic.text.lower() in urls.host(page.url):
        return False
    names_its_subject = topic is not None and " " in topic.text  # one word is the site's name
    return names_its_subject or addresses.describes(page.requested_url, page.text)
