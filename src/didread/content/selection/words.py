"""The words of many short texts as numbers, with no Python step for each word.

A word's number is a sum over its pairs of neighbouring bytes. Tables by pair say where words start
and what each pair adds, and so fold case, split `postBody` in two and make all numbers alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from didread.content.selection.forest import Floats

Ints = NDArray[np.intp]
Weights = NDArray[np.int8]  # by slot, in steps of `STEP`

SLOTS = 1 << 20
STEP = 0.04

_SHIFT = 12  # from 32 bits to a slot
_ODD = np.uint32(0x9E3779B1)


def _tables() -> tuple[NDArray[np.bool_], NDArray[np.uint32]]:
    byte = np.arange(256, dtype=np.uint32)
    upper, lower = (byte >= ord("A")) & (byte <= ord("Z")), (byte >= ord("a")) & (byte <= ord("z"))
    digit = (byte >= ord("0")) & (byte <= ord("9"))
    sign = np.isin(byte, list(b"#?$@|/"))
    kind = np.select([upper | lower | (byte > 127), digit, sign, byte == 0], [1, 2, 3, 4])
    folded = np.select([upper, digit], [byte + 32, np.uint32(ord("0"))], byte)
    # Rows are the second byte and columns the first, as in a little-endian pair.
    starts = (kind[:, None] > 0) & ((kind[:, None] != kind) | (kind[:, None] > 2))
    starts |= upper[:, None] & lower
    mixed = ((folded[:, None] << 8 | folded * ~starts) + 1) * _ODD
    mixed = (mixed ^ mixed >> 15) * _ODD
    counts = (kind[:, None] > 0) & (starts | ~digit[:, None])
    return starts.ravel(), ((mixed ^ mixed >> 13) * counts).astype(np.uint32).ravel()


_STARTS, _ADDS = _tables()


@dataclass(frozen=True, slots=True)
class Bags:
    """A bag of words for each text. Each opens with an empty word, so none is empty."""

    words: NDArray[np.uint32]
    starts: Ints  # of each bag in `words`
    sizes: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Bags:
        data = (" \0" + "\0".join(texts)).encode(errors="replace")
        pairs = np.ndarray(len(data) - 1, "<u2", data, strides=(1,)).astype(np.intp)
        at = np.flatnonzero(_STARTS.take(pairs))
        starts = np.flatnonzero(pairs.take(at) < 256)
        words = np.add.reduceat(_ADDS.take(pairs), at, dtype=np.uint32)
        return cls(words, starts, np.concatenate([starts[1:], [len(words)]]) - starts)

    def slots(self, vocabularies: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Two rows: each word's slot, and its slot together with the word before it."""
        alone = self.words + np.repeat(vocabularies, self.sizes)
        paired = alone.copy()
        paired[1:] += self.words[:-1] * _ODD
        paired[self.starts] = 0
        slots = np.array([alone, paired], np.uint32)
        slots *= _ODD
        slots >>= _SHIFT
        return slots

    def weighed(self, slots: NDArray[np.uint32], weights: Weights) -> Floats:
        """The sum (damped for a long bag), the least and the greatest of each bag's weights."""
        alone, paired = weights.take(slots).astype(np.float32)
        total = np.add.reduceat(alone + paired, self.starts) / np.sqrt(self.sizes)
        least = np.minimum.reduceat(np.minimum(alone, paired), self.starts)
        most = np.maximum.reduceat(np.maximum(alone, paired), self.starts)
        return np.array([total, least, most], np.float32) * np.float32(STEP)

    def identities(self) -> NDArray[np.uint32]:
        """A number for each bag, which is the same for bags with the same words."""
        return np.add.reduceat(self.words, self.starts, dtype=np.uint32)

    def shared_with_last(self) -> Floats:
        """For each bag, how many of its words are in the last one, damped for a long bag."""
        marked = np.zeros(1 << 14, np.float32)
        marked[self.words[self.starts[-1] + 1 :] >> 18] = 1
        shared = np.add.reduceat(marked.take(self.words >> 18), self.starts)
        return (shared / np.sqrt(self.sizes)).astype(np.float32)
