"""From examples to a model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random

import lightgbm
import numpy as np

from benchmarks.corpora import site
from didread.content.selection import features
from didread.content.selection.features import Lexicon
from didread.content.selection.model import LEAVES, Forest, Model
from didread.content.selection.survey import Floats
from training.examples import SEED, Example

TREES = 120
ROWS = 120_000
_PARTS = 4
_FEWEST_SITES = 4  # that use a word, for it to get a weight
_DOUBT = 4  # a word starts out as if this many sites had used it to no effect
_BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "learning_rate": 0.1,
    "min_data_in_leaf": 120,
    "lambda_l2": 30,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}


def fit(examples: Sequence[Example]) -> Model:
    """Each stage learns from inputs that were made without the page's own site, as in use."""
    examples = [example for example in examples if example.weight.any()]
    names = sorted({site(example.truth) for example in examples})
    Random(SEED).shuffle(names)
    part_of = {name: at % _PARTS for at, name in enumerate(names)}
    parts = [[e for e in examples if part_of[site(e.truth)] == part] for part in range(_PARTS)]
    tallies = [_tally(part) for part in parts]

    looks = []
    for at, part in enumerate(parts):
        lexicon = _lexicon(tallies[:at] + tallies[at + 1 :])
        looks.append([features.first_look(example.survey, lexicon) for example in part])
    halves = parts[0] + parts[1], parts[2] + parts[3]
    half_looks = looks[0] + looks[1], looks[2] + looks[3]
    second_looks = []
    for own, other in ((0, 1), (1, 0)):
        forest = _forest(halves[other], half_looks[other], ROWS // 2)
        second_looks += [
            features.second_look(example.survey, look, forest.chances(look))
            for example, look in zip(halves[own], half_looks[own], strict=True)
        ]
    everyone = halves[0] + halves[1]
    first = _forest(everyone, half_looks[0] + half_looks[1], ROWS)
    return Model(_lexicon(tallies), first, _forest(everyone, second_looks, ROWS))


Tally = list[dict[str, list[float]]]  # for each vocabulary and word, its mean label on each site


def _tally(examples: Sequence[Example]) -> Tally:
    sums = [defaultdict(lambda: [0.0, 0.0]) for _ in features.bags(examples[0].survey)]
    for example in examples:
        page, host = example.survey, site(example.truth)
        liked, total = page.totals(np.stack([example.label * example.weight, example.weight]))
        for vocabulary, bags in zip(sums, features.bags(page), strict=True):
            count = len(bags.bag_of)
            by_bag = (np.bincount(bags.bag_of, row[:count]).tolist() for row in (liked, total))
            ends = [*bags.starts[1:].tolist(), len(bags.words)]
            for start, end, good, seen in zip(bags.starts.tolist(), ends, *by_bag, strict=True):
                for word in bags.words[start:end] if seen > 1e-6 else ():
                    entry = vocabulary[word, host]
                    entry[0] += good
                    entry[1] += seen
    tally: Tally = [defaultdict(list) for _ in sums]
    for means, vocabulary in zip(tally, sums, strict=True):
        for (word, _), (good, seen) in vocabulary.items():
            means[word].append(min(1, max(0, good / seen)))
    return tally


def _lexicon(tallies: Sequence[Tally]) -> Lexicon:
    """Each word's log odds of marking main content, against those of the average word."""
    lexicon = []
    for vocabularies in zip(*tallies, strict=True):
        means = defaultdict(list)
        for vocabulary in vocabularies:
            for word, values in vocabulary.items():
                means[word] += values
        usual = sum(map(sum, means.values())) / sum(map(len, means.values()))
        lexicon.append(
            {
                word: round(_odds((sum(v) + _DOUBT * usual) / (len(v) + _DOUBT)) - _odds(usual), 2)
                for word, v in sorted(means.items())
                if len(v) >= _FEWEST_SITES
            }
        )
    return tuple(lexicon)


def _odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _forest(examples: Sequence[Example], looks: Sequence[Floats], rows: int) -> Forest:
    """Most blocks are menu items that weigh next to nothing, so a sample of them stands for all."""
    random = np.random.default_rng(SEED)
    floor = sum(example.weight.sum() for example in examples) / rows / 2
    inputs, labels, weights = [], [], []
    for example, look in zip(examples, looks, strict=True):
        drawn = random.random(len(example.weight)) * floor < example.weight
        inputs.append(look[:, drawn].T)
        labels.append(example.label[drawn])
        weights.append(np.maximum(example.weight[drawn], floor))
    weight = np.concatenate(weights)
    data = lightgbm.Dataset(
        np.vstack(inputs), np.concatenate(labels), weight=weight / weight.mean()
    )
    return _flattened(lightgbm.train(_BOOSTING, data, TREES))


def _flattened(booster: lightgbm.Booster) -> Forest:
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
