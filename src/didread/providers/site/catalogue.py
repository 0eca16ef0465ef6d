"""The pages of a site that are known so far, and what links to each have said of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import unquote

from didread.providers.site.listings import MOST_URLS, Link
from didread.providers.site.relevance import Query, Weights
from didread.providers.site.scope import Scope
from didread.text import urls, words

_MOST_LINKS = 4 * MOST_URLS  # from all files together
_NO_PAGE = {
    *("png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "css", "js", "mjs", "map", "ttf"),
    *("woff", "woff2", "mp3", "mp4", "webm", "mov", "wav", "ogg", "zip", "gz", "tgz", "bz2", "xz"),
    *("zst", "7z", "tar", "whl", "exe", "msi", "dmg", "deb", "rpm", "apk", "iso", "jar", "bin"),
}
_DOCUMENTS = {
    *("pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "epub"),
    *("csv", "json", "xml", "rss", "atom", "txt"),
}
# Most addresses have only one spelling, and a sitemap has too many to work out each one's.
_PLAIN = re.compile(r"https?://(?:www\.)?+([a-z0-9.:-]++/[\w./~-]*+)", re.ASCII)
_WORD = re.compile(r"[^\W_]{3,}")
_LISTS_ALL = re.compile(r"(?:contents|index|\btoc|site.?map)\W{0,3}$")
_LISTS_MANY = re.compile(r"\b(?:docs|documentation|reference|manual|guides?|topics)\b")


@dataclass(slots=True)
class Known:
    url: str
    depth: int
    title: str = ""
    is_tried: bool = False
    is_gone: bool = False
    is_document: bool = False  # dear to fetch, and it links nowhere
    as_overview: float = 0.0  # how likely it is to list many other pages
    terms: int = 0  # in all that was said of it
    # For each set of terms that one mention had, how closely the best such mention kept to them.
    mentions: dict[int, float] = field(default_factory=dict)
    times: int = 0

    def promise(self, weigh: Weights) -> float:
        """From 0 to 1, by the words of its address and of the links to it."""
        best = max((weigh(mask) * close for mask, close in self.mentions.items()), default=0.0)
        return 0.65 * best + (0.25 + 0.1 * self.times / (self.times + 3)) * weigh(self.terms)


class Catalogue:
    def __init__(self, scope: Scope, query: Query, may_follow: Callable[[str], bool]) -> None:
        self.scope = scope
        self.query = query
        self.pages: dict[str, Known] = {}
        self.counts = [0] * len(query.terms)  # of the pages of which each term was said
        self.is_full = False
        self._may_follow = may_follow
        self._by_url: dict[int, Known | None] = {}  # by hash, as in the next, to bound the memory
        self._links: set[int] = set()  # a menu says the same on every page

    def add(self, link: Link, depth: int, above: int = 0) -> Known | None:
        """`above` has the terms of the heading and the list items that the link stands under."""
        if hash(link) in self._links:
            return None
        if len(self._links) >= _MOST_LINKS:
            self.is_full = True
            return None
        self._links.add(hash(link))
        url = urls.without_fragment(link.url)
        if not (page := self.known(url, depth)):
            return None
        if not (label := link.label):
            return page
        if url == link.url and " " not in page.title and len(label) > len(page.title):
            page.title = label  # "Next" gives way
        folded = words.fold(label)
        self.mention(page, folded, 1.0)
        if len(link.context) > len(label) + 8:
            self.mention(page, words.fold(link.context), 0.8)
        if above:
            self.mention(page, words.fold(link.context) or folded, 0.7, above)
        if url == link.url:
            page.as_overview = max(page.as_overview, _as_overview(folded))
        return page

    def known(self, url: str, depth: int) -> Known | None:
        """The page at this address, unless it is none of this site's."""
        if hash(url) not in self._by_url:
            self._by_url[hash(url)] = self._admit(url, depth)
        return self._by_url[hash(url)]

    def _admit(self, url: str, depth: int) -> Known | None:
        if not (self.scope.holds(url) and self._may_follow(url)):
            return None
        address, _, parameters = url.partition("?")
        path = "/" + address.split("/", 3)[-1].lower()
        suffix = path.rpartition(".")[2]
        if suffix in _NO_PAGE:
            return None
        if page := self.pages.get(key := page_key(url)):
            return page
        if len(self.pages) >= MOST_URLS:
            self.is_full = True
            return None
        page = self.pages[key] = Known(urls.without_password(url), depth)
        page.is_document = suffix in _DOCUMENTS
        own = words.fold(unquote(path[len(self.scope.folder) :] + " " + parameters))
        name = own.rstrip("/ ").rpartition("/")[2]
        page.as_overview = (
            _as_overview(name.partition(".")[0]) / 2 + path.endswith("/") / 2 - bool(parameters)
        )
        self.mention(page, own, 0.9)
        return page

    def mention(self, page: Known, folded: str, trust: float, above: int = 0) -> None:
        own = self.query.terms_in(folded)
        if not (mask := own | above):
            return
        trust *= 1 if own else 0.6
        length = max(1, len(_WORD.findall(folded)))
        close = trust * (0.7 + 0.3 * min(1.0, mask.bit_count() / length))
        page.mentions[mask] = max(close, page.mentions.get(mask, 0.0))
        if above:
            return
        page.times += 1
        for n in range(len(self.counts)):
            self.counts[n] += (mask & ~page.terms) >> n & 1
        page.terms |= mask


def _as_overview(name: str) -> float:
    if len(name) > 30:
        return 0.0
    return 3.0 if _LISTS_ALL.search(name) else 1.5 if _LISTS_MANY.search(name) else 0.0


def page_key(url: str) -> str:
    """A folder, its index file and their Markdown twins are one page."""
    plain = _PLAIN.fullmatch(url)
    address, mark, parameters = (plain[1] if plain else urls.identity(url)).partition("?")
    folder, _, name = address.rstrip("/").removesuffix(".md").rpartition("/")
    is_an_index = name in ("index", "index.html", "index.htm", "index.php")
    return (folder if is_an_index else f"{folder}/{name}").strip("/") + mark + parameters
