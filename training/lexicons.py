"""Word weights. Each site that uses a word has one vote on it, however often it does so."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.corpora import site
from didread.content.selection.words import SLOTS, STEP, Weights
from training.examples import Example

_FEWEST_SITES = 4  # that use a word, for it to get a weight
_DOUBT = 3  # a word starts out as if this many sites had used it to no effect

# For each of an example's bags: how much speaks for its words, out of how much.
Votes = Callable[[Example], np.ndarray]


def content_votes(example: Example) -> np.ndarray:
    page = example.survey
    boxes = page.totals(np.stack([example.label * example.weight, example.weight]))
    return np.hstack([boxes, *[boxes[:, : page.size]] * 3, np.zeros((2, 1))])


def manual_votes(example: Example) -> np.ndarray:
    return np.outer(
        [example.is_manual, "written" not in example.truth],
        np.ones(len(example.survey.bags.starts)),
    )


def fit(parts: Sequence[Sequence[Example]], votes: Votes) -> tuple[Weights, list[Weights]]:
    """The weights from all parts, and for each part those from the others."""
    tallies = [_tally(part, votes) for part in parts]
    total = sum(tallies)
    return _weights(total), [_weights(total - tally) for tally in tallies]


def _tally(examples: Sequence[Example], votes: Votes) -> np.ndarray:
    """For each slot, the sum of the sites' mean votes, and the number of those sites."""
    sites = defaultdict(list)
    for example in examples:
        sites[site(example.truth)].append(example)
    tally = np.zeros((2, SLOTS))
    for pages in sites.values():
        slots = np.hstack([page.survey.slots for page in pages]).ravel()
        cast = np.hstack([np.repeat(votes(page), page.survey.bags.sizes, 1) for page in pages])
        used, which = np.unique(slots, return_inverse=True)
        good, seen = (np.bincount(which, np.tile(row, 2)) for row in cast)
        counts = seen > 1e-6
        tally[0, used[counts]] += np.clip(good[counts] / seen[counts], 0, 1)
        tally[1, used[counts]] += 1
    return tally


def _weights(tally: np.ndarray) -> Weights:
    """Each word's log odds, against those of the average word."""
    good, sites = tally
    usual = good.sum() / sites.sum()
    odds = _odds((good + _DOUBT * usual) / (sites + _DOUBT)) - _odds(usual)
    return np.where(sites >= _FEWEST_SITES, np.clip(odds / STEP, -127, 127).round(), 0).astype(
        np.int8
    )


def _odds(chance: np.ndarray) -> np.ndarray:
    return np.log(chance / (1 - chance))
