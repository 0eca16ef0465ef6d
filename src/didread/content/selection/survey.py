"""A page's blocks and boxes as arrays, with the words that describe each."""

from __future__ import annotations

import functools
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from didread.content.html.layout import Block, BlockKind, Layout
from didread.content.html.metadata import Metadata

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

LANDMARKS = (
    *("nav", "aside", "header", "footer", "main", "article", "form", "figure", "li", "blockquote"),
    *("td", "details", "section", "dl"),
)
_ROLES = {"navigation": "nav", "complementary": "aside", "banner": "header", "main": "main"}
_ROLES |= {"contentinfo": "footer", "dialog": "aside", "menu": "nav"}
_BITS = {tag: 1 << bit for bit, tag in enumerate(LANDMARKS)}
_HUMP = re.compile(rb"[A-Z](?<=[a-z].)")
_NAME_LETTERS = bytes(
    ord(char.lower() if char.isalpha() or char in "\0 " else "-") for char in map(chr, range(128))
).ljust(256, b"-")
_AROUND_THE_PATH = re.compile(r"^\w+://[^/?#]*|[?#].*")
_ADDRESS_PART = re.compile(r"^/|[#?]|(?<![\w-])[a-z]+(?![\w-])")
_ALL_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"000000000")
_SAMPLE = 300  # characters of a block whose make-up stands for the whole


@dataclass(frozen=True, slots=True)
class Bags:
    """A bag of words for each of several things. Things that are alike share a bag."""

    words: list[str]
    sizes: Ints  # no bag is empty
    starts: Ints  # of each bag in `words`
    bag_of: Ints

    @classmethod
    def of(cls, bags: Sequence[Sequence[str]], bag_of: Iterable[int]) -> Bags:
        sizes = np.fromiter(map(len, bags), np.intp, len(bags))
        words = list(chain.from_iterable(bags))
        return cls(words, sizes, sizes.cumsum() - sizes, np.fromiter(bag_of, np.intp))


class Survey:
    """Boxes are numbered with the blocks first, then the groups, then one box around them all."""

    def __init__(self, layout: Layout, declared: Metadata, url: str) -> None:
        blocks, boxes = layout.blocks, layout.leaves + layout.groups
        self.size, outermost = len(blocks), len(boxes)
        numbers = {id(box): number for number, box in enumerate(boxes)}
        self.parent = np.array([*(numbers.get(id(b.parent), outermost) for b in boxes), outermost])
        self.start = np.array([*(box.start for box in boxes), 0])
        self.end = np.array([*(box.end for box in boxes), self.size])
        self._jumps = [self.parent]
        while (jump := self._jumps[-1]).min() < outermost:
            self._jumps.append(jump[jump])

        names, landmarks = zip(*(_described(box.elements) for box in boxes), ("", 0), strict=True)
        self.box_names = _name_bags(names)
        self.inline_names = _name_bags([_inline_names(block.inlines) for block in blocks])
        self.landmarks = self.inherited(np.bitwise_or, np.array(landmarks))[: self.size]

        texts = [block.text for block in blocks]
        openings = "\0".join([text[:70] for text in texts]).lower()
        openings = openings.encode().translate(_ALL_DIGITS_ALIKE).decode()
        self.opening_words = Bags.of(
            [opening.split()[:10] or [""] for opening in openings.split("\0")], range(self.size)
        )
        self.link_words = Bags.of([_link_words(block) for block in blocks], range(self.size))
        self.pictures = np.array([block.pictures for block in blocks], np.float32)
        self.title_words = dict.fromkeys(declared.title.lower().split(), 1.0)
        self.path = _AROUND_THE_PATH.sub("", url).lower()
        self.kind = np.array([block.kind for block in blocks], np.float32)
        self.length = np.array([len(text) for text in texts], np.float32)
        self.linked = np.minimum(np.array([b.linked for b in blocks], np.float32), self.length)
        self.prose = np.array([block.prose for block in blocks], np.float32)
        self.inline_count = np.array([len(block.inlines) for block in blocks], np.float32)
        self.text_id = _numbered(texts)
        self.samples = [text[:_SAMPLE] for text in texts]
        self.heading_level = np.array(
            [b.markdown.count("#", 0, 8) if b.kind is BlockKind.HEADING else 0 for b in blocks]
        )
        self.headline, self.headline_fit = _headline(layout, declared.title, self.heading_level)
        self.headline_is_new = self.headline_fit > 0 and texts[self.headline] not in declared.title
        summary = declared.description[:40]
        self.summarised = np.array([len(summary) > 20 and summary in t for t in self.samples])
        self.types = declared.types
        self.tab_sets = layout.tab_sets

        # Blocks of one family are named alike and so are their parents: posts, cards, paragraphs.
        own, up = self.box_names.bag_of, self.parent[: self.size]
        lineage = (own[: self.size] * len(own) + own[up]) * len(own) + own[self.parent[up]]
        self.family = _numbered(lineage.tolist())

    def inherited(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """Each box's value combined with those of all boxes around it. The last must be neutral."""
        for jump in self._jumps:
            values = combine(values, values.take(jump, -1))
        return values

    def totals(self, values: Floats) -> Floats:
        """For each box, the sum of its blocks' values."""
        running = np.zeros((*values.shape[:-1], self.size + 1))
        values.cumsum(-1, float, running[..., 1:])
        return (running.take(self.end, -1) - running.take(self.start, -1)).astype(np.float32)


def _described(elements: list[Element]) -> tuple[str, int]:
    """The tags, classes and ids of a box's elements, and the landmarks among them."""
    names, landmarks = [], 0
    for element in elements:
        if (tag := element.tag) == "body":
            break
        names.append(tag)
        if classes := element.attr("class"):
            names.append(classes[:90])
        if name := element.attr("id") or element.attr("itemprop"):
            names.append(name[:60])
        if role := element.attr("role"):
            names.append(role[:20])
            tag = _ROLES.get(role, tag)
        landmarks |= _BITS.get(tag, 0)
    return " ".join(names), landmarks


def _inline_names(elements: list[Element]) -> str:
    if not elements:
        return ""
    return " ".join([f"{e.tag} {(e.attr('class') or '')[:40]}" for e in elements[:3]])


def _link_words(block: Block) -> list[str]:
    """The words in the address of a block's first link, such as `tag`, `author` or `products`."""
    if not block.linked:
        return [""]
    for element in block.inlines:
        if element.tag == "a":
            return _ADDRESS_PART.findall(element.attr("href") or "", 0, 100)[:6] or [""]
    return [""]


def _name_bags(names: Sequence[str]) -> Bags:
    """Each name whole and in its parts: `postBody` gives `post-body`, `post` and `body`."""
    distinct = list(dict.fromkeys(names))
    # All at once and as bytes, which is several times quicker than name by name.
    spelled = _HUMP.sub(rb"-\g<0>", "\0".join(distinct).encode(errors="replace"))
    spellings = spelled.translate(_NAME_LETTERS, b"0123456789").decode().split("\0")
    numbers = {spelling: number for number, spelling in enumerate(dict.fromkeys(spellings))}
    number_of = dict(zip(distinct, map(numbers.__getitem__, spellings), strict=True))
    return Bags.of([*map(_name_bag, numbers)], map(number_of.__getitem__, names))


@functools.lru_cache(maxsize=4096)  # pages built with the same tools share many names
def _name_bag(name: str) -> tuple[str, ...]:
    words = f"{name} {name.replace('-', ' ')}" if "-" in name else name
    return tuple(dict.fromkeys(words.split())) or ("",)


def _numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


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
