"""A page's blocks and boxes as arrays, with the words that describe each."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from didread.content.html.layout import LANDMARKS, BlockKind, Box, Layout
from didread.content.html.metadata import Metadata
from didread.content.selection.forest import Floats
from didread.content.selection.words import Bags, Ints

Mask = NDArray[np.bool_]

_AROUND_THE_PATH = re.compile(r"^\w+://[^/?#]*|[?#].*")
_OPENING = 60
_VOCABULARIES = np.array([1, 2, 3, 4, 5], np.uint32) * np.uint32(0x51ED270B)


class Survey:
    """Boxes are numbered with the blocks first, then the groups, then one box around them all."""

    def __init__(self, layout: Layout, declared: Metadata, url: str) -> None:
        blocks = self.blocks = layout.blocks
        size = self.size = len(blocks)
        boxes = [*blocks, *layout.groups, Box(0, size, "", 0, -1)]
        outermost = len(boxes) - 1
        self.start, self.end, parent, self.own_landmarks = _columns(
            boxes, np.intp, "start", "end", "parent", "landmarks"
        )
        self.parent = np.where(parent < 0, outermost, parent + size)
        self._jumps = [self.parent]
        while (jump := self._jumps[-1]).min() < outermost:
            self._jumps.append(jump[jump])
        self.landmarks = self.inherited(np.bitwise_or, self.own_landmarks)[:size]

        self.kind, linked, self.prose, self.inline_count, self.pictures = _columns(
            blocks, np.float32, "kind", "linked", "prose", "inlines", "pictures"
        )
        texts = self.texts = [block.text for block in blocks]
        self.length = np.fromiter(map(len, texts), np.float32, size)
        self.linked = np.minimum(linked, self.length)
        self.names = [box.names for box in boxes]
        self.bags = Bags.of(
            [
                *self.names,
                *[block.inline_names for block in blocks],
                *[text[:_OPENING] for text in texts],
                *[block.address for block in blocks],
                declared.title,
            ]
        )
        counts = [len(boxes), size, size, size, 1]
        self.slots = self.bags.slots(np.repeat(_VOCABULARIES, counts))
        ends = np.cumsum(counts).tolist()
        # Which bags hold the boxes' names, and the blocks' inline names, openings and addresses.
        self.vocabularies = list(map(slice, [0, *ends], ends[:4]))

        self.heading_level = np.zeros(size, np.intp)
        for at in np.flatnonzero(self.kind == BlockKind.HEADING).tolist():
            self.heading_level[at] = blocks[at].markdown.count("#", 0, 8)
        self.headline, self.headline_fit = _headline(layout, declared.title, self.heading_level)
        self.headline_is_new = self.headline_fit > 0 and texts[self.headline] not in declared.title
        self.path = _AROUND_THE_PATH.sub("", url).lower()
        self.title = declared.title
        self.summary = declared.description[:40]
        self.types = declared.types

    @functools.cached_property
    def text_id(self) -> Ints:
        """The number of the first block that has the same text."""
        firsts: dict[str, int] = {}
        return np.fromiter(map(firsts.setdefault, self.texts, range(self.size)), np.intp)

    @functools.cached_property
    def name_id(self) -> Ints:
        return self.bags.identities()[self.vocabularies[0]].astype(np.intp)

    @functools.cached_property
    def family(self) -> Ints:
        """Blocks of one family are named alike and so are their parents: posts, cards, lines."""
        own, up = self.name_id, self.parent[: self.size]
        return numbered(own[: self.size] + 31 * own[up] + 961 * own[self.parent[up]])

    def within(self, *landmarks: str) -> Mask:
        """For each block, whether it lies in one of these elements."""
        inside: Mask = self.landmarks & sum(LANDMARKS[name] for name in landmarks) > 0
        return inside

    def boxes_that_are(self, landmark: str) -> list[int]:
        """Inner ones first."""
        found: list[int] = np.flatnonzero(self.own_landmarks & LANDMARKS[landmark]).tolist()
        return found

    def run(self, box: int) -> slice:
        return slice(int(self.start[box]), int(self.end[box]))

    def inherited(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """Each box's value combined with those of all boxes around it. The last must be neutral."""
        for jump in self._jumps:
            values = combine(values, values.take(jump, -1))
        return values

    def totals(self, values: NDArray[Any]) -> Floats:
        """For each box, the sum of its blocks' values."""
        running = np.zeros((*values.shape[:-1], self.size + 1))
        values.cumsum(-1, float, running[..., 1:])
        return np.asarray(running.take(self.end, -1) - running.take(self.start, -1), np.float32)


def _columns(things: Sequence[Box], kind: type, *names: str) -> NDArray[Any]:
    values = chain.from_iterable(map(attrgetter(*names), things))
    return np.fromiter(values, kind, len(names) * len(things)).reshape(-1, len(names)).T.copy()


def numbered(keys: Ints) -> Ints:
    """A small number for each key, the same for the same key."""
    return np.sort(keys).searchsorted(keys)


def _headline(layout: Layout, title: str, levels: Ints) -> tuple[int, float]:
    """The block that heads the main content, and how well it agrees with the page's title."""
    title_words = set(re.findall(r"\w+", title.lower()))
    best, best_fit = 0, 0.0
    for number in np.flatnonzero((levels > 0) & (levels < 4))[:40].tolist():
        block = layout.blocks[number]
        words = set(re.findall(r"\w+", block.text[:200].lower()))
        fit = 2 * len(words & title_words) / (len(words) + len(title_words) + 1)
        fit += 0.4 * (int(levels[number]) == 1) - 0.15 * (block.linked > 0)
        if fit > max(best_fit, 0.3):
            best, best_fit = number, fit
    return best, best_fit
