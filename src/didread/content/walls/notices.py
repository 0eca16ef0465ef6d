"""Weighing the signs that a page is a notice against how much else it has to say.

No length alone and no phrase alone decides. Each sign earns points for one kind of wall, signs of
a real article take some away, and the more text of its own a page has, the more points it takes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from didread.content.walls import addresses, articles, prose, themes
from didread.content.walls.markup import Evidence
from didread.content.walls.prose import Prose
from didread.content.walls.signals import Found
from didread.values.codes import Code
from didread.values.results import Page

Points = Counter[Code]

# (The page's own text is shorter than this, the points that make it a wall).
_POINTS_NEEDED = ((200, 2), (500, 3), (1200, 4), (2500, 5), (prose.AMPLE, 8))
_OUT_OF_REACH = 99
_MAKERS_MARK = 5
_KNOWN_ADDRESS = 4
_WHOLE_THEME = 2
_MOST_FROM_SENTENCES = 4
_MOST_FROM_MANNER = 3  # notices of every kind advise, apologise, and stand outside any site
_ALWAYS_DOUBTED = 7
_OPENING = 400
_A_FEW_SENTENCES = 200
_SEVERAL_PARAGRAPHS = 1000
_LONGEST_NOTICE = 260  # of one sentence
_NEXT_TO_NOTHING = 80
_A_SITES_MENUS = 500
# Of two kinds with equal points, the one that says more comes first.
_SPECIFIC = (Code.BOT_WALL, Code.PARKED, Code.SOFT_404, Code.DENIED)
_KINDS = (*_SPECIFIC, Code.LOGIN_WALL, Code.CONSENT_WALL, Code.ERROR_PAGE, Code.NEEDS_JS)


class Suspicion(NamedTuple):
    code: Code
    signs: int  # points for
    allowance: int  # points against
    needed: int
    excused: bool = False

    @property
    def points(self) -> int:
        return self.signs - self.allowance

    @property
    def is_proven(self) -> bool:
        return self.points >= self.needed and not self.excused

    @property
    def is_close(self) -> bool:
        """Nearly proven, or proven but for the signs of an article."""
        nearly = max(2, min(self.needed - 2, _ALWAYS_DOUBTED))
        return self.points >= nearly or (self.signs >= self.needed and self.points > 0)


def deserves_a_look(page: Page, evidence: Evidence) -> bool:
    """Most real pages are let by on their size, or on their size, headlines and first words."""
    size = prose.least_size(page.text)
    if size > prose.AMPLE:
        return False
    everything = page.whole_text or page.text
    is_slight = size < _SEVERAL_PARAGRAPHS or len(everything) < prose.AMPLE // 2
    if is_slight or evidence.password_field or addresses.sent_to(page.url, page.requested_url):
        return True
    headings = prose.first_headings(everything)
    headlines = (*prose.title_parts(evidence.title or page.title), *headings)
    if any(_headline(prose.find(headline)) for headline in headlines):
        return True
    return bool(prose.find(prose.without_targets(page.text[:_OPENING])).codes("says"))


def weigh(page: Page, text: Prose, evidence: Evidence) -> Suspicion:
    """The likeliest kind of wall. With no sign of any, it has no points."""
    headlined = _headlines(text)
    said = _sentences(text, headlined)
    themed = [] if articles.has_a_subject(text) else themes.of_notices(text)
    said |= _each(themed, _WHOLE_THEME)
    points = headlined + said + _sign_in_form(text, evidence)
    beyond_words = _each(addresses.sent_to(page.url, page.requested_url), _KNOWN_ADDRESS)
    if points or text.size + text.labels < _SEVERAL_PARAGRAPHS:
        beyond_words += _each(evidence.marked_as(), _MAKERS_MARK)
    if Code.LOGIN_WALL in points and _may_ask_to_sign_in(page, text, headlined):
        del points[Code.LOGIN_WALL]
    points += beyond_words
    banners = _banners(text)
    points += banners if max(points.values(), default=0) < 2 else banners & points
    # With no kind in sight, it takes a notice's whole manner to make a case.
    best, second, *_ = *sorted(points.values(), reverse=True), -1, 0
    manner = text.has("advice") + (text.has("apology") > 0)
    manner += _stands_alone(text, evidence, headlined, said)
    signs = max(0, best + (second >= 2) + min(manner, _MOST_FROM_MANNER))
    size = text.size + text.labels // 3
    needed = next((needed for limit, needed in _POINTS_NEEDED if size < limit), _OUT_OF_REACH)
    kind = _kind(points)
    is_only_words = signs >= needed and not beyond_words and (text.topic or kind not in themed)
    excused = bool(is_only_words) and articles.is_excused(page, text, evidence, kind)
    return Suspicion(kind, signs, articles.allowance(text, evidence), needed, excused)


def _may_ask_to_sign_in(page: Page, text: Prose, headlined: Points) -> bool:
    """A sign-in address may, and so may a home page that has something else to say."""
    if Code.LOGIN_WALL in addresses.named_by(page.requested_url):
        return True
    says_more = text.has_h1 and text.size > _NEXT_TO_NOTHING // 2 and not headlined[Code.LOGIN_WALL]
    return says_more and addresses.is_home(page.requested_url)


def _kind(points: Points) -> Code:
    code = max(_KINDS, key=points.__getitem__) if points else Code.ERROR_PAGE
    if code is Code.ERROR_PAGE:  # every kind of notice calls itself an error
        return next((kind for kind in _SPECIFIC if points[kind] >= 2), code)
    return code


def _each(codes: Iterable[Code], points: int) -> Points:
    return +Counter(dict.fromkeys(codes, points))


def _headlines(text: Prose) -> Points:
    """The best of the title and the first headings, and a point more if they agree."""
    in_title: Points = Counter()
    in_headings: Points = Counter()
    for part in prose.title_parts(text.title):
        in_title |= _headline(prose.find(part))
    main = [heading for heading in text.headings if heading.level == 1][:3]
    for heading in main:
        in_headings |= _headline(heading.found)
    # A box in a corner of a real page may be headed "Sign in", "Loading" or "Your privacy".
    of_a_box = _each((Code.LOGIN_WALL, Code.NEEDS_JS), 2) + _each(
        [Code.CONSENT_WALL], 3 * len(main)
    )
    for heading in text.headings[:3]:
        in_headings |= _headline(heading.found) - of_a_box
    agreed = (code for code, points in (in_title & in_headings).items() if points == 3)
    return (in_title | in_headings) + _each(agreed, 1)


def _headline(found: Found) -> Points:
    if "explaining" in found.sections or not (found.has_a_code or "apology" in found.sections):
        return Counter()
    nearly_all = found.other_words <= max(1, found.words // 4)
    points = _each(found.codes("says"), 3 if nearly_all else 1)
    if found.other_words == 0:
        points |= _each(found.codes("states"), 2) | _each(found.codes("titles"), 3)
        points |= _each([Code.ERROR_PAGE], 2 * ("apology" in found.sections and not points))
    elif nearly_all or found.other_words <= 2:
        points |= _each(found.codes("titles") + found.codes("states") * nearly_all, 1)
    if "subject" in found.sections:
        points |= _each(found.codes("states"), 3 if nearly_all else 1)
    if found.sections & {"reader", "apology"}:
        points |= _sentence(found)
    return points


def _sentences(text: Prose, headlined: Points) -> Points:
    points: Points = Counter()
    seen: set[Found] = set()
    is_busy = text.size + text.labels > _OPENING
    for found, size, position in text.sentences:
        if found in seen or not found.has_a_code or "explaining" in found.sections:
            continue
        seen.add(found)
        # Among other lines, a bare "Unavailable" or "Coming soon" is about one item.
        is_bare = not (found.codes("says") or found.sections & {"subject", "apology"})
        if is_bare and is_busy:
            continue
        is_one_of_many = is_bare and len(text.sentences) > 2
        stands_out = position < _OPENING and size < _LONGEST_NOTICE and not is_one_of_many
        # With no headline behind it, a long sentence that turns to no reader only mentions a wall.
        is_a_mention = articles.is_long(found) and not found.sections & {"reader", "apology"}
        for code, earned in _sentence(found).items():
            counts_fully = stands_out and (code in headlined or not is_a_mention)
            points[code] += earned if counts_fully else earned // 2
    return points & _each(_KINDS, _MOST_FROM_SENTENCES)


def _sentence(found: Found) -> Points:
    of_a_subject = "subject" in found.sections
    to_the_reader = "reader" in found.sections
    is_plain = found.other_words == 0 or "apology" in found.sections
    if is_plain or (of_a_subject and (to_the_reader or found.other_words < 3)):
        stated = 2
    else:
        stated = int(of_a_subject or found.other_words < 4)
    points = _each(found.codes("states"), stated) | _each(found.codes("says"), 2)
    return points | _each(found.codes("titles"), int(found.other_words == 0))


def _sign_in_form(text: Prose, evidence: Evidence) -> Points:
    labels = min(text.has("form"), 2)
    return _each([Code.LOGIN_WALL], 1 + labels if evidence.password_field else labels // 2)


def _banners(text: Prose) -> Points:
    """Real pages carry banners too, so one counts only when there is little else."""
    own = text.size + text.code + text.labels // 3
    has_menus = text.menus > _A_SITES_MENUS
    if not text.banners or own > max(_NEXT_TO_NOTHING, 0 if has_menus else text.consent // 2):
        return Counter()
    points = sum((_each(found.codes("says"), 2) for found in text.banners), Counter[Code]())
    is_loading = any("NEEDS_JS titles" in found.sections for found in text.banners)
    if is_loading and not (has_menus or text.says_something()):
        points[Code.NEEDS_JS] += 2
    elif text.topic and text.says_something():
        del points[Code.NEEDS_JS]
    is_a_page = (has_menus and text.has_h1) or "policy" in prose.find(text.title).sections
    is_a_page |= articles.is_headed_as_an_article(text)
    is_a_page |= articles.speaks_of_other_things(text, Code.CONSENT_WALL)
    if is_a_page or text.consent < _NEXT_TO_NOTHING:
        del points[Code.CONSENT_WALL]
    return points & _each(_KINDS, _MOST_FROM_SENTENCES)


def _stands_alone(text: Prose, evidence: Evidence, headlined: Points, said: Points) -> bool:
    """Whether a notice's words come with none of a site's menus around them."""
    if text.code or text.menus >= _A_SITES_MENUS // 2:
        return False
    if text.size >= _A_FEW_SENTENCES:
        return bool(said)
    # Fewer words are easily misread: in a file they may be data, and "Sign in" may be a menu.
    is_a_web_page = bool(text.title or evidence.source)
    return (
        is_a_web_page and not text.topic and any(c is not Code.LOGIN_WALL for c in headlined + said)
    )
