"""From a page's features to a suspicion."""

from __future__ import annotations

from typing import NamedTuple

from didread.content.walls.features import Features
from didread.content.walls.model import shipped
from didread.values.codes import Code

# The chance of a wall that it takes to refuse a page, and to doubt one.
_REFUSE, _REFUSE_ONE_THAT_EXPLAINS = 0.4, 0.8
_DOUBT, _DOUBT_A_REMARK = 0.07, 0.02
# The log odds at which a sentence sounds like a notice.
_PLAINLY, _FAINTLY, _REMOTELY = 0.0, -3.0, -5.0
_SIGNS_IN_MARKUP = ("notice_password_field", "notice_empty_mount", "notice_hints_of_a_maker")
_A_REMARK = 750  # characters
_A_LABEL_OR_TWO = 100


class Suspicion(NamedTuple):
    code: Code  # the likeliest kind of wall
    chance: float  # that it is a wall of any kind
    is_proven: bool  # enough to refuse the page
    is_close: bool  # enough for a doubt


def suspicion(features: Features) -> Suspicion:
    model = shipped()
    chance = model.chance(features)
    explains = features["topic_size"] and features["explaining_count"] > 1
    is_proven = chance > (_REFUSE_ONE_THAT_EXPLAINS if explains else _REFUSE)
    is_proven &= _has_a_sign(features, _PLAINLY)
    return Suspicion(model.kind(features), chance, is_proven, _is_close(features, chance))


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
