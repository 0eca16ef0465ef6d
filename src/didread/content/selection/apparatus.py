"""What stands around a text and bears on whether to trust it: corrections, and its references.

The corpora's labels leave these out, so the model does too.
"""

from __future__ import annotations

import re

import numpy as np

from didread.content.html.layout import BlockKind
from didread.content.selection.survey import Mask, Survey

_STEMS = (
    *("retract", "withdraw", "correct", "errat", "corrigend", "concern", "clarif", "editor"),
    *(
        "misstated",
        "amended",
        "supersed",
        "deprecat",
        "no longer",
        "earlier version",
        "previous version",
    ),
    *("korrektur", "berichtigung", "zurückgezogen", "rectifica", "rétract", "correcci"),
)
_LABEL = (
    r"retract(?:ed|ion)|withdraw(?:n|al notice)|corrections?|erratum|corrigendum|clarification"
    r"|expression of concern|editor(?:['’]s|s['’]|ial) note|korrektur|berichtigung|rectificatif"
    r"|rétractation|corrección|rectificación|retractación"
)
_NOTICE = re.compile(
    rf"^\W{{0,3}}(?:(?:author|publisher|editorial|notice of) )?(?:{_LABEL})"
    r"(?: (?:notice|article|note|to|on|for|published|appended))?"
    r"(?:\W{0,2}$| ?[:,.(–—-]| \w{0,9} ?\d)"
    r"|\b(?:this|the original) (?:[\w-]{1,20} ){1,3}"
    r"(?:(?:has|have) been|was|were|is) (?:\w{1,12} )?"
    r"(?:retracted|withdrawn|corrected|amended|superseded|deprecated|no longer|updated to correct)"
    rf"|\ban? (?:\w{{1,12}} )?(?:{_LABEL}) (?:to|for|of|on|has been|was) "
    rf"|\bthis \w{{1,12}} has (?:an? )?(?:{_LABEL})\b|\b(?:retraction|withdrawal) notice\b"
    r"|^\W{0,3}updated?\b.{0,120} misstated "
    r"|\b(?:earlier|previous) version of this|\b(?:artikel|beitrag) wurde zurückgezogen"
)
_LONGEST_NOTICE = 1500
_OPENING = 200
_REFERENCES = re.compile(
    r"[\W\d]{0,6}(?:references?|bibliography|(?:foot|end)?notes|sources|citations|works cited"
    r"|literature cited|(?:notes|sources) and references|references and notes|literatur|quellen"
    r"|einzelnachweise|références|bibliographie|referencias|bibliografía|参考文献|примечания)"
    r"(?: ?\[ ?edit ?\]| ?\(\d+\))?\W{0,3}",
    re.IGNORECASE,
)
_LIST_OF_THEM = re.compile(r"\b(?:references|footnotes|endnotes|bibliography|ref-?list)(?![\w-])")


def notices(page: Survey, kept: Mask) -> Mask:
    """Retractions, corrections and withdrawals, wherever on the page they stand."""
    added = np.zeros(page.size, bool)
    left = np.flatnonzero(~kept & (page.kind != BlockKind.MENU) & (page.length < _LONGEST_NOTICE))
    openings = "\0".join([page.texts[at][:_OPENING] for at in left.tolist()]).lower()
    if not (stems := [stem for stem in _STEMS if stem in openings]):
        return added
    for at, opening in zip(left.tolist(), openings.split("\0"), strict=True):
        if any(stem in opening for stem in stems) and _NOTICE.search(opening):
            # A bare link is the site's page of corrections, and a comment is a reader's opinion.
            is_a_link = page.linked[at] > 0.9 * page.length[at] and "this" not in opening
            if not is_a_link and not _is_in_comments(page, at):
                added[at] = True
                added[at + 1 : at + 2] |= page.length[at] < 40 and _has_a_sequel(page, at)
    return added


def _has_a_sequel(page: Survey, at: int) -> bool:
    return bool(at + 1 < page.end[page.parent[at]] and page.kind[at + 1] != BlockKind.MENU)


def _is_in_comments(page: Survey, box: int) -> bool:
    for _ in range(4):
        if "comment" in page.names[box]:
            return True
        box = page.parent[box]
    return False


def references(page: Survey, kept: Mask) -> Mask:
    """Lists of sources and footnotes that come after the start of the text."""
    added = np.zeros(page.size, bool)
    first = int(np.argmax(kept))
    is_a_label = (page.length < 30) & (page.linked < 3) & (page.kind != BlockKind.ITEM)
    for at in np.flatnonzero(is_a_label[:-1]).tolist():
        if at > first and _REFERENCES.fullmatch(page.texts[at]):
            added[at : _end_of_section(page, at)] = True
    if any(
        map("".join(page.names).__contains__, ("references", "notes", "biblio", "ref-l", "refl"))
    ):
        for box, name in enumerate(page.names):
            if page.start[box] > first and _LIST_OF_THEM.search(name):
                added[page.run(box)] = True
    if not added.any():
        return added
    return added & ~page.within("nav") & (page.within("main", "article") | ~page.within("footer"))


def _end_of_section(page: Survey, heading: int) -> int:
    """Where the next heading is, or else the end of the box that holds the list."""
    box = page.parent[heading]
    while page.end[box] <= heading + 1 and box != page.parent[box]:
        box = page.parent[box]
    end = min(int(page.end[box]), heading + 2000)
    after = heading + 1
    while page.start[page.parent[after]] == heading + 1 and page.parent[after] != box:
        after = page.parent[after]  # the list, if the entries have a box of their own
    if after >= page.size:
        return int(page.end[after])
    if not page.heading_level[heading]:
        return heading + (2 if page.kind[after] == BlockKind.MENU else 0)
    alike = (page.family[after:end] == page.family[after]) & (page.heading_level[after:end] == 0)
    return after + int(np.argmin(np.append(alike, False)))
