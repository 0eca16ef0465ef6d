"""Parts of a long text: a window, a section, an outline, its links, matches, the best passages.

A view's text is the page's own, verbatim, but for shorter link targets and the `[offset N]`
labels. Every view takes time in proportion to the page, whatever the page and the words sought.
"""

from __future__ import annotations

from didread.engine.views.excerpts import View
from didread.engine.views.find import find
from didread.engine.views.listings import links, outline
from didread.engine.views.query import passages
from didread.engine.views.sections import section, window
from didread.engine.views.source import Source, source_of
from didread.values.requests import ViewRequest

__all__ = ["Source", "View", "cut", "source_of"]

_SHORT_PAGE = 2000  # its passages would be most of it


def cut(source: Source, asked: ViewRequest, limit: int) -> View:
    """The view that was asked for, in at most `limit` characters."""
    if asked.links:
        return links(source, asked.find or "", limit, asked.offset)
    if asked.find:
        return find(source, asked.find, limit, asked.offset)
    if asked.query:
        return passages(source, asked.query, limit)
    if asked.outline:
        return outline(source, limit)
    if asked.topic and len(source.text) > min(limit, _SHORT_PAGE):
        if (closest := passages(source, asked.topic, limit)).spans:
            return closest
    elif asked.fragment:
        return section(source, asked.fragment, limit)
    return window(source, asked.offset, limit)
