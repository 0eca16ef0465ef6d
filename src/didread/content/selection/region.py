"""The region of a manual's page that holds its content. In it, only plain furniture is left out.

A name above its description is three letters long and looks like nothing, so no block is judged
by itself here.
"""

from __future__ import annotations

import re

import numpy as np

from didread.content.html.layout import BlockKind
from didread.content.selection.forest import Floats
from didread.content.selection.survey import Mask, Survey

# The chance at which a block counts for its box and not against it. A loss is the worse error.
_LIKELY_WORDS = 0.08
_LIKELY_LINKS = 0.3
_LIKELY_MENU = 0.5  # for links that the page itself calls a menu
_FURNITURE = re.compile("nav|sidebar|footer|breadcrumb|menu")
_SHORT, _LONG = 20, 300  # characters: no block counts for less or for more


def declared(page: Survey) -> Mask | None:
    """The page's `<main>`, if it opens with the headline and no menu could hide in it."""
    mains = page.boxes_that_are("main")
    if not mains or not page.headline_fit:
        return None
    run = page.run(mains[0])
    unlinked = page.length - page.linked
    if run.start != page.headline or unlinked[run].sum() < 0.7 * unlinked.sum():
        return None
    if page.within("nav", "aside", "footer", "form")[run].any():
        return None
    kept = np.zeros(page.size, bool)
    kept[run] = True
    return kept


def found(page: Survey, chances: Floats) -> Mask:
    """The box in which content most outweighs furniture, less the furniture at its two ends."""
    is_linked = page.linked > 0.6 * page.length
    bar = np.where(is_linked, _LIKELY_LINKS, _LIKELY_WORDS)
    bar[_is_called_furniture(page) & (page.prose == 0)] = _LIKELY_MENU
    worth = page.totals((chances - bar) * (np.minimum(page.length, _LONG) + _SHORT))
    box = int(np.argmax(worth))
    while box != (parent := page.parent[box]) and worth[parent] > worth.max() - _SHORT:
        box = int(parent)
    main = next((each for each in page.boxes_that_are("main") if _holds(page, each, box)), None)
    kept = np.zeros(page.size, bool)
    if main is not None and worth[main] > worth.max() - _LONG:
        kept[page.run(main)] = True
    else:
        kept[_trimmed(page, box, worth)] = True
    is_menu = page.within("nav", "aside", "form") & is_linked & (chances < _LIKELY_MENU)
    is_menu |= page.within("nav", "footer") & (chances < _LIKELY_WORDS)
    kept &= ~is_menu | _own_contents(page, kept & ~is_menu)
    # The title may stand in a box of its own, just above.
    start = int(np.argmax(kept))
    for at in range(max(0, start - 3), start):
        is_a_heading = page.kind[at] == BlockKind.HEADING and chances[at] > _LIKELY_WORDS / 3
        is_a_title = page.texts[at] in page.title or (at == start - 1 and chances[at] > bar[at])
        kept[at] = (is_a_heading or is_a_title) and not is_linked[at]
    return kept


def _is_called_furniture(page: Survey) -> Mask:
    """A box around most of the text says nothing of it, whatever it is called."""
    called = np.array([_FURNITURE.search(names) is not None for names in page.names])
    unlinked = page.totals(page.length - page.linked)
    inside: Mask = page.inherited(np.logical_or, called & (unlinked < unlinked[-1] / 3))
    return inside[: page.size]


def _own_contents(page: Survey, content: Mask) -> Mask:
    """A table of contents that the author put within the text, with its heading."""
    within = np.logical_or.accumulate(content) & np.logical_or.accumulate(content[::-1])[::-1]
    points_here = np.array([block.address.startswith("#") for block in page.blocks])
    points_here[:-1] |= points_here[1:] & (page.linked[:-1] < page.length[:-1])
    found: Mask = within & points_here
    return found


def _holds(page: Survey, outer: int, inner: int) -> bool:
    return bool(page.start[outer] <= page.start[inner] and page.end[inner] <= page.end[outer])


def _trimmed(page: Survey, box: int, worth: Floats) -> slice:
    """The run of a box's children that is worth most. Each is taken whole or not at all."""
    children = np.flatnonzero(page.parent[:-1] == box)
    if not len(children):
        return page.run(box)
    children = children[np.argsort(page.start[children])]
    running = np.concatenate([[0], np.cumsum(worth[children])])
    end = max(1, int(np.argmax(running - np.minimum.accumulate(running))))
    start = int(np.argmin(running[:end]))
    return slice(int(page.start[children[start]]), int(page.end[children[end - 1]]))
