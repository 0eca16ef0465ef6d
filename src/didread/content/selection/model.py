"""The shipped model: word weights and four forests of boosted trees, stored as plain arrays."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from didread.content.selection import features
from didread.content.selection.forest import LEAVES, Floats, Forest
from didread.content.selection.survey import Survey
from didread.content.selection.words import SLOTS, Weights

__all__ = ["LEAVES", "Forest", "Model", "shipped"]

_LEXICONS = ("content_words", "manual_words")
_FORESTS = ("first", "second", "second_for_manuals", "manual")


@dataclass(frozen=True, slots=True)
class Model:
    content_words: Weights  # how far each word speaks for main content
    manual_words: Weights  # and for the page's being part of a manual
    first: Forest
    second: Forest
    second_for_manuals: Forest  # whose content takes in lists of links, and lone names
    manual: Forest  # tells whether a page is one

    def overview(self, page: Survey) -> Floats:
        return features.overview(page, self.manual_words)

    def chances(self, page: Survey, overview: Floats, *, is_manual: bool) -> Floats:
        """For each block, how likely it is to be main content."""
        first = features.first_look(page, self.content_words, overview)
        second = self.second_for_manuals if is_manual else self.second
        return second.chances(features.second_look(page, first, self.first.chances(first)))

    def chance_of_manual(self, overview: Floats) -> float:
        return float(self.manual.chances(overview)[0])

    def save(self, file: IO[bytes], credit: str) -> None:
        arrays = {
            f"{name}_{part}": getattr(getattr(self, name), part)
            for name in _FORESTS
            for part in Forest.__match_args__
        }
        for name in _LEXICONS:
            slots = np.flatnonzero(weights := getattr(self, name))
            arrays |= {f"{name}_slots": slots.astype(np.uint32), name: weights[slots]}
        np.savez_compressed(file, credit=np.frombuffer(credit.encode(), np.uint8), **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Model:
        content_words, manual_words = lexicons = np.zeros((2, SLOTS), np.int8)
        with np.load(file, allow_pickle=False) as arrays:
            for name, weights in zip(_LEXICONS, lexicons, strict=True):
                weights[arrays[f"{name}_slots"]] = arrays[name]
            forests = [
                Forest(*(arrays[f"{name}_{part}"] for part in Forest.__match_args__))
                for name in _FORESTS
            ]
        return cls(content_words, manual_words, *forests)


@functools.cache
def shipped() -> Model:
    with Path(__file__).with_name("model.npz").open("rb") as file:
        return Model.load(file)
