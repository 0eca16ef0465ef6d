"""Boosted trees as plain arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LEAVES = 16  # one bit of a mask for each
_BATCH = 128  # blocks at a time, so that the work stays in the processor's cache


@dataclass(frozen=True, slots=True)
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

    def _score(self, rows: Floats) -> Floats:
        masks = (rows.take(self.feature, 0) > self.threshold[..., None]).astype(np.uint16)
        masks *= self.rules_out[..., None]
        ruled_out = np.bitwise_or.reduce(masks, 0)
        leaf = np.bitwise_count(ruled_out & ~(ruled_out + 1))
        first_leaf = np.arange(0, self.value.size, LEAVES)[:, None]
        score: Floats = self.value.take(first_leaf + leaf).sum(axis=0)
        return score
