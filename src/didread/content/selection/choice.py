"""From the model's chances to the blocks that are kept. The rules only add, but for copies."""

from __future__ import annotations

import numpy as np

from didread.content.html.layout import EMBEDDED, LANDMARKS, TAB_PANEL, BlockKind
from didread.content.selection import Choice, apparatus, copies, region
from didread.content.selection.forest import Floats
from didread.content.selection.model import Model
from didread.content.selection.survey import Mask, Survey, numbered

_SURE = 0.9  # enough to keep a link that lies outside a manual's region
_UNSURE = 0.5  # a block with a better chance than this is always kept
_BESIDE_SURE_PROSE = 0.4
_LIKELY_ENOUGH = 0.35
_CONCEIVABLE = 0.2
_A_MANUAL = 0.3
_SHARE_OF_PROSE, _SHARE_OF_SCRAPS = 0.05, 0.02
_A_PARAGRAPH = 150  # characters
_LONGEST_LEAD = 300  # characters
_A_WINDOW = 8000  # characters


def choose(page: Survey, model: Model) -> Choice:
    kind_of_page = model.overview(page)
    is_manual = model.chance_of_manual(kind_of_page) > _A_MANUAL
    if is_manual and (kept := region.declared(page)) is not None:
        chances = kept.astype(np.float32)
    else:
        chances = model.chances(page, kind_of_page, is_manual=is_manual)
        kept = chances >= min(_UNSURE, _best_cut(page, chances))
        if is_manual and (inside := region.found(page, chances)).any():
            kept = inside | (chances > np.where(page.linked > page.length / 2, _SURE, _UNSURE))
        else:
            kept[page.headline] |= page.headline_is_new or _heads_an_outline(page, kept)
        for rule in (_lead, _listings, _between_siblings, _other_tabs, _terms, _stand_ins, _titles):
            kept |= rule(page, chances, kept)
        kept |= apparatus.references(page, kept)
    kept |= apparatus.notices(page, kept)
    once = kept if is_manual else kept & ~copies.found(page, kept)
    return Choice(once.tolist(), _may_lack_content(page, chances, kept))


def _may_lack_content(page: Survey, chances: Floats, kept: Mask) -> bool:
    """Whether a real paragraph was left out, or enough that the model had doubts about."""
    at = np.arange(page.size)
    first, last = np.flatnonzero(kept)[[0, -1]]
    least = np.where((at > first) & (at < last), _CONCEIVABLE / 3, _CONCEIVABLE)
    is_paragraph = (page.prose >= _A_PARAGRAPH) & (chances > least)
    doubtful = (chances * page.length)[~kept].sum()
    shown = page.length[kept].sum()
    # The model is surer of prose than of a shop's or a directory's scraps.
    share = _SHARE_OF_PROSE if page.prose[kept].sum() > 0.8 * shown else _SHARE_OF_SCRAPS
    return bool((is_paragraph & ~kept).any() or doubtful > share * shown)


def _heads_an_outline(page: Survey, kept: Mask) -> bool:
    """The title repeats a headline, but a page of several windows is navigated by its headings."""
    is_a_heading = page.headline_fit > 0 and page.kind[page.headline] == BlockKind.HEADING
    return bool(is_a_heading and page.length[kept].sum() > _A_WINDOW)


def _best_cut(page: Survey, chances: Floats) -> float:
    """The chance down to which keeping blocks gives the best F1 that can be expected."""
    order = np.argsort(-chances)
    right = np.cumsum((chances * page.length)[order])
    expected = right / (np.cumsum(page.length[order]) + right[-1])
    cut = float(chances[order[np.argmax(expected)]])
    # Beside prose that is surely content, a long run of doubtful text is mostly comments.
    return max(cut, _BESIDE_SURE_PROSE) if page.prose[chances > 0.8].sum() > 200 else cut


def _lead(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """What stands between the headline and the prose, where pages put their key facts."""
    at = np.arange(page.size)
    after = at > page.headline
    prose_starts = np.argmax(after & kept & (page.prose > 0))
    # In a news story or a post, that is also where the byline, a teaser and a caption are.
    may_be_credit = (page.inline_count > 0) | (page.pictures > 0) | (page.prose > 0)
    least = np.where(may_be_credit & ("article" in page.types), _LIKELY_ENOUGH, _CONCEIVABLE)
    lead: Mask = after & (at < prose_starts) & (chances > least) & (page.headline_fit > 0)
    lead &= page.linked < page.length / 2
    # A long run of doubtful scraps is a shop's filters or a banner. Of those, facts have figures.
    if page.length[lead & ~kept].sum() > _LONGEST_LEAD:
        lead[lead] = [any(map(str.isdigit, page.texts[n][:100])) for n in at[lead].tolist()]
    return lead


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
    kin = numbered(page.parent[: page.size] * page.size + page.family)
    share = np.bincount(kin, kept * page.length)[kin] / np.bincount(kin, page.length)[kin]
    is_alike: Mask = (share > 0.7) & (chances > _CONCEIVABLE) & (page.linked < page.length / 2)
    return is_alike


def _other_tabs(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """All of a set of tabs, if a fair part of any one is kept."""
    added = np.zeros(page.size, bool)
    if panels := page.boxes_that_are(TAB_PANEL):
        shown, whole = page.totals(np.array([kept * page.length, page.length]))[:, panels]
        sets = page.parent[panels]
        for panel in np.compress(np.isin(sets, sets[shown > whole / 2]), panels):
            added[page.run(panel)] = True
    return added


def _terms(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """A term and its definition stay together."""
    added = np.zeros(page.size, bool)
    is_term, is_listed = page.within("dt"), page.within("dl")
    for at in np.flatnonzero(is_term[:-1] & is_listed[1:])[::-1].tolist():
        added[at] |= kept[at + 1] or added[at + 1]
        added[at + 1] |= kept[at]
    return added


def _stand_ins(page: Survey, chances: Floats, kept: Mask) -> Mask:
    """Pictures and frames among what is kept, or last in a box that is mostly kept."""
    is_picture = page.kind == BlockKind.PICTURE
    stands_in: Mask = is_picture | (page.own_landmarks[: page.size] & LANDMARKS[EMBEDDED] > 0)
    if not stands_in.any():
        return stands_in
    shown, whole = page.totals(np.array([kept, np.ones(page.size)]) * ~stands_in * page.length)
    up = page.parent[: page.size]
    # A figure, or a frame with its heading, is judged by the box around it.
    around = np.where(page.end[up] - page.start[up] <= 3, page.parent[up], up)
    near = np.convolve(kept | (np.arange(page.size) == page.headline), np.ones(5))[2:-2] > 0
    is_repeated: Mask = is_picture & (np.bincount(page.text_id)[page.text_id] > 1)
    is_apart = page.within("nav", "aside", "footer")
    belongs: Mask = stands_in & near & (shown[around] >= whole[around] / 2)
    return belongs & ~is_repeated & ~is_apart
