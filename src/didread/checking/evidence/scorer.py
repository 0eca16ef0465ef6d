"""Two logistic regressions over word overlap. `training/support` fits them.

Overlap says little of one sentence against one page, since paraphrase shares few words with
anything. It says much when two texts are compared, or when a claim is a paragraph long.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log1p, sqrt

from didread.checking.evidence.overlap import Overlap, Wanted
from didread.checking.evidence.terms import learned


def support_features(wanted: Wanted, overlap: Overlap) -> list[float]:
    # The same share is surer evidence in a longer claim.
    size = sqrt(min(wanted.total, 16))
    return [*overlap, size, size * overlap.whole, size * overlap.chosen, sqrt(overlap.pairs)]


def elsewhere_features(wanted: Wanted, cited: Overlap, other: Overlap) -> list[float]:
    leads = (wanted.total * (theirs - ours) for ours, theirs in zip(cited, other, strict=True))
    return [*cited, *other, log1p(wanted.total), *(log1p(max(0, lead)) for lead in leads)]


def support(wanted: Wanted, overlap: Overlap) -> float:
    """The chance that a claim was written from this text."""
    return _chance("support", support_features(wanted, overlap))


def elsewhere(wanted: Wanted, cited: Overlap, other: Overlap) -> float:
    """The chance that a claim was written from the other text, and not from the one it cites."""
    if other.chosen <= cited.chosen:
        return 0.0
    return _chance("elsewhere", elsewhere_features(wanted, cited, other))


def _chance(model: str, features: Sequence[float]) -> float:
    bias, *weights = learned()[model]
    score: float = bias + sum(w * x for w, x in zip(weights, features, strict=True))
    return 1 / (1 + exp(min(-score, 50)))
