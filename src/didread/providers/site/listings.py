"""Where a site names its pages: in links, which is how llms.txt does too, and in sitemaps."""

from __future__ import annotations

import html
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from didread.text import urls
from didread.text.markdown import LINK, link_targets
from didread.values.codes import Code
from didread.values.results import Page

MOST_URLS = 50_000  # in one file, as in the sitemap protocol
SITEMAP, SITEMAP_INDEX = "urlset", "sitemapindex"  # the title of a page that was one

_LONGEST_URL = 1000
_MOST_IN_A_LINE = 5000
_CONTEXT = 120  # characters on each side
_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(\w{1,20}:|)(urlset|sitemapindex)[\s>]")
_BARE_URL = re.compile(r"(?<![^\s<>])https?://[^\s<>]++")


class Link(NamedTuple):
    url: str
    label: str = ""
    context: str = ""  # the words around it


def links_in(line: str, base: str) -> tuple[list[Link], str]:
    """The links in a line of Markdown, and the line as a person would see it."""
    found: list[tuple[str, str, int]] = []  # with where each stands in the plain line
    shortened = 0

    def as_label(link: re.Match[str]) -> str:
        nonlocal shortened
        found.extend((to, link[1], link.start() - shortened) for to in link_targets(link[0])[-1:])
        shortened += len(link[0]) - len(link[1])
        return link[1]

    plain = LINK.sub(as_label, line, _MOST_IN_A_LINE) if "](" in line else line
    if "://" in plain:
        bare = islice(_BARE_URL.finditer(plain), _MOST_IN_A_LINE)
        found += [(url[0].rstrip(".,;:)"), "", -1) for url in bare]
    links = []
    # In a row of links, each one's neighbours say nothing of it.
    has_context = len(found) <= 4 or sum(len(label) for _, label, _ in found) < len(plain) / 2
    for target, label, at in found:
        if (url := urls.join(base, target)) and len(url) <= _LONGEST_URL:
            around = plain[max(0, at - _CONTEXT) : at + min(len(label), _CONTEXT) + _CONTEXT]
            links.append(Link(url, label[: _CONTEXT * 2], around if has_context and label else ""))
    return links, plain


def _bare_urls(text: str) -> Iterator[str]:
    return (url for url in _BARE_URL.findall(text) if len(url) <= _LONGEST_URL)


def may_be_a_sitemap(body: bytes) -> bool:
    return body.startswith(_GZIP) or _root(body) is not None


def sitemap_as_page(body: bytes, url: str, most_bytes: int) -> Page | None:
    """Its addresses, one a line. No XML parser sees it, so no entity is ever expanded."""
    is_whole = True
    if body.startswith(_GZIP):
        stream = zlib.decompressobj(wbits=31)
        try:
            body, is_whole = stream.decompress(body, most_bytes), stream.eof
        except zlib.error:
            return None
    if root := _root(body):
        # With the root's own prefix only: <image:loc> is a picture.
        tag = rb"<%bloc>\s*+(?:<!\[CDATA\[)?+([^<>]{1,%d}+)" % (root[1], _LONGEST_URL)
        found: Iterator[str] = (_address(loc[1]) for loc in re.finditer(tag, body))
    elif body.startswith(b"http"):  # the protocol's other form
        found = _bare_urls(body.decode(errors="replace"))
    else:
        return None
    listed = list(islice(found, MOST_URLS + 1))
    return Page(
        url=url,
        title=root[2].decode() if root else SITEMAP,
        text="\n".join(listed[:MOST_URLS]),
        code=None if is_whole and len(listed) <= MOST_URLS else Code.TOO_LARGE,
    )


def _root(body: bytes) -> re.Match[bytes] | None:
    start = body[:2000]
    return None if b"<html" in start.lower() else _ROOT.search(start)


def _address(written: bytes) -> str:
    text = written.decode(errors="replace").strip()
    if text.endswith("]]"):
        text = text[:-2].strip()
    elif "&" in text:  # only with a semicolon: a bare "&copy=1" is a parameter
        text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    return "%20".join(text.split())
