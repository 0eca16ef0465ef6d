"""Corpus pages as training examples: the blocks of each, and which of them are main content."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from random import Random

import numpy as np

from benchmarks.corpora import METRICS, Row, pages
from didread.content.html import metadata, page
from didread.content.html.layout import BlockKind
from didread.content.html.links import Links
from didread.content.selection.forest import Floats
from didread.content.selection.survey import Survey
from training import written

SEED = 1874

_words = re.compile(r"\w+").findall


@dataclass(frozen=True)
class Example:
    truth: Row
    survey: Survey
    label: Floats  # the share of each block that is main content
    weight: Floats  # 0 where the truth does not say

    @property
    def is_packaged(self) -> bool:
        """From a `-doc` package, and not from the web."""
        return self.truth.get("type") == "manual"

    @property
    def is_manual(self) -> bool:
        return self.truth.get("type") in ("manual", "documentation")


def load() -> list[Example]:
    random, found = Random(SEED), []
    for corpus in METRICS:
        for number, (truth, body) in enumerate(pages(corpus)):
            found.append(example(truth, body))
            if corpus == "wcxb" and number % 5 == 0 and (plain := written.page(truth, random)):
                found.append(example(*plain))
    return [each for each in found if each]


def example(truth: Row, body: bytes) -> Example | None:
    document = page.tree(body, None)
    declared = metadata.read(document)
    layout = page.visible_blocks(document, Links(truth["url"], truth["url"]))
    blocks = [_words(block.text.lower()) for block in layout.blocks]
    if len(blocks) < 3:
        return None
    label, weight = _aligned(blocks, truth) if "text" in truth else _spotted(blocks, truth)
    survey = Survey(layout, declared, truth["url"])
    weight[survey.kind == BlockKind.PICTURE] = 0  # no corpus says which `alt` texts matter
    return Example(truth, survey, np.float32(label), np.float32(weight))


def _trigrams(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _aligned(blocks: list[list[str]], truth: Row) -> tuple[np.ndarray, np.ndarray]:
    """Labels from the whole main text. A block counts as much as it can move its page's F1."""
    wanted = _words(truth["text"].lower())
    sizes = np.array([len(words) for words in blocks])
    supply = Counter(_trigrams(wanted))
    grams = [_trigrams(words) for words in blocks]
    found = np.array([sum(g in supply for g in own) / max(1, len(own)) for own in grams])

    # A word or two is found by chance; it must also join up with a neighbour, or be a whole line.
    lines = {tuple(_words(line.lower())) for line in truth["text"].split("\n")}
    stream = [word for words in blocks for word in words]
    ends = np.cumsum(sizes)
    joins_up = np.zeros(len(blocks))
    for at, (words, end) in enumerate(zip(blocks, ends, strict=True)):
        start = end - len(words)
        edges = stream[max(0, start - 2) : start + 1], stream[max(0, end - 1) : end + 2]
        joins_up[at] = sum(tuple(edge) in supply for edge in edges)
        if 0 < len(words) < 3:
            found[at] = 1.0 if joins_up[at] else 0.6 * (tuple(words) in lines)

    # Text that the page repeats goes to the copies that stand in the best company.
    company = np.convolve(found * np.sqrt(sizes), np.ones(9))[4:-4] + 5 * joins_up
    supply.update(
        tuple(_words(line.lower())) for line in truth["text"].split("\n") if len(_words(line)) < 3
    )
    label = np.zeros(len(blocks))
    for at in np.argsort(-company - 100 * (found > 0.9), kind="stable"):
        if grams[at] and found[at]:
            left = [gram for gram in grams[at] if supply[gram] > 0]
            label[at] = len(left) / len(grams[at])
            if label[at] > 0.5:
                supply.subtract(left)
        elif found[at] == 1 or (found[at] and supply[tuple(blocks[at])] > 0):
            label[at] = found[at]
            supply[tuple(blocks[at])] -= 1
    label = np.clip((label - 0.1) / 0.7, 0, 1)

    covered = (label * sizes).sum()
    if covered < 0.4 * len(wanted) or not wanted:  # the truth is not from this copy of the page
        return label, np.zeros(len(blocks))
    weight = np.minimum((sizes + 2) / (covered + 100), 0.15)
    return label, weight * min(1, 4 / weight.sum())


def _spotted(blocks: list[list[str]], truth: Row) -> tuple[np.ndarray, np.ndarray]:
    """Labels from a few passages to keep and to drop, and more faintly from what lies between."""
    texts = [" ".join(words) for words in blocks]

    def holding(passages: list[str]) -> list[list[int]]:
        needles = [needle for passage in passages if (needle := " ".join(_words(passage.lower())))]
        return [[at for at, text in enumerate(texts) if needle in text] for needle in needles]

    label, weight = np.zeros(len(blocks)), np.zeros(len(blocks))
    kept = [places[0] for places in holding(truth["with"]) if len(places) == 1]
    if kept:
        sizes = np.array([len(words) for words in blocks])
        between = np.zeros(len(blocks), bool)
        between[min(kept) : max(kept) + 1] = True
        share = np.minimum((sizes + 2) / (sizes[between].sum() + 200), 0.1)
        near = np.convolve(between, np.ones(21))[10:-10] > 0
        label[between] = 1
        weight = 0.3 * share * np.where(between, sizes >= 12, ~near & (sizes < 12))
    for places in holding(truth["without"]):
        label[places], weight[places] = 0, 0.12 / max(1, len(places))
    label[kept], weight[kept] = 1, 0.15
    return label, weight
