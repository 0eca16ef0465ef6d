"""The small learned models. `training/support` fits them.

Overlap says little of one sentence against one page, since paraphrase shares few words with
anything. It says more beside how the sentence is put, and how another text or detail would fit.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import exp, fsum, sqrt
from typing import Any

from didread.checking.evidence.overlap import Overlap, Wanted
from didread.checking.evidence.terms import learned

Features = dict[str, float]


def support_features(wanted: Wanted, overlap: Overlap) -> list[float]:
    # The same share is surer evidence in a longer claim.
    size = sqrt(min(wanted.total, 16))
    shares = overlap.whole, overlap.chosen, overlap.window, overlap.best, overlap.pairs
    return [*shares, size, size * overlap.whole, size * overlap.chosen, sqrt(overlap.pairs)]


def support(wanted: Wanted, overlap: Overlap) -> float:
    """The chance that a claim was written from this text, by logistic regression."""
    bias, *weights = learned()["support"]
    features = support_features(wanted, overlap)
    score: float = bias + sum(w * x for w, x in zip(weights, features, strict=True))
    return 1 / (1 + exp(min(-score, 50)))


def retelling(tokens: Iterable[str]) -> float:
    """The log-odds that a sentence with these words retells a page, and is not the writer's own."""
    weights: dict[str, float] = learned()["retelling"]
    return fsum(weights.get(token, 0.0) for token in tokens)  # the same in any order


def doubt(fault: str, features: Features) -> float:
    """The log-odds of a fault, by boosted trees, less those at which it is reported."""
    model = learned()["faults"][fault]
    score: float = -model["threshold"]
    node: Any
    for node in model["trees"]:
        while type(node) is list:
            node = node[2] if features[node[0]] <= node[1] else node[3]
        score += node
    return score
