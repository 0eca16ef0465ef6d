"""Text that a page holds twice and shows once: for a phone and a desktop, or in a carousel."""

from __future__ import annotations

import numpy as np

from didread.content.html.layout import BlockKind
from didread.content.selection.survey import Mask, Survey

_SHORTEST = 50  # characters. Anything shorter may be the same by chance
_LONGEST_LABEL = 80


def found(page: Survey, kept: Mask) -> Mask:
    """Runs of kept blocks that say again, word for word, what an earlier run said."""
    copies = np.zeros(page.size, bool)
    if page.length[kept & (page.text_id < np.arange(page.size))].sum() < _SHORTEST:
        return copies
    shown = np.flatnonzero(kept).tolist()
    texts = [page.blocks[at].markdown or page.texts[at] for at in shown]
    firsts: dict[str, int] = {}
    end = 0
    for start, text in enumerate(texts):
        if (source := firsts.setdefault(text, start)) == start or start < end:
            continue
        end, gap = start, start - source
        while end < min(len(texts), start + gap) and texts[end] == texts[end - gap]:
            end += 1
        run = shown[start:end]
        is_an_echo = len(set(texts[start:end])) == gap > 1  # of all that stands just before it
        is_rebuilt = page.family[run[0]] != page.family[shown[source]]
        # Under a new name or lead-in, the same words say something new.
        before = page.texts[shown[start - 1]]
        is_label = len(before) < _LONGEST_LABEL and firsts[texts[start - 1]] == start - 1
        if is_an_echo or (is_rebuilt and not is_label and not before.endswith(":")):
            copies[run] = _may_go(page, run)
    return copies


def _may_go(page: Survey, run: list[int]) -> bool:
    """A quotation, a listing or a list's item is repeated on purpose."""
    first = page.blocks[run[0]]
    is_plain = first.kind in (BlockKind.PROSE, BlockKind.HEADING) and first.markdown[:1] not in "> "
    return is_plain and bool(page.length[run].sum() >= _SHORTEST)
