"""Frames and embedded documents. One whose source is in the page is read; the rest are named."""

from __future__ import annotations

import re
from collections.abc import Callable

from turbohtml import Document, Element

from didread.content.html.hidden import visible
from didread.content.html.layout import EMBEDDED
from didread.content.html.links import Links
from didread.text.words import one_line

_SOURCES = ("src", "data", "data-src", "data-lazy-src")
_PLAYER = re.compile(
    r"youtu|vimeo|dailymotion|wistia|brightcove|spotify|soundcloud|twitch|tiktok|giphy|podcast|music"
    r"|video|audio|player|\bloom\.com|/maps\b|\.(?:mp[34]|webm|swf|svg|png|jpe?g|gif)\b"
)
# Advertisements, counters and buttons, which nobody would call part of the page.
_FURNITURE = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|\bads?\b|adserv|captcha|/plugins/(?:like|page|share|follow)"
    r"|smartads|taboola|outbrain|mgid\.com|/donate\b"
    r"|/widgets?[./]|disqus|comment|newsletter|subscribe|signup|consent|analytics|pixel|ghbtns"
)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|txt)$")  # whatever it is called
_MAY_PLAY = '[allow*="encrypted-media"], [allow*="picture-in-picture"]'
_AN_ADVERTISEMENT = (
    '[title~="ad" i], [title*="advert" i], [id*="google_ads"], [class*="advert" i], .ad, .ads,'
    " .adsbygoogle"
)
_SMALLEST = 40  # pixels


def open_or_name(
    document: Document, links: Links, visible_body: Callable[[str], Element]
) -> list[str]:
    """Put each frame's content or address in its place, and return the addresses of the pages.

    The element keeps its attributes, so that a hidden frame stays hidden.
    """
    unread = []
    for frame in list(document.iter_elements(("iframe", "frame", "object", "embed"))):
        if _is_tiny(frame) or frame.matches(f"{EMBEDDED} *"):
            continue
        if source := frame.attr("srcdoc"):
            frame.tag = "div"
            frame.clear()
            frame.extend(list(visible_body(source).children))
            continue
        addresses = (links.target(frame.attr(name) or "") for name in _SOURCES)
        address = next((each for each in addresses if each.startswith("http")), "")
        place = address.lower().partition("?")[0].partition("#")[0]
        telling = "" if _DOCUMENT.search(place) else place
        if not address or frame.closest(_AN_ADVERTISEMENT) or _FURNITURE.search(telling):
            continue
        is_media = _PLAYER.search(telling) or (telling and frame.matches(_MAY_PLAY))
        label = "Embedded media" if is_media else "Embedded page"
        title = one_line(visible(frame.attr("title") or frame.attr("name") or ""), 100)
        link = Element("a", {"href": address})
        link.text = f"{label}: {title}" if title else label
        frame.tag = EMBEDDED
        frame.clear()
        frame.append(link)
        if not is_media:
            unread.append(address)
    return unread


def _is_tiny(frame: Element) -> bool:
    sizes = ((frame.attr(side) or "").removesuffix("px") for side in ("width", "height"))
    return any(size.isdecimal() and len(size) < 3 and int(size) < _SMALLEST for size in sizes)
