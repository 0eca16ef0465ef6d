"""From examples to a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random

import lightgbm
import numpy as np

from benchmarks.corpora import site
from didread.content.selection import features
from didread.content.selection.forest import LEAVES, Floats, Forest
from didread.content.selection.model import Model
from training import lexicons
from training.examples import SEED, Example

FIRST_TREES, SECOND_TREES = 110, 280
ROWS = 400_000
_PARTS = 4
_OTHERS_AMONG_MANUALS, _MANUALS_AMONG_OTHERS = 0.04, 0.2  # how much each counts
_STRIDE = 6  # from which the learning rate comes, which is lower the more trees there are
# A run must be repeatable, and `flattened` keeps no starting score.
FOR_EVERY_FOREST = {
    "max_bin": 63,
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_BOOSTING = {
    **FOR_EVERY_FOREST,
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "min_data_in_leaf": 120,
    "lambda_l2": 30,
    "feature_fraction": 0.2,
    "seed": SEED,
}


def fit(examples: Sequence[Example]) -> Model:
    """Each stage learns from inputs that were made without the page's own site, as in use."""
    examples = [example for example in examples if example.weight.any()]
    names = sorted({site(example.truth) for example in examples})
    Random(SEED).shuffle(names)
    part_of = {name: at % _PARTS for at, name in enumerate(names)}
    parts = [[e for e in examples if part_of[site(e.truth)] == part] for part in range(_PARTS)]
    manual_words, unseen = lexicons.fit(parts, lexicons.manual_votes)
    overviews = [
        [features.overview(example.survey, lexicon) for example in part]
        for part, lexicon in zip(parts, unseen, strict=True)
    ]
    content_words, unseen = lexicons.fit(parts, lexicons.content_votes)
    looks = [
        [features.first_look(e.survey, lexicon, kind) for e, kind in zip(part, kinds, strict=True)]
        for part, kinds, lexicon in zip(parts, overviews, unseen, strict=True)
    ]
    halves = parts[0] + parts[1], parts[2] + parts[3]
    half_looks = looks[0] + looks[1], looks[2] + looks[3]
    second_looks = []
    for own, other in ((0, 1), (1, 0)):
        forest = _forest(halves[other], half_looks[other], ROWS // 2, FIRST_TREES)
        second_looks += [
            features.second_look(example.survey, look, forest.chances(look))
            for example, look in zip(halves[own], half_looks[own], strict=True)
        ]
    everyone = halves[0] + halves[1]
    first = _forest(everyone, half_looks[0] + half_looks[1], ROWS, FIRST_TREES)
    manual = _tell_manuals(everyone, [kind for kinds in overviews for kind in kinds])
    of_the_web = [0 if e.is_packaged else 1 for e in everyone]
    of_manuals = [1 if e.is_manual else _OTHERS_AMONG_MANUALS for e in everyone]
    second = _forest(everyone, second_looks, ROWS, SECOND_TREES, of_the_web)
    for_manuals = _forest(everyone, second_looks, ROWS // 3, FIRST_TREES, of_manuals)
    return Model(content_words, manual_words, first, second, for_manuals, manual)


def _tell_manuals(examples: list[Example], overviews: list[Floats]) -> Forest:
    # Written pages are as plain as a manual's, and are not labelled as either.
    looks = [look for e, look in zip(examples, overviews, strict=True) if "written" not in e.truth]
    examples = [example for example in examples if "written" not in example.truth]
    pages = Counter(site(example.truth) for example in examples)
    weights = [(3 if e.is_manual else 1) / pages[site(e.truth)] ** 0.5 for e in examples]
    data = lightgbm.Dataset(np.hstack(looks).T, [e.is_manual for e in examples], weight=weights)
    settings = _BOOSTING | {"min_data_in_leaf": 20, "lambda_l2": 3, "num_leaves": 6}
    return flattened(lightgbm.train(settings, data, 100))


def _forest(
    examples: Sequence[Example],
    looks: Sequence[Floats],
    rows: int,
    trees: int,
    emphasis: Sequence[float] = (),
) -> Forest:
    """Most blocks are menu items that weigh next to nothing, so a sample of them stands for all."""
    random = np.random.default_rng(SEED)
    emphasis = emphasis or [_MANUALS_AMONG_OTHERS if e.is_packaged else 1 for e in examples]
    scaled = [example.weight * times for example, times in zip(examples, emphasis, strict=True)]
    floor = sum(weight.sum() for weight in scaled) / rows / 2
    inputs, labels, weights = [], [], []
    for example, look, weight in zip(examples, looks, scaled, strict=True):
        drawn = random.random(len(weight)) * floor < weight
        inputs.append(look[:, drawn].T)
        labels.append(example.label[drawn])
        weights.append(np.maximum(weight[drawn], floor))
    weight = np.concatenate(weights)
    data = lightgbm.Dataset(
        np.vstack(inputs), np.concatenate(labels), weight=weight / weight.mean()
    )
    return flattened(
        lightgbm.train(_BOOSTING | {"learning_rate": _STRIDE / trees**0.8}, data, trees)
    )


def flattened(booster: lightgbm.Booster) -> Forest:
    trees = booster.dump_model()["tree_info"]
    shape = LEAVES - 1, len(trees)
    forest = Forest(
        np.zeros(shape, np.uint8),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint16),
        np.zeros((len(trees), LEAVES), np.float32),
    )

    def place(node: dict, tree: int, first: int) -> int:
        """Number the leaves under a node from `first`, and return the next free number."""
        if "leaf_value" in node:
            forest.value[tree, first] = node["leaf_value"]
            return first + 1
        middle = place(node["left_child"], tree, first)
        split = node["split_index"], tree
        forest.feature[split] = node["split_feature"]
        forest.threshold[split] = node["threshold"]
        forest.rules_out[split] = (1 << middle) - (1 << first)
        return place(node["right_child"], tree, middle)

    for number, tree in enumerate(trees):
        place(tree["tree_structure"], number, 0)
    return forest
