"""Boosted trees as plain arrays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LEAVES = 16  # one bit of a mask for each
_BATCH = 256  # blocks at a time, so that the work stays in the processor's cache


@dataclass(frozen=True)
class Forest:
    """Trees evaluated all at once, as in QuickScorer (Lucchese and others, 2015).

    Every split is tested. One that sends a block to the right rules out the leaves on its left,
    and the block's leaf is the leftmost that remains.
    """

    feature: NDArray[np.uint8]  # by split, then by tree
    threshold: Floats
    rules_out: NDArray[np.uint16]
    value: Floats  # by tree, then by leaf

    def chances(self, rows: Floats) -> Floats:
        batches = range(0, rows.shape[1], _BATCH)
        score = np.concatenate([self._score(rows[:, at : at + _BATCH]) for at in batches])
        chances: Floats = 1 / (1 + np.exp(-score))
        return chances

    @cached_property
    def _tests(self) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
        """The distinct tests' features and thresholds, and each split's test. Half are repeats."""
        keys = self.feature.astype(np.int64) << 32 | self.threshold.view(np.uint32)
        _, first, test = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        feature, threshold = self.feature.take(first), self.threshold.take(first)
        return feature.astype(np.intp), threshold[:, None], test.reshape(keys.shape)

    def _score(self, rows: Floats) -> Floats:
        feature, threshold, test = self._tests
        masks = (rows.take(feature, 0) > threshold).astype(np.uint16).take(test, 0)
        masks *= self.rules_out[..., None]
        ruled_out = np.bitwise_or.reduce(masks, 0)
        leaf = np.bitwise_count(ruled_out & ~(ruled_out + 1))
        first_leaf = np.arange(0, self.value.size, LEAVES)[:, None]
        score: Floats = self.value.take(first_leaf + leaf).sum(axis=0)
        return score
