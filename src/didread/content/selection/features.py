"""What the model knows of each block: one row for each feature, one column for each block.

Training calls these same functions, so any change here needs `python -m training.train`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from didread.content.html.layout import LANDMARKS, BlockKind
from didread.content.selection.forest import Floats
from didread.content.selection.survey import Survey, numbered
from didread.content.selection.words import SLOTS, STEP, Weights

Rows = Iterator[NDArray[Any]]

_PAGE_TYPES = ("article", "news", "blog", "product", "discussion", "itemlist", "collection")
_CHARACTER_CLASSES = (
    " ",
    ".!?。",
    ",;，、",
    "0123456789",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    ":|/»©@",
    "$€£¥₹",
)
_PATHS = (
    "product|/p/|/itm/|/dp/",
    "collection|categor|/c/|shop",
    "thread|topic|forum|question|/t/",
    "doc|guide|reference|manual|/api",
    r"blog|news|article|/20\d\d/",
    "service|solution",
)
_SAMPLE = 200  # characters of a block whose make-up stands for the whole
_NEIGHBOURS = np.array([[-2], [-1], [1], [2]])
_PATH_KINDS = tuple(map(re.compile, _PATHS))
_TELLING_LANDMARKS = np.array(
    [LANDMARKS[tag] for tag in ("main", "article", "dl", "td", "li", "section")]
)
_CLASS_OF = np.zeros(0x10000, np.intp)  # by code point
for _number, _members in enumerate(_CHARACTER_CLASSES, 1):
    _CLASS_OF[[ord(member) for member in _members]] = _number


def overview(page: Survey, lexicon: Weights) -> Floats:
    """What kind of page this is, and above all whether it is a manual's: one column."""
    facts: list[Any] = []
    names_end, openings_end = page.bags.starts[[part.start for part in page.vocabularies[2:]]]
    for slots in (page.slots[0, :names_end], page.slots[0, names_end:openings_end]):
        once = np.zeros(SLOTS >> 8, np.float32)  # each word, however often it is used
        once[slots >> 8] = lexicon.take(slots)
        total = float(once.sum()) * STEP
        facts += total, total / (np.count_nonzero(once) + 5), once.max()
    length, prose = float(page.length.sum()), float(page.prose.sum())
    facts += (np.bincount(page.kind.astype(np.intp), page.length, len(BlockKind)) / length).tolist()
    facts += (page.length @ (page.landmarks[:, None] & _TELLING_LANDMARKS > 0) / length).tolist()
    facts += page.size, prose, prose / length, page.headline_fit, len(page.types)
    facts += page.pictures.sum() / page.size, page.linked.sum() / length
    facts += [name in page.types for name in _PAGE_TYPES]
    facts += page.path.rstrip("/").count("/"), page.path.count("-")
    facts += [kind.search(page.path) is not None for kind in _PATH_KINDS]
    return np.array(facts, np.float32)[:, None]


def first_look(page: Survey, lexicon: Weights, kind_of_page: Floats) -> Floats:
    weighed = page.bags.weighed(page.slots, lexicon)
    names, inlines, words, addresses = (weighed[:, bags] for bags in page.vocabularies)
    rows = [
        kind_of_page.repeat(page.size, 1),
        *_own(page),
        *_place(page),
        inlines,
        words,
        addresses,
        *_names(page, names),
        *_company(page, names[0], words[0]),
    ]
    return _stacked(rows)


def _stacked(rows: list[NDArray[Any]]) -> Floats:
    return np.concatenate([row if row.ndim == 2 else row[None] for row in rows], dtype=np.float32)


