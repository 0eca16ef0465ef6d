"""Finding which of many fixed strings a source holds, without a pass over it for each."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from didread.content.walls import signals
from didread.values.codes import Code

_RUN = 4  # bytes; no mark is shorter
_BITS = 16


def found_in(source: bytes, *sections: str) -> list[dict[str, Code]]:
    """For each section, its marks that are there. Only those whose every run is are looked for."""
    is_there = np.zeros(1 << _BITS, bool)
    is_there[_slots(source.ljust(_RUN))] = True
    found = []
    for section in sections:
        marks, slots, starts = _prepared(section)
        likely = np.logical_and.reduceat(is_there[slots], starts).nonzero()[0].tolist()
        chosen = (marks[at] for at in likely)
        found.append({mark: code for mark, code in chosen if mark.encode() in source})
    return found


@functools.cache
def _prepared(section: str) -> tuple[list[tuple[str, Code]], NDArray[np.intp], NDArray[np.intp]]:
    marks = [*signals.exact(section).items()]
    slots = [_slots(mark.encode()) for mark, _ in marks]
    return marks, np.concatenate(slots), np.cumsum([0, *map(len, slots[:-1])])


def _slots(text: bytes) -> NDArray[np.intp]:
    """A hash of the run that starts at each byte."""
    runs: NDArray[np.uint32] = np.ndarray(len(text) - _RUN + 1, np.uint32, text, strides=(1,))
    return (runs * np.uint32(0x9E3779B1) >> (32 - _BITS)).astype(np.intp)
