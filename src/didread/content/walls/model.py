"""The shipped judge, stored as plain arrays. `python -m training.walls.train` rebuilds it."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from didread.content.selection.forest import Forest
from didread.content.walls.wording import KINDS, Floats, Wording
from didread.values.codes import Code

PATH = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, slots=True)
class Model:
    wording: Wording
    names: tuple[str, ...]  # of the features, in the order that the forest takes them
    forest: Forest  # whether a page is a wall
    head: Floats  # which kind it is: a weight for each kind and input

    def chance(self, features: Mapping[str, float]) -> float:
        column = np.array([features[name] for name in self.names], np.float32)[:, None]
        return float(self.forest.chances(column)[0])

    def kind(self, features: Mapping[str, float]) -> Code:
        return KINDS[int((self.head @ np.array(head_inputs(features))).argmax())]

    def save(self, file: IO[bytes], credit: str) -> None:
        arrays: dict[str, Any] = {
            name: getattr(self.forest, name) for name in Forest.__match_args__
        }
        arrays |= {"scale": self.wording.scale, "bias": self.wording.bias, "head": self.head}
        # Column by column, the many zeros lie together and take less room.
        arrays |= {"weights": self.wording.weights.T.copy(), "names": np.array(self.names)}
        np.savez_compressed(file, credit=np.array(credit), **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Model:
        with np.load(file, allow_pickle=False) as arrays:
            wording = Wording(arrays["weights"].T.copy(), arrays["scale"], arrays["bias"])
            forest = Forest(*(arrays[name] for name in Forest.__match_args__))
            return cls(wording, tuple(arrays["names"].tolist()), forest, arrays["head"])


def head_inputs(features: Mapping[str, float]) -> list[float]:
    of_kinds = [min(value, 3) for name, value in features.items() if name.startswith("kind_")]
    flags = ("notice_password_field", "notice_empty_mount", "scripted", "unfilled")
    return [*of_kinds, *(min(features[name], 1) for name in flags), features["notice_share"], 1]


@functools.cache
def shipped() -> Model:
    with PATH.open("rb") as file:
        return Model.load(file)
