"""Pages that an answer names in words.

A page goes by its site, as in "the Tiger Data article", by its title, or by a word of its address
that sets it apart from the rest, as in "the flexbox guide".
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from didread.checking.answer.layout import BLANK, LINK, masked
from didread.checking.evidence.passages import fold_in_place
from didread.checking.evidence.sources import Source, site
from didread.checking.evidence.terms import is_common, is_ordinary, terms_in
from didread.checking.wording import Wording, as_words

_LONGEST_NAME = 12  # words
_SHORTEST_TITLE = 3
_SHORTEST_START = 3  # letters at one end of a site's name that may stand for all of it
_SURE_START = 5
_OPENING = 150  # characters, in which a page says what it is about
_FEW_PAGES = 6
_MOST_ALIKE = 20  # a word in more addresses than this sets none apart

_WORD = re.compile(r"[a-z\d]+|[^\W_]")
_TITLE_PART = re.compile(r" [|–—·-] ")
_ENDINGS = frozenset({"com", "org", "net", "gov", "edu", "co", "ac", "or", "ne", "go"})
_LEFT_OUT = frozenset({"of", "for", "and", "the", "a"})  # of a name, to make a domain of it
_CAPITALISED = re.compile(r"\b[A-Z][a-z]++(?: [A-Z][a-z]++){1,4}")
_NAME_IN_A_SENTENCE = re.compile(r"(?<=[\w,] )[A-Z]\w+")


class Naming(NamedTuple):
    start: int
    end: int
    pages: list[Source]  # all that go by that name


class Names:
    def __init__(self, pages: Iterable[Source], prompt: str, wording: Wording) -> None:
        self._pages, self._wording = list(pages), wording
        self._asked = set(_NAME_IN_A_SENTENCE.findall(prompt))
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._by_part: dict[str, list[Source]] = defaultdict(list)
        self._by_initials: dict[str, list[Source]] = defaultdict(list)
        self._openings: set[str] = set()
        self._found: dict[str, list[Naming]] = {}
        folders = {name.lower() for name in self._asked if not is_ordinary(name)}
        for page in self._pages:
            sites = _site_names(page.url)
            if 1 < len(label := site(page.url).rpartition(".")[0].rpartition(".")[2]) <= 4:
                self._by_initials[label].append(page)
            # A product may have a folder on its maker's site.
            products = folders.intersection(page.url.lower().split("/")[3:])
            for name in {*sites, *products, *_titles(page)}:
                self._by_name[name].append(page)
                self._openings.update(name[:n] for n in range(1, len(name) + 1))
            for start in {name[:n] for name in sites for n in range(_SHORTEST_START, len(name))}:
                self._by_part[start].append(page)
            for end in {name[n:] for name in sites for n in range(3, len(name) - _SURE_START)}:
                self._by_part[end].append(page)
                self._openings.add(end)

    def in_text(self, prose: str) -> list[Naming]:
        """The most exact name at each place."""
        if prose not in self._found:
            folded = fold_in_place(prose)
            namings = *self._spelled_out(prose), *self._proper(prose, folded)
            found = {naming.end: naming for naming in namings}
            for start, end in self._qualifiers(folded):
                within = [found[at] for at in range(start + 1, end + 1) if at in found]
                sites = [page for naming in within for page in naming.pages]
                if page := self._set_apart_by(folded[start:end], sites):
                    start = min([start, *(found.pop(naming.end).start for naming in within)])
                    found[end] = Naming(start, end, [page])
            self._found[prose] = sorted(found.values(), key=lambda naming: naming.start)
        return self._found[prose]

    def is_in(self, text: Source, page: Source) -> bool:
        """Whether one page names another's site, as a review does a maker's."""
        return any(name in text.shown.folded for name in _site_names(page.url))

    def _spelled_out(self, prose: str) -> Iterator[Naming]:
        """Notre Dame, for nd.edu."""
        for name in _CAPITALISED.finditer(prose) if self._by_initials else ():
            initials = "".join(word[0] for word in name[0].removeprefix("The ").split()).lower()
            if pages := self._by_initials.get(initials):
                yield Naming(*name.span(), pages)

    def _proper(self, prose: str, folded: str) -> Iterator[Naming]:
        found = list(_WORD.finditer(folded))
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
            if name + word[0] not in self._openings:
                if word[0] in _LEFT_OUT:
                    continue
                break
            name, written = name + word[0], prose[start : word.end()]
            is_rare = word is run[0] and not is_ordinary(name)
            if name in self._by_name and (is_rare or not written.islower()):
                longest = Naming(start, word.end(), self._by_name[name])
            elif name in self._by_part and prose[word.start()].isupper():
                is_a_name = written.isupper() or written in self._asked or word is not run[0]
                if is_a_name or (is_rare and len(name) >= _SURE_START):
                    longest = Naming(start, word.end(), self._by_part[name])
        return longest

    def _qualifiers(self, folded: str) -> Iterator[tuple[int, int]]:
        """The words that say which page: "tokio runtime" in "the tokio runtime docs"."""
        for noun, _ in self._wording.find("page_noun", folded):
            reach = max(0, noun - 60)
            before = folded[reach:noun].replace(BLANK, " ")
            for start, end in self._wording.find("qualifier", before):
                yield reach + start, reach + end

    def _set_apart_by(self, qualifier: str, among: list[Source]) -> Source | None:
        holders = map(self._known_by, set(terms_in(qualifier)))
        votes = Counter(
            page
            for pages in holders
            if len(pages) <= _MOST_ALIKE
            for page in pages
            if page in among or not among
        )
        (best, most), (_, fewer) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
        return best if most > fewer else None

    def _known_by(self, term: str) -> list[Source]:
        """Failing its address, a rare word in its text: "the EDB post" says EDB throughout."""
        if term in self._by_word or is_common(term) or len(self._pages) > _FEW_PAGES:
            return self._by_word.get(term, [])
        return [page for page in self._pages if page.was_read and term in page.shown.vocabulary]

    @cached_property
    def _by_word(self) -> dict[str, list[Source]]:
        by_word: dict[str, list[Source]] = defaultdict(list)
        for page in self._pages:
            address = unquote(page.url).partition("://")[2].partition("?")[0]
            openings = (f"{e.title} {e.text[:_OPENING]}" for e in page.entries[:1] if page.was_read)
            for term in set(terms_in(" ".join([address, *openings]))):
                if not term.isdigit():
                    by_word[term].append(page)
        return by_word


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
