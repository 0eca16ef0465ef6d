"""How much a text sounds like a notice, by linear models over hashed character n-grams."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from didread.text.words import fold
from didread.values.codes import Code

Floats = NDArray[np.float32]

KINDS = (
    *(Code.BOT_WALL, Code.DENIED, Code.SOFT_404, Code.ERROR_PAGE, Code.PARKED),
    *(Code.LOGIN_WALL, Code.CONSENT_WALL, Code.NEEDS_JS),
)
# The columns of a score: as the opening of a wall, as one sentence of a notice, as a sentence
# that explains an error, and as each kind of notice.
OPENING, NOTICE, EXPLAINING, KIND = 0, 1, 2, slice(3, 3 + len(KINDS))
BITS = 18

_GAP = "\n" * 4  # so that no n-gram spans two texts
_FIRST_IDEOGRAPH = 0x2E80
_DAMPING = 20  # so that the few n-grams of one word do not count as a whole sentence's
_SPELLED_OUT = (("’", "'"), ("cannot", "can not"), ("can't", "can not"), ("n't", " not"))
_HOST = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{2,63}+\.){1,4}[a-z]{2,12}+\b")
_NUMBER = re.compile(r"(?<!\d)(?![45][0-2]\d(?!\d))\d++")  # all but HTTP's error statuses
_SPACING = re.compile(r"[ -/:->@\[-`{-~\xa0-\xbf\u2000-\u206f\u3000-\u303f]++")


@dataclass(frozen=True, slots=True)
class Wording:
    weights: NDArray[np.int8]  # by slot, then by column
    scale: Floats
    bias: Floats

    def scores(self, texts: Sequence[str]) -> Floats:
        """Log odds, by text and then by column."""
        slots, starts, norms = hashed(texts)
        by_place = self.weights.take(slots, 0).sum(0, dtype=np.int16)
        sums = np.add.reduceat(by_place, starts, dtype=np.int32)
        scores: Floats = (sums * norms[:, None] * self.scale + self.bias).astype(np.float32)
        return scores


def hashed(texts: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.intp], Floats]:
    """Three slots for each character, where each text starts, and what to multiply its sum by.

    They stand for the 3, 4 and 5 characters from there on, or for 1, 2 and 3 ideographs.
    Slot 0 stands for nothing.
    """
    lines = [f"^{line.strip()} {_GAP}" for line in _plain("\n".join(texts)).split("\n")]
    points = np.frombuffer(("".join(lines) + _GAP).encode("utf-32-le", "replace"), np.uint32)
    count = len(points) - len(_GAP)
    grams = np.empty((5, count), np.uint32)
    running: NDArray[Any] = np.zeros(count, np.uint32)
    for at in range(5):
        grams[at] = running = (running + points[at : at + count]) * np.uint32(0x9E3779B1)
        running = running ^ (running >> 15)
    first = points[:count]
    slots: NDArray[Any] = np.where(first >= _FIRST_IDEOGRAPH, grams[:3], grams[2:]) >> (32 - BITS)
    slots *= first != ord("\n")
    sizes = np.array([len(line) for line in lines])
    norms = (3 * (sizes - len(_GAP)) + _DAMPING) ** -0.5
    return slots, sizes.cumsum() - sizes, norms.astype(np.float32)


def _plain(text: str) -> str:
    text = fold(text)
    for written, meant in _SPELLED_OUT:
        text = text.replace(written, meant)
    return _SPACING.sub(" ", _NUMBER.sub("0", _HOST.sub("hostname", text)))
