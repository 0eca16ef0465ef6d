"""From examples to a judge."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

from didread.content import walls
from didread.content.walls import features, prose
from didread.content.walls.features import Features
from didread.content.walls.model import Model, head_inputs
from didread.content.walls.wording import KINDS, Floats, Wording
from didread.values.codes import Code
from training.fitting import FOR_EVERY_FOREST, flattened
from training.walls.examples import SEED, Example
from training.walls.wording import Lessons

TREES = 300
_BOOSTING = {
    **FOR_EVERY_FOREST,
    "objective": "binary",
    "num_leaves": 10,
    "learning_rate": 0.05,
    "min_data_in_leaf": 20,
    "lambda_l2": 5,
    "feature_fraction": 0.25,
    "seed": SEED,
}
_REAL = ("capture", "manual", "ordinary")
# A feature's first word says which way it may move the verdict.
_DIRECTIONS = {"notice": 1, "other": -1, "explaining": -1}


def trainer(examples: Sequence[Example]) -> Callable[..., Model]:
    """A function that fits a judge without the folds that it is given."""
    lessons = Lessons(examples)
    judged = [
        each
        for each in examples
        if each.code is not Code.PAYWALL
        and each.page.text
        and not prose.has_more_than(each.page.text, walls.AMPLE)
    ]

    @cache
    def wording(without: frozenset[int]) -> Wording:
        return lessons.fit(sorted(without))

    def fit(*without: int) -> Model:
        # The trees learn from the scores of wording that never saw the page's family, as in use.
        chosen = [each for each in judged if each.fold not in without]
        rows = [
            features.measured(each.texts, each.evidence, wording(frozenset((*without, each.fold))))
            for each in chosen
        ]
        return fitted(wording(frozenset(without)), chosen, rows)

    return fit


def fitted(wording: Wording, examples: Sequence[Example], rows: Sequence[Features]) -> Model:
    data = lightgbm.Dataset(
        np.array([[*row.values()] for row in rows], np.float32),
        [each.code is not None for each in examples],
        weight=[each.weight * (1 if each.origin in _REAL else 0.5) for each in examples],
    )
    directions = [_DIRECTIONS.get(name.partition("_")[0], 0) for name in rows[0]]
    booster = lightgbm.train({**_BOOSTING, "monotone_constraints": directions}, data, TREES)
    return Model(wording, tuple(rows[0]), flattened(booster), _head(examples, rows))


def _head(examples: Sequence[Example], rows: Sequence[Features]) -> Floats:
    of_walls = [(each, row) for each, row in zip(examples, rows, strict=True) if each.code]
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(
        [head_inputs(row) for _, row in of_walls],
        [KINDS.index(each.code) for each, _ in of_walls],
        [each.weight for each, _ in of_walls],
    )
    return model.coef_.astype(np.float32)
