"""From a page's features to a suspicion."""

from __future__ import annotations

from typing import NamedTuple

from didread.content.walls.features import ABSENT, OUTRIGHT, Features
from didread.content.walls.model import shipped
from didread.content.walls.wording import KINDS
from didread.values.codes import Code

# The chance of a wall that it takes to refuse a page, and to doubt one.
_REFUSE_A_LONE_BANNER, _REFUSE = 0.25, 0.4
_REFUSE_AN_UNCLEAR_ONE, _REFUSE_ONE_THAT_EXPLAINS, _NEVER = 0.7, 0.8, 1.0
_DOUBT, _DOUBT_A_REMARK = 0.07, 0.02
# The log odds at which a sentence sounds like a notice.
_PLAINLY, _NEARLY, _FAINTLY, _REMOTELY = 0.0, -1.0, -3.0, -5.0
_SIGNS_IN_MARKUP = ("notice_password_field", "notice_empty_mount", "notice_hints_of_a_maker")
_SURELY, _MOSTLY = 0.7, 0.6
_IN_A_CORNER = (Code.LOGIN_WALL, Code.CONSENT_WALL)
_A_NOTICE, _A_REMARK = 400, 750  # characters
_A_LABEL_OR_TWO = 100


class Suspicion(NamedTuple):
    code: Code  # the likeliest kind of wall
    chance: float  # that it is a wall of any kind
    is_proven: bool  # enough to refuse the page
    is_close: bool  # enough for a doubt


def suspicion(features: Features) -> Suspicion:
    model = shipped()
    chance, code = model.chance(features), model.kind(features)
    is_proven = chance > _chance_needed(features, code)
    is_proven &= _has_a_sign(features, _NEARLY if chance > _REFUSE_AN_UNCLEAR_ONE else _PLAINLY)
    return Suspicion(code, chance, is_proven, _is_close(features, chance))


def _chance_needed(features: Features, code: Code) -> float:
    """More for a page that has a reason to sound like a notice."""
    has_a_subject = features["topic_size"] > 0
    if has_a_subject and features["explaining_count"] > 1:
        return _REFUSE_ONE_THAT_EXPLAINS
    if has_a_subject and ABSENT < features["notice_body"] < _REMOTELY:
        return _REFUSE_AN_UNCLEAR_ONE  # only its heading is like a notice's
    is_headed_so = max(features["notice_title"], features["notice_heading"]) > _PLAINLY
    if features["other_all_main"] > _A_NOTICE and not is_headed_so:
        is_a_front_page = code in _IN_A_CORNER and features["main_linked"] > _A_NOTICE
        return _NEVER if is_a_front_page else _REFUSE_AN_UNCLEAR_ONE
    if code in KINDS[OUTRIGHT]:  # a banner is no sign that a page is missing, blocked or broken
        is_said = features["notice_outright"] > _SURELY or features["notice_hints_of_a_maker"]
        return _REFUSE if is_said else _REFUSE_AN_UNCLEAR_ONE
    is_only_a_banner = not has_a_subject and features["notice_share_of_main"] > _MOSTLY
    return _REFUSE_A_LONE_BANNER if is_only_a_banner else _REFUSE


def _has_a_sign(features: Features, least: float) -> bool:
    """Most tiny captures are walls, but being tiny is no evidence."""
    is_blank = features["main_size"] < _A_LABEL_OR_TWO and not features["topic_size"]
    if (is_blank and features["scripted"]) or any(features[name] for name in _SIGNS_IN_MARKUP):
        return True
    return max(features["notice_best"], features["notice_title"]) > least


def _is_close(features: Features, chance: float) -> bool:
    if min(features["notice_heading"], features["notice_title"]) > _PLAINLY:
        return True
    # A notice in words that the model has not met is most often a few lines under no subject.
    is_a_remark = features["other_all_main"] < _A_REMARK and not features["topic_size"]
    if is_a_remark and chance > _DOUBT_A_REMARK and features["notice_best"] > _REMOTELY:
        return True
    return chance > _DOUBT and _has_a_sign(features, _FAINTLY)