def second_look(page: Survey, first: Floats, chances: Floats) -> Floats:
    """The first look, and what the model made of the blocks around each."""
    size, weight = page.size, np.sqrt(page.length)
    likely = chances * page.length
    share = likely / (likely.sum() + 1)
    rows: list[NDArray[Any]] = [
        first,
        chances,
        np.cumsum(share) - share,
        np.cumsum(share[::-1])[::-1] - share,
    ]
    rows.append(chances.take(np.arange(size) + _NEIGHBOURS, mode="clip"))
    sums = np.array([chances * weight, weight])
    for low, high in ((-4, 0), (1, 5), (-12, 13)):
        liked, total = _window(sums, low, high)
        rows.append(liked / (total + 1))
    liked, total, shares = page.totals(_stacked([sums, share]))
    of_boxes = np.array([liked / total, shares])
    rows += [of_boxes.take(around, 1) for around in _ancestors(page, 4)]
    family_liked, family_total = (_by_family(page, row) for row in sums)
    rows += [family_liked / family_total, _by_family(page, share)]
    # The smallest boxes that hold half, and nearly all, of the likely content.
    for most in (0.5, 0.85):
        core = int(np.argmax(shares >= min(most, shares[-1])))
        at = np.arange(size)
        rows.append(np.maximum(page.start[core] - at, 0) - np.maximum(at - page.end[core] + 1, 0))
    sure = np.where(chances > 0.7, np.arange(size), -1000)
    rows.append(np.arange(size) - np.maximum.accumulate(sure))
    sure = np.where(chances > 0.7, np.arange(size), size + 1000)
    rows.append(np.minimum.accumulate(sure[::-1])[::-1] - np.arange(size))
    rows += [np.full(size, likely.sum()), chances / chances.max()]
    return _stacked(rows)


def _own(page: Survey) -> Rows:
    yield from (page.kind, page.heading_level, page.length, page.linked / page.length)
    yield page.inline_count
    summarised = np.zeros(page.size)
    samples = "".join([text[:_SAMPLE] for text in page.texts])
    sizes = np.minimum(page.length, _SAMPLE).astype(np.intp)
    ends = sizes.cumsum()
    if len(page.summary) > 20 and (at := samples.find(page.summary)) >= 0:
        summarised[ends.searchsorted(at, "right")] = 1
    yield summarised
    repeats = np.bincount(page.text_id)[page.text_id]
    yield repeats
    yield page.text_id < np.arange(page.size)  # said before
    codes = np.frombuffer(samples.encode("utf-32-le"), np.uint32)
    classes, kinds = _CLASS_OF.take(codes, mode="clip"), len(_CHARACTER_CLASSES) + 1
    cells = np.repeat(np.arange(page.size) * kinds, sizes) + classes
    counts = np.bincount(cells, minlength=page.size * kinds).reshape(-1, kinds).T
    yield counts[1:] / sizes
    yield from _topic(page, (counts[-1] > 0) & (sizes < 80))
    yield classes[ends - 1]
    yield page.landmarks >> np.arange(len(LANDMARKS))[:, None] & 1


def _topic(page: Survey, priced: NDArray[Any]) -> Rows:
    """Signs of what a block is about: the title's words, prices and pictures."""
    on_topic = page.bags.shared_with_last()[page.vocabularies[2]]
    signs = np.array([on_topic, priced, page.pictures], np.float32)
    yield signs
    yield _window(signs, -3, 4)
    totals = page.totals(signs)
    density = np.concatenate([totals / (page.end - page.start), totals[1:2] / (totals[1, -1] + 1)])
    yield from (density.take(around, 1) for around in list(_ancestors(page, 3))[1:])
    yield density[:3, -1:].repeat(page.size, 1)
    yield _by_family(page, on_topic) / _by_family(page, np.ones(page.size))


def _place(page: Survey) -> Rows:
    at = np.arange(page.size)
    before = np.cumsum(page.prose) - page.prose
    yield from (at / page.size, at - page.headline, before / (page.prose.sum() + 1))
    yield before - before[page.headline]
    # How far up the tree one must go to meet the headline, and how much that box holds.
    apart = (page.start > page.headline) | (page.end <= page.headline)
    steps = np.array([apart, ~apart]).astype(np.intp)
    steps[:, -1] = 0
    climb, shared = page.inherited(np.add, steps)
    yield from (climb[: page.size], shared[page.headline] - shared[: page.size])


