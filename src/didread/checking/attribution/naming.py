"""Pages that an answer names in words: by their site, as in "the Tiger Data article", or title."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from didread.checking.answer.layout import LINK, masked
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Source, site
from didread.checking.evidence.terms import is_ordinary
from didread.checking.wording import as_words

_LONGEST_NAME = 12  # words
_SHORTEST_TITLE = 3
_SHORTEST_START = 5  # letters of a site's name that may stand for all of it

_WORD = re.compile(r"[a-z\d]+|[^\W_]")
_TITLE_PART = re.compile(r" [|–—·-] ")
_ENDINGS = frozenset({"com", "org", "net", "gov", "edu", "co", "ac", "or", "ne", "go"})


class Naming(NamedTuple):
    start: int
    end: int
    pages: list[Source]  # all that go by that name


class Names:
    def __init__(self, pages: Iterable[Source]) -> None:
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._by_start: dict[str, list[Source]] = defaultdict(list)
        self._openings: set[str] = set()
        for page in pages:
            sites = _site_names(page.url)
            for name in {*sites, *_titles(page)}:
                self._by_name[name].append(page)
                self._openings.update(name[:n] for n in range(1, len(name) + 1))
            for start in {name[:n] for name in sites for n in range(_SHORTEST_START, len(name))}:
                self._by_start[start].append(page)

    def in_text(self, prose: str) -> Iterator[Naming]:
        """The longest name at each place."""
        found = list(_WORD.finditer(fold_in_place(prose)))
        done = 0
        for first, word in enumerate(found):
            if word.start() >= done and word[0] in self._openings:
                naming = self._longest(prose, found[first : first + _LONGEST_NAME])
                if naming:
                    done = naming.end
                    yield naming

    def _longest(self, prose: str, run: list[re.Match[str]]) -> Naming | None:
        start, name, longest = run[0].start(), "", None
        for word in run:
            if (name := name + word[0]) not in self._openings:
                break
            written = prose[start : word.end()]
            is_rare = word is run[0] and not is_ordinary(name)
            if name in self._by_name and (is_rare or not written.islower()):
                longest = Naming(start, word.end(), self._by_name[name])
            elif name in self._by_start and is_rare and not written.islower():
                longest = Naming(start, word.end(), self._by_start[name])
        return longest


def as_a_link(prose: str, naming: Naming) -> str:
    """The words with LINK for the name, so that what is said of links holds for it."""
    return as_words(masked(prose.replace(LINK, " "), [(naming.start, naming.end, LINK)]))


def _site_names(url: str) -> list[str]:
    """The site's own label, and a subdomain that is a name and not a word such as "docs"."""
    labels = site(url).split(".")[-5:-1]
    if len(labels) > 1 and labels[-1] in _ENDINGS:
        labels.pop()
    names = [label.replace("-", "") for label in labels]
    chosen = [name for name in names[:-1] if len(name) > 4 and not is_ordinary(name)] + names[-1:]
    chosen += [name.removeprefix("the") for name in chosen if len(name) > 9]
    return [name for name in chosen if len(name) > 2 and not name.isdigit()]


def _titles(page: Source) -> Iterator[str]:
    for title in {entry.title for entry in page.entries}:
        words = _WORD.findall(fold_in_place(_TITLE_PART.split(title[:200])[0]))
        if _SHORTEST_TITLE <= len(words) <= _LONGEST_NAME:
            yield "".join(words)
