"""The pages of a site that are known so far, and which of them to look at next. No I/O."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from urllib.parse import unquote

from didread.providers.site.listings import MOST_URLS, Link, links_in
from didread.providers.site.relevance import Query, Reading, Weights
from didread.providers.site.scope import Scope
from didread.text import urls, words
from didread.values.deadline import Deadline
from didread.values.results import Page

_MOST_LINES = 200_000
_ALWAYS_TAKEN = 50_000  # characters
_MOST_LINKS = 4 * MOST_URLS  # from all files together
_LONGEST_DEFINITION = 200
_FEWEST_PAGES = 8
_ANSWER = 0.65
_PROMISING = 0.35
_OWN_WORDS = 0.3  # a line with less of its text outside links is a menu's
_NO_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|m?js|map|woff2?|ttf|mp[34]|webm|mov|wav|ogg"
    r"|zip|t?gz|bz2|xz|zst|7z|tar|whl|exe|msi|dmg|deb|rpm|apk|iso|jar|bin|asc|sig)$"
)
_A_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|epub|csv|json|xml|rss|atom|txt)$")
_SAME_PAGE = re.compile(r"(?:/index(?:\.html?|\.php)?)?(?:\.md)?$")
_PROSE = 1000  # the level of a line that is neither a heading nor in a list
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


class Frontier:
    def __init__(
        self, scope: Scope, query: Query, may_follow: Callable[[str], bool], deadline: Deadline
    ) -> None:
        self.scope = scope
        self.query = query
        self.pages: dict[str, Known] = {}
        self.readings: list[tuple[Known, Reading]] = []
        self.is_full = False
        self._may_follow = may_follow
        self._deadline = deadline
        self._by_url: dict[int, Known | None] = {}  # by hash, as in the next, to bound the memory
        self._links: set[int] = set()  # a menu says the same on every page
        self._counts = [0] * len(query.terms)
        self._read: set[str] = set()

    @property
    def weights(self) -> Weights:
        return Weights(self._counts, len(self.pages), [r.found for _, r in self.readings])

    def _add(self, link: Link, depth: int, above: int = 0) -> Known | None:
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
        label = link.label
        if url == link.url and " " not in page.title and len(label) > len(page.title):
            page.title = label  # "Next" gives way
        folded = words.fold(label)
        self._mention(page, folded, 1.0)
        if len(link.context) > len(label) + 8:
            self._mention(page, words.fold(link.context), 0.8)
        if above:
            self._mention(page, words.fold(link.context) or folded, 0.7, above)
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
        page.as_overview = (
            _as_overview(name.partition(".")[0]) / 2 + path.endswith("/") / 2 - bool(parameters)
        )
        self._mention(page, own, 0.9)
        return page

    def _mention(self, page: Known, folded: str, trust: float, above: int = 0) -> None:
        own = self.query.terms_in(folded)
        if not (mask := own | above):
            return
        trust *= 1 if own else 0.6
        length = max(1, len(re.findall(r"[^\W_]{3,}", folded)))
        close = trust * (0.7 + 0.3 * min(1.0, mask.bit_count() / length))
        page.mentions[mask] = max(close, page.mentions.get(mask, 0.0))
        if above:
            return
        page.times += 1
        for n in range(len(self._counts)):
            self._counts[n] += (mask & ~page.terms) >> n & 1
        page.terms |= mask

    def take_listing(self, listing: Page) -> bool:
        """The links of a sitemap or llms.txt. Says whether it names a page that was not known."""
        before = len(self.pages)
        for line in self._lines(listing.text):
            for link in links_in(line, listing.url)[0]:
                self._add(link, 1)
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
        outline: list[tuple[int, int]] = []  # the level and the terms of each line above this one
        named: Known | None = None  # by the line before, which was one link and no more
        for line in self._lines(page.whole_text or page.text):
            links, plain = links_in(line, page.url)
            level = _level(line)
            while outline and outline[-1][0] >= level:
                outline.pop()
            above = outline[-1][1] if outline else 0
            led_to = [self._add(link, here.depth + 1, above) for link in links]
            if named and not links and level > 0 and len(plain) < _LONGEST_DEFINITION:
                self._mention(named, words.fold(plain), 0.9)  # as in a list of definitions
            named = led_to[0] if len(links) == 1 and len(plain) < len(links[0].label) + 8 else None
            if level < _PROSE:
                outline.append((level, above | self.query.terms_in(words.fold(plain))))
            linked = sum(len(link.label) for link in links)
            if self.query.terms and (line[0] == "#" or linked <= len(plain) * (1 - _OWN_WORDS)):
                reading.add(plain)
        self.readings.append((here, reading))

    def _lines(self, text: str) -> Iterator[str]:
        """As many as there is time for. A page that came at the last moment still has its start."""
        taken = 0
        for number, line in enumerate(text.split("\n", _MOST_LINES)):
            if number == _MOST_LINES or (taken > _ALWAYS_TAKEN and not self._deadline.left):
                self.is_full = True
                return
            taken += len(line) + 1
            if line:
                yield line

    def by_promise(self) -> list[tuple[float, Known]]:
        """The untried pages of which something was said that fits the query, the best first."""
        weigh = self.weights
        fitting = (page for page in self.pages.values() if page.mentions and not page.is_tried)
        return sorted(((page.promise(weigh), page) for page in fitting), key=lambda pair: -pair[0])

    def overviews(self) -> list[Known]:
        """All untried pages, those first that are likely to lead to many others."""
        untried = (page for page in self.pages.values() if not (page.is_tried or page.is_document))
        return sorted(
            untried, key=lambda page: page.depth + page.url.count("/") / 4 - page.as_overview
        )

    def in_turn(self, tried: int, width: int) -> Iterator[Known]:
        """The pages to try next, `width` at a time. Some are overviews, which show better links."""
        ranked = self.by_promise()
        if tried >= _FEWEST_PAGES and self._is_answered(ranked[0][0] if ranked else 0.0):
            return iter(())
        overviews = self.overviews()
        good = [page for promise, page in ranked if promise >= _PROMISING]
        poor = [page for promise, page in ranked if promise < _PROMISING]
        exploring = sum(turn % 4 == 0 for turn in range(tried, tried + width))
        first = good[: width - exploring]
        rest = chain.from_iterable(zip_longest(overviews, good[len(first) :] + poor))
        return chain(first, filter(None, rest))

    def _is_answered(self, best_promise: float) -> bool:
        """A page has a heading on the whole query, and no link promises as much."""
        weigh = self.weights
        scores = (reading.score(weigh) for _, reading in self.readings if reading.heads_it_all)
        return max(scores, default=0.0) >= _ANSWER and best_promise < _ANSWER

    def hits(self) -> list[tuple[float, Reading]]:
        weigh = self.weights
        scored = (
            (0.75 * reading.score(weigh) + 0.25 * page.promise(weigh), reading)
            for page, reading in self.readings
            if reading.is_a_hit(weigh)
        )
        return sorted(scored, key=lambda pair: -pair[0])


def _as_overview(name: str) -> float:
    if len(name) > 30:
        return 0.0
    return 3.0 if _LISTS_ALL.search(name) else 1.5 if _LISTS_MANY.search(name) else 0.0


def _level(line: str) -> int:
    """Headings are below zero, and the items of a list count their indent from one."""
    if line[0] == "#":
        return min(6, len(line) - len(line.lstrip("#"))) - 7
    body = line.lstrip(" ")
    return min(1 + len(line) - len(body), _PROSE) if body.startswith(("- ", "* ")) else _PROSE


def _key(url: str) -> str:
    """A folder, its index file and their Markdown twins are one page."""
    address, mark, parameters = urls.identity(url).partition("?")
    tail = _SAME_PAGE.search(address, max(0, len(address) - 20))
    return address[: tail.start() if tail else None] + mark + parameters
