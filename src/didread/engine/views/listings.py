"""What a page has, in a line each: its headings, or its links."""

from __future__ import annotations

import math

from didread.engine.views import json_paths
from didread.engine.views.excerpts import View, share
from didread.engine.views.sections import boundary
from didread.engine.views.source import Source
from didread.text import urls
from didread.text.markdown import links_in
from didread.text.words import fold, one_line


def outline(source: Source, limit: int) -> View:
    """As many levels as fit. A document's bookmarks come before its headings."""
    if source.is_json:
        noun, rows = "path", json_paths.shape(source.text)
    else:
        noun = "heading"
        rows = [
            (at, depth, f"{'#' * min(depth, 6)} {title}") for at, depth, title in source.headings
        ]
    if not rows:
        return View("", note="The page has no headings: use find, query or offset.")
    labelled = [(depth, one_line(source.label(at, title[:1000]))) for at, depth, title in rows]
    depths = sorted({depth for depth, _ in labelled})[:8]
    # A title above all the rest is no outline by itself.
    is_lone = len(depths) > 1 and sum(depth == depths[0] for depth, _ in labelled) == 1
    for deepest in reversed(depths[is_lone:]):
        lines = [line for depth, line in labelled if depth <= deepest]
        if (size := sum(len(line) + 1 for line in lines)) <= limit:
            break
    # Thinned evenly, so that the outline still reaches the end of the page.
    shown = _start_of("\n".join(lines[:: math.ceil(size / limit)]), limit)
    counted = share(shown.count("\n") + 1, len(rows), noun)
    return View(shown, note=f"This outline has {counted}; read a part by its offset.")


def links(source: Source, needle: str, limit: int, skipped: int) -> View:
    """Each link once with its full address, those of the main text first."""
    page, lines = source.page, {}
    for label, target in (*links_in(page.text), *links_in(page.whole_text)):
        address = target if "://" in target else urls.join(page.url, target)
        line = f"[{one_line(label, 100)}]({address})"
        if address and address not in lines and (not needle or fold(needle) in fold(line)):
            lines[address] = line
    listed, room = [], limit + 1
    for line in list(lines.values())[skipped:]:
        if (room := room - len(line) - 1) < 0:
            break
        listed.append(line)
    if not lines:
        return View("", note=f"The page has no link{' with those words' if needle else 's'}.")
    note = f"This lists {share(len(listed), len(lines), 'link')}."
    if (done := skipped + max(1, len(listed))) < len(lines):
        note += f" For the next ones, ask for links from offset {done}, or choose some with find."
    return View("\n".join(listed), note=note)


def _start_of(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: boundary(text, 0, limit)].rstrip()
