"""From the model's chances to the blocks that are kept. Every rule here only adds."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from didread.content.html.layout import BlockKind
from didread.content.selection.survey import Floats, Survey

Mask = NDArray[np.bool_]

_UNSURE = 0.45  # a block with a better chance than this is always kept
_LIKELY_ENOUGH = 0.35
_CONCEIVABLE = 0.1
_A_WINDOW = 8000  # characters


def choose(page: Survey, chances: Floats) -> list[bool]:
    kept = chances >= min(_UNSURE, _best_cut(page, chances))
    kept[page.headline] |= page.headline_is_new or _heads_an_outline(page, kept)
    for rule in (_lead, _listings, _between_siblings, _other_tabs, _titles):
        kept |= rule(page, chances, kept)
    choices: list[bool] = kept.tolist()
    return choices


def _heads_an_outline(page: Survey, kept: Mask) -> bool:
    """The title repeats a headline, but a page of several windows is navigated by its headings."""
    is_a_heading = page.headline_fit > 0 and page.kind[page.headline] == BlockKind.HEADING
    return bool(is_a_heading and page.length[kept].sum() > _A_WINDOW)


def _best_cut(page: Survey, chances: Floats) -> float:
    """The chance down to which keeping blocks gives the best F1 that can be expected."""
    order = np.argsort(-chances)
    right = np.cumsum((chances * page.length)[order])
    expected = right / (np.cumsum(page.length[order]) + right[-1])
    return float(chances[order[np.argmax(expected)]])


def _lead(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """What stands between the headline and the prose, where pages put their key facts."""
    at = np.arange(page.size)
    after = at > page.headline
    prose_starts = np.argmax(after & kept & (page.prose > 0))
    # In a news story or a post, that is also where the byline and a picture's caption are.
    may_be_credit = (page.inline_count > 0) | (page.pictures > 0)
    least = np.where(may_be_credit & ("article" in page.types), _LIKELY_ENOUGH, _CONCEIVABLE)
    return after & (at < prose_starts) & (chances > least) & (page.headline_fit > 0)


def _listings(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """Code and tables of data, unless they stand apart from all that is kept."""
    near = np.convolve(kept, np.ones(7))[3:-3] > 0
    is_code = (page.kind == BlockKind.CODE) & (near | (chances > _CONCEIVABLE / 5))
    is_table = (page.kind == BlockKind.TABLE) & near & (page.linked < page.length / 2)
    return np.where(is_table, chances > _CONCEIVABLE, is_code)


def _titles(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """The heading of whatever is kept."""
    headings = (page.kind == BlockKind.HEADING) & (np.arange(page.size) != page.headline)
    return np.where(headings & np.append(kept[1:], False), chances > _CONCEIVABLE, False)


def _between_siblings(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """A paragraph or an item that is built just like its siblings, when most of them are kept."""
    _, kin = np.unique(page.parent[: page.size] * page.size + page.family, return_inverse=True)
    share = np.bincount(kin, kept * page.length) / np.bincount(kin, page.length)
    return (share[kin] > 0.7) & (chances > _CONCEIVABLE) & (page.linked < page.length / 2)


def _other_tabs(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """All of a set of tabs, if a fair part of any one is kept."""
    added = np.zeros(page.size, bool)
    for panels in page.tab_sets:
        if any(page.length[p][kept[p]].sum() > page.length[p].sum() / 2 for p in panels):
            added[panels[0].start : panels[-1].stop] = True
    return added
