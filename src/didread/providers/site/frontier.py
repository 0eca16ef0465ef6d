"""The pages of a site that are known so far, and which of them to look at next. No I/O."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from urllib.parse import unquote

from didread.providers.site.listings import MOST_URLS, Link, links_in
from didread.providers.site.relevance import Query, Reading, Weights
from didread.providers.site.scope import Scope
from didread.text import urls, words
from didread.values.results import Page

_MOST_LINES = 100_000
_MOST_LINKS = 4 * MOST_URLS  # from all files together
_LONGEST_URL = 2048
_LONGEST_LABEL = 200
_PROMISING = 0.35
_OWN_WORDS = 0.3  # a line with less of its text outside links is a menu's
_NO_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|m?js|map|woff2?|ttf|mp[34]|webm|mov|wav|ogg"
    r"|zip|t?gz|bz2|xz|zst|7z|tar|whl|exe|msi|dmg|deb|rpm|apk|iso|jar|bin|asc|sig)$"
)
_A_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|epub|csv|json|xml|rss|atom|txt)$")
_SAME_PAGE = re.compile(r"(?:/index(?:\.html?|\.php)?)?(?:\.md)?$")
_OVERVIEW = re.compile(
    r"contents|index|\btoc\b|site.?map|\bdoc(?:s|umentation)\b|reference|manual|guide|topics"
)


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


class Frontier:
    def __init__(self, scope: Scope, query: Query, may_follow: Callable[[str], bool]) -> None:
        self.scope = scope
        self.query = query
        self.pages: dict[str, Known] = {}
        self.readings: list[tuple[Known, Reading]] = []
        self.is_full = False
        self._may_follow = may_follow
        self._by_url: dict[str, Known | None] = {}
        self._links: set[Link] = set()  # a menu says the same on every page
        self._counts = [0] * len(query.terms)
        self._read: set[str] = set()

    @property
    def weights(self) -> Weights:
        return Weights(self._counts, len(self.pages), [r.found for _, r in self.readings])

    def add(self, link: Link, depth: int) -> Known | None:
        if link in self._links:
            return None
        if len(self._links) >= _MOST_LINKS:
            self.is_full = True
            return None
        self._links.add(link)
        url = urls.without_fragment(link.url)
        if not (page := self.known(url, depth)):
            return None
        label = link.label[:_LONGEST_LABEL]
        if url == link.url and " " not in page.title and len(label) > len(page.title):
            page.title = label  # "Next" gives way
        folded = words.fold(label)
        self._mention(page, folded, 1.0)
        if len(link.context) > len(label) + 8:
            self._mention(page, words.fold(link.context), 0.8)
        if len(label) < 30 and url == link.url and _OVERVIEW.search(folded):
            page.as_overview = max(page.as_overview, 2.0)
        return page

    def known(self, url: str, depth: int) -> Known | None:
        """The page at this address, unless it is none of this site's."""
        if url not in self._by_url:
            self._by_url[url] = self._admit(url, depth)
        return self._by_url[url]

    def _admit(self, url: str, depth: int) -> Known | None:
        if len(url) > _LONGEST_URL or not (self.scope.holds(url) and self._may_follow(url)):
            return None
        address, _, parameters = url.partition("?")
        path = "/" + address.split("/", 3)[-1].lower()
        if _NO_PAGE.search(path):
            return None
        if page := self.pages.get(key := _key(url)):
            return page
        if len(self.pages) >= MOST_URLS:
            self.is_full = True
            return None
        page = self.pages[key] = Known(urls.without_password(url), depth)
        page.is_document = bool(_A_DOCUMENT.search(path))
        own = words.fold(unquote(path[len(self.scope.folder) :] + " " + parameters))
        name = own.rstrip("/ ").rpartition("/")[2]
        page.as_overview = bool(_OVERVIEW.search(name)) + path.endswith("/") / 2 - bool(parameters)
        self._mention(page, own, 0.9)
        return page

    def _mention(self, page: Known, folded: str, trust: float) -> None:
        if not (mask := self.query.terms_in(folded)):
            return
        length = max(1, len(re.findall(r"[^\W_]{3,}", folded)))
        close = trust * (0.7 + 0.3 * min(1.0, mask.bit_count() / length))
        page.mentions[mask] = max(close, page.mentions.get(mask, 0.0))
        page.times += 1
        for n in range(len(self._counts)):
            self._counts[n] += (mask & ~page.terms) >> n & 1
        page.terms |= mask

    def take_listing(self, listing: Page) -> bool:
        """The links of a sitemap or llms.txt. Says whether it names a page that was not known."""
        before = len(self.pages)
        for line in listing.text.split("\n", _MOST_LINES)[:_MOST_LINES]:
            for link in links_in(line, listing.url)[0]:
                self.add(link, 1)
        return len(self.pages) > before

    def take(self, asked: Known | None, page: Page) -> None:
        """A page that was fetched: its links, and what it says of the query."""
        here = self.known(page.url, asked.depth if asked else 0)
        if asked and here is not asked:
            asked.is_gone = True  # it is another name of that page, or leads off the site
        if not here or _key(page.url) in self._read:
            return
        self._read.add(_key(page.url))
        here.is_tried, here.url, here.title = True, page.url, page.title or here.title
        reading = Reading(self.query, page.url, here.title)
        for line in islice(filter(None, (page.whole_text or page.text).split("\n")), _MOST_LINES):
            links, plain = links_in(line, page.url)
            for link in links:
                self.add(link, here.depth + 1)
            linked = sum(len(link.label) for link in links)
            if self.query.terms and (line[0] == "#" or linked <= len(plain) * (1 - _OWN_WORDS)):
                reading.add(plain)
        self.readings.append((here, reading))

    def by_promise(self) -> list[tuple[float, Known]]:
        """The untried pages of which something was said that fits the query, the best first."""
        weigh = self.weights
        fitting = (page for page in self.pages.values() if page.terms and not page.is_tried)
        return sorted(((page.promise(weigh), page) for page in fitting), key=lambda pair: -pair[0])

    def overviews(self) -> list[Known]:
        """All untried pages, those first that are likely to lead to many others."""
        untried = (page for page in self.pages.values() if not (page.is_tried or page.is_document))
        return sorted(
            untried, key=lambda page: page.depth + page.url.count("/") / 4 - page.as_overview
        )

    def in_turn(self, tried: int, width: int) -> Iterator[Known]:
        """The pages to try next, `width` at a time. Some are overviews, which show better links."""
        ranked, overviews = self.by_promise(), self.overviews()
        good = [page for promise, page in ranked if promise >= _PROMISING]
        poor = [page for promise, page in ranked if promise < _PROMISING]
        exploring = sum(turn % 4 == 0 for turn in range(tried, tried + width))
        first = good[: width - exploring]
        rest = chain.from_iterable(zip_longest(overviews, good[len(first) :] + poor))
        return chain(first, filter(None, rest))

    def hits(self) -> list[tuple[float, Reading]]:
        weigh = self.weights
        scored = (
            (0.75 * reading.score(weigh) + 0.25 * page.promise(weigh), reading)
            for page, reading in self.readings
            if reading.is_a_hit(weigh)
        )
        return sorted(scored, key=lambda pair: -pair[0])


def _key(url: str) -> str:
    """A folder, its index file and their Markdown twins are one page."""
    address, mark, parameters = urls.identity(url).partition("?")
    tail = _SAME_PAGE.search(address, max(0, len(address) - 20))
    return address[: tail.start() if tail else None] + mark + parameters
