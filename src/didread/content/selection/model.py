"""The shipped model: word weights and two forests of boosted trees, stored as plain arrays."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from didread.content.selection import features
from didread.content.selection.features import Lexicon
from didread.content.selection.survey import Floats, Survey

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


@dataclass(frozen=True, slots=True)
class Model:
    lexicon: Lexicon
    first: Forest
    second: Forest

    def chances(self, page: Survey) -> Floats:
        """For each block, how likely it is to be main content."""
        first = features.first_look(page, self.lexicon)
        return self.second.chances(features.second_look(page, first, self.first.chances(first)))

    def save(self, file: IO[bytes], credit: str) -> None:
        arrays = {
            f"{stage}_{part}": getattr(getattr(self, stage), part)
            for stage in ("first", "second")
            for part in Forest.__match_args__
        }
        words = json.dumps({"credit": credit, "lexicon": self.lexicon}, ensure_ascii=False)
        np.savez_compressed(file, words=np.frombuffer(words.encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Model:
        with np.load(file, allow_pickle=False) as arrays:
            first, second = (
                Forest(*(arrays[f"{stage}_{part}"] for part in Forest.__match_args__))
                for stage in ("first", "second")
            )
            return cls(tuple(json.loads(arrays["words"].tobytes())["lexicon"]), first, second)


@functools.cache
def shipped() -> Model:
    with Path(__file__).with_name("model.npz").open("rb") as file:
        return Model.load(file)
