"""Weighing the signs that a page is a notice against how much else it has to say.

No length alone and no phrase alone decides. Each sign earns points for one kind of wall, signs of
a real article take some away, and the more text of its own a page has, the more points it takes.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from didread.codes import Code
from didread.content.walls import addresses, prose
from didread.content.walls.markup import Evidence
from didread.content.walls.prose import Prose, Sentence
from didread.content.walls.signals import Found
from didread.results import Page

# (The page's own text is shorter than this, the points that make it a wall).
_POINTS_NEEDED = ((200, 2), (500, 3), (1200, 4), (2500, 5), (prose.AMPLE, 7))
_MAKERS_MARK = 5
_KNOWN_ADDRESS = 4
_OPENING = 400
_LONGEST_NOTICE = 260  # of one sentence
_NEXT_TO_NOTHING = 80
# Of two kinds with equal points, the one that says more comes first.
_KINDS = (
    Code.BOT_WALL,
    Code.PARKED,
    Code.SOFT_404,
    Code.DENIED,
    Code.LOGIN_WALL,
    Code.CONSENT_WALL,
    Code.ERROR_PAGE,
    Code.NEEDS_JS,
)
_TITLE_PARTS = re.compile(r"\s[-–—/:]+\s|[|·•»›｜_]|::|(?:(?<=^\S{4})|(?<=\.\w\w\w)):\s")


class Suspicion(NamedTuple):
    code: Code
    points: int
    needed: int


def weigh(page: Page, text: Prose, evidence: Evidence) -> Suspicion | None:
    """The likeliest kind of wall, if there is any sign of one."""
    title = evidence.title or page.title
    points = _headlines(title, text) + _sentences(text)
    points += _sign_in_form(text, evidence) + _banners(text, evidence)
    points.update(dict.fromkeys(evidence.marked_as(), _MAKERS_MARK))
    points.update(dict.fromkeys(addresses.sent_to(page.url, page.requested_url), _KNOWN_ADDRESS))
    if Code.LOGIN_WALL in points and Code.LOGIN_WALL in addresses.named_by(page.requested_url):
        del points[Code.LOGIN_WALL]
    if not points:
        return None
    # Every kind of notice calls itself an error.
    if (code := max(_KINDS, key=points.__getitem__)) is Code.ERROR_PAGE:
        code = next((kind for kind in _KINDS[:4] if points[kind] >= 2), code)
    best, second, *_ = [*sorted(points.values(), reverse=True), 0]
    total = (
        best
        + (second >= 2)
        + min(text.has("advice"), 2)
        - _signs_of_an_article(title, text, evidence)
    )
    size = text.size + text.labels // 3
    needed = next((needed for limit, needed in _POINTS_NEEDED if size < limit), 9)
    return Suspicion(code, total, needed)


def _headlines(title: str, text: Prose) -> Counter[Code]:
    """The best of the title and the first headings, and a point more if they agree."""
    in_title: Counter[Code] = Counter()
    in_headings: Counter[Code] = Counter()
    for part in _TITLE_PARTS.split(" ".join(title[:300].split())):
        in_title |= _headline(prose.find(part))
    first_level = [heading for level, heading in text.headings if level == 1]
    for heading in first_level[:3]:
        in_headings |= _headline(prose.find(heading))
    for _, heading in text.headings[:3]:
        lesser = _headline(prose.find(heading))
        # A box in a corner of a real page may be headed "Sign in".
        in_headings |= lesser - Counter({Code.LOGIN_WALL: 2})
    return (in_title | in_headings) + Counter((in_title & in_headings).keys())


def _headline(found: Found) -> Counter[Code]:
    points: Counter[Code] = Counter()
    nearly_all = found.other_words <= max(1, found.words // 3)
    if found.other_words == 0:
        points |= Counter(dict.fromkeys(found.codes("states"), 2))
        points |= Counter(dict.fromkeys(found.codes("titles"), 3))
    elif nearly_all or found.other_words <= 2:
        points |= Counter(dict.fromkeys(found.codes("titles"), 1))
    if "subject" in found.sections:
        points |= Counter(dict.fromkeys(found.codes("states"), 3 if nearly_all else 1))
    if "reader" in found.sections:
        points |= _sentence(found)
    return points | Counter(dict.fromkeys(found.codes("says"), 3 if nearly_all else 1))


def _sentences(text: Prose) -> Counter[Code]:
    points: Counter[Code] = Counter()
    for sentence in dict.fromkeys(text.sentences):
        for code, earned in _sentence(sentence.found).items():
            points[code] += earned if _stands_out(sentence) else earned // 2
    return +points & Counter(dict.fromkeys(_KINDS, 4))


def _stands_out(sentence: Sentence) -> bool:
    return sentence.position < _OPENING and sentence.size < _LONGEST_NOTICE


def _sentence(found: Found) -> Counter[Code]:
    of_a_subject, to_the_reader = "subject" in found.sections, "reader" in found.sections
    if found.other_words == 0 or (of_a_subject and (to_the_reader or found.other_words < 3)):
        stated = 2
    else:
        stated = int(of_a_subject or (to_the_reader and found.other_words < 4))
    points = dict.fromkeys(found.codes("states"), stated) | dict.fromkeys(found.codes("says"), 2)
    if found.other_words == 0:
        points = dict.fromkeys(found.codes("titles"), 1) | points
    return +Counter(points)


def _sign_in_form(text: Prose, evidence: Evidence) -> Counter[Code]:
    labels = min(text.has("form"), 2)
    return +Counter({Code.LOGIN_WALL: 1 + labels if evidence.password_field else labels // 2})


def _banners(text: Prose, evidence: Evidence) -> Counter[Code]:
    """Real pages carry banners too, so one counts only when there is little else."""
    points: Counter[Code] = Counter()
    if text.size + text.code > max(_NEXT_TO_NOTHING, text.consent // 3):
        return points
    for found in text.banners:
        points.update(found.codes("says") * 2)
    return points & Counter(dict.fromkeys(_KINDS, 4))


def _signs_of_an_article(title: str, text: Prose, evidence: Evidence) -> int:
    if text.size < 100:
        return 0
    explains = text.has("explaining") + ("explaining" in prose.find(title).sections)
    has_topic = any(
        level == 1 and heading in title and prose.find(heading).other_words >= 3
        for level, heading in text.headings
    )
    has_example = text.code > 0 and text.size > 200
    return 2 * min(explains, 2) + 2 * has_topic + evidence.dated_article + has_example
