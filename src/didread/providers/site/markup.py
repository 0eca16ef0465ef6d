"""The links that a page's text lacks: in closed menus, pictures, frames and directory listings.

They only steer a walk, and are never shown. So patterns will do, whose time is linear, where a
second parse would need a worker.
"""

from __future__ import annotations

import html
import re
from dataclasses import replace
from itertools import islice

from didread.text import urls
from didread.text.markdown import link_targets
from didread.values.codes import Code
from didread.values.results import Failure, Page

_MOST_BYTES = 1_000_000
_MOST_LINKS = 2000
_LABEL_MARKUP = 300  # characters
_OPENING = re.compile(r"<(a|area|base|i?frame)\s([^<>]{1,2000}+)>", re.IGNORECASE)
_TARGET = re.compile(r"""(?<![\w-])(?:href|src)\s*+=\s*+["']?+([^\s"'#]*+)""", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>?")
_NOT_IN_A_LABEL = re.compile(r"[\[\]\\\s]+")


def with_all_links(result: Page | Failure, body: bytes, url: str) -> Page | Failure:
    """The other links follow the page's whole text. One with no text may be nothing but links."""
    markup = body[:_MOST_BYTES].decode(errors="replace")
    if isinstance(result, Page):
        text = result.whole_text or result.text
        lines = _links(markup, url, {target.partition("#")[0] for target in link_targets(text)})
        return replace(result, whole_text=f"{text}\n#\n{lines}") if lines else result
    has_frames = result.code is Code.NEEDS_JS and "<frameset" in markup.lower()
    if (has_frames or result.code is Code.EMPTY_PAGE) and (lines := _links(markup, url, set())):
        return Page(url=url, text=lines)
    return result


def _links(markup: str, base: str, known: set[str]) -> str:
    lines = []
    written = {""}
    for opening in islice(_OPENING.finditer(markup), _MOST_LINKS):
        target = _TARGET.search(opening[2])
        # A link that is hidden and marked "nofollow" is a trap for robots.
        if not target or target[1] in written or "nofollow" in opening[2] or "{" in target[1]:
            continue
        written.add(target[1])
        url = urls.join(base, html.unescape(target[1]))
        if opening[1].lower() == "base":
            base = url or base
        elif url and url not in known:
            inside = markup[opening.end() : opening.end() + _LABEL_MARKUP].partition("</a")[0]
            label = html.unescape(_TAG.sub(" ", inside)) if opening[1].lower() == "a" else ""
            address = url.replace("(", "%28").replace(")", "%29")
            # As for any link to a part of a page, the "#" keeps its label from becoming a title.
            lines.append(f"[{_NOT_IN_A_LABEL.sub(' ', label).strip()}]({address}#)")
    return "\n".join(lines)
