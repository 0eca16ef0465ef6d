"""What a walk has learned from a site's pages, and which to look at next. No I/O."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, zip_longest

from didread.providers.site.catalogue import Catalogue, Known, page_key
from didread.providers.site.listings import MOST_URLS, SITEMAP, Link, links_in
from didread.providers.site.relevance import Reading, Weights
from didread.text import urls, words
from didread.values.deadline import Deadline
from didread.values.results import Page

_MOST_LINES = 200_000
_ALWAYS_TAKEN = 50_000  # characters
_LONGEST_DEFINITION = 200
_FEWEST_PAGES = 8
_ANSWER = 0.65
_PROMISING = 0.35
_OWN_WORDS = 0.3  # a line with less of its text outside links is a menu's
_PROSE = 1000  # the level of a line that is neither a heading nor in a list


class Frontier:
    def __init__(self, catalogue: Catalogue, deadline: Deadline) -> None:
        self.catalogue = catalogue
        self.query = catalogue.query
        self.pages = catalogue.pages
        self.readings: list[tuple[Known, Reading]] = []
        self._deadline = deadline
        self._read: set[str] = set()

    @property
    def weights(self) -> Weights:
        return Weights(self.catalogue.counts, len(self.pages), [r.found for _, r in self.readings])

    def take_listing(self, listing: Page) -> bool:
        """The links of a sitemap or llms.txt. Says whether it names a page that was not known."""
        before = len(self.pages)
        for line in self._lines(listing.text):
            if listing.title != SITEMAP:
                for link in links_in(line, listing.url)[0]:
                    self.catalogue.add(link, 1)
            elif url := urls.join(listing.url, line):
                self.catalogue.add(Link(url), 1)
            if len(self.pages) >= MOST_URLS:
                self.catalogue.is_full = True
                break
        return len(self.pages) > before

    def take(self, asked: Known | None, page: Page) -> None:
        """A page that was fetched: its links, and what it says of the query."""
        here = self.catalogue.known(page.url, asked.depth if asked else 0)
        if asked and here is not asked:
            asked.is_gone = True  # it is another name of that page, or leads off the site
        if not here or page_key(page.url) in self._read:
            return
        self._read.add(page_key(page.url))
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
            led_to = [self.catalogue.add(link, here.depth + 1, above) for link in links]
            if named and not links and level > 0 and len(plain) < _LONGEST_DEFINITION:
                self.catalogue.mention(named, words.fold(plain), 0.9)  # as in a list of definitions
            named = led_to[0] if len(links) == 1 and len(plain) < len(links[0].label) + 8 else None
            if level < _PROSE:
                outline.append((level, above | self.query.terms_in(words.fold(plain))))
            linked = sum(len(link.label) for link in links)
            if self.query.terms and (line[0] == "#" or linked <= len(plain) * (1 - _OWN_WORDS)):
                reading.add(plain)
        self.readings.append((here, reading))

    def _lines(self, text: str) -> Iterator[str]:
        """In a share of the time. A page that came at the last moment still has its start."""
        taken, share = 0, Deadline.after(self._deadline.left / 3)
        for number, line in enumerate(text.split("\n", _MOST_LINES)):
            if number == _MOST_LINES or (taken > _ALWAYS_TAKEN and not share.left):
                self.catalogue.is_full = True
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


def _level(line: str) -> int:
    """Headings are below zero, and the items of a list count their indent from one."""
    if line[0] == "#":
        return min(6, len(line) - len(line.lstrip("#"))) - 7
    body = line.lstrip(" ")
    return min(1 + len(line) - len(body), _PROSE) if body.startswith(("- ", "* ")) else _PROSE