def _names(page: Survey, names: Floats) -> Rows:
    size = page.size
    yield names[:, :size]
    yield from (names.take(around, 1) for around in _ancestors(page, 2))
    # A box around most of the page says nothing of its parts, whatever it is called.
    length = page.totals(page.length)
    telling = names * (length < 0.8 * length[-1])
    yield page.inherited(np.add, telling[0])[:size]
    yield page.inherited(np.minimum, telling[:2])[:, :size]
    yield page.inherited(np.maximum, telling[::2])[:, :size]
    away = (page.start > page.headline) | (page.end <= page.headline)
    worst = page.inherited(np.minimum, telling[1] * away)[:size]
    yield from (worst, _shifted(worst, -1), _shifted(worst, 1))


def _company(page: Survey, names: Floats, words: Floats) -> Rows:
    """The blocks beside each, the boxes around it, and its family."""
    is_heading = page.kind == BlockKind.HEADING
    ones, link_share = np.ones(page.size, np.float32), page.linked / page.length
    own = np.array([page.length, link_share, words, page.heading_level])
    yield from (_shifted(own, -1), _shifted(own, 1))
    last_heading = np.maximum.accumulate(np.where(is_heading, np.arange(page.size), 0))
    yield from (words[last_heading], np.arange(page.size) - last_heading)
    sums = np.array([ones, page.length, page.linked, page.prose, words])

    def summary(totals: Floats) -> Floats:
        count, length, linked, prose, wording = totals
        prose_share = prose / (page.prose.sum() + 1)
        return np.array([count, length / count, linked / length, prose_share, wording / count])

    yield summary(_window(sums, -5, 6))[1:]
    yield summary(np.array([_by_family(page, row) for row in sums]))
    boxes = summary(page.totals(sums))
    # Where paragraphs stand side by side is where an article is.
    direct = np.bincount(page.parent[: page.size], page.prose, len(page.parent)).astype(float)
    direct += np.bincount(page.parent, direct, len(page.parent)) / 2
    direct[-1] = 0
    direct /= direct.max() + 1
    twins = _twins(page)
    of_boxes = _stacked([boxes, direct, twins])
    yield from (of_boxes.take(around, 1) for around in _ancestors(page, 3))
    yield page.inherited(np.maximum, np.array([direct, twins]))[:, : page.size]
    yield (np.arange(page.size) - page.start[page.parent[: page.size]])
    yield (page.end[page.parent[: page.size]] - np.arange(page.size))


def _twins(page: Survey) -> NDArray[Any]:
    """For each group, how many under the same parent are named as it is."""
    kin = numbered(page.parent << 32 | page.name_id)
    twins: NDArray[Any] = np.bincount(kin)[kin] - 1
    twins[: page.size] = twins[-1] = 0
    return twins


def _ancestors(page: Survey, generations: int) -> Rows:
    around = np.arange(page.size)
    for _ in range(generations):
        yield (around := page.parent[around])


def _shifted(values: NDArray[Any], step: int) -> NDArray[Any]:
    return values.take(np.arange(values.shape[-1]) + step, axis=-1, mode="clip")


def _window(values: NDArray[Any], low: int, high: int) -> NDArray[Any]:
    """Sums from `low` blocks away up to, and not including, `high`."""
    size = values.shape[-1]
    running = np.zeros((len(values), size + 1))
    values.cumsum(1, float, running[:, 1:])
    at = np.arange(size)
    sums: NDArray[Any] = running.take(at + high, 1, mode="clip")
    sums -= running.take(at + low, 1, mode="clip")
    return sums


def _by_family(page: Survey, values: NDArray[Any]) -> NDArray[Any]:
    sums: NDArray[Any] = np.bincount(page.family, values)[page.family]
    return sums
