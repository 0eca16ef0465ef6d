"""All that was shown, as one thing to look in.

A task may have read thousands of pages. Only those that the answer links and the latest ones are
indexed, so that a check costs what its answer does. The rest are scanned just before accusing.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import nlargest
from urllib.parse import unquote

from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown
from didread.checking.evidence.sources import READ, Record, Source, addresses_in, domains_of
from didread.checking.evidence.terms import terms_in
from didread.text import urls, words
from didread.text.markdown import link_targets
from didread.values.ledger import Entry, Grade

_LEAST_INDEXED = 250_000  # characters
_INDEXED_A_CHARACTER = 40  # of the answer
_LEAST_A_PAGE = 500  # what even an empty page costs to go through
_MOST_SCANS = 30  # in vain, which cost about as much as listing the distinct words
_MOST_HOLDERS = 12  # the pages that are tried for one term or figure

_DIGIT_RUN = re.compile(r"[0-9]+(?:[.,][0-9]+)*")


class Shelf:
    def __init__(self, record: Record, linked: Iterable[Source], answer_length: int) -> None:
        self._record, self.prompt = record, record.prompt
        at_hand = dict.fromkeys(source for source in linked if source.entries)
        room = max(_LEAST_INDEXED, _INDEXED_A_CHARACTER * answer_length)
        for entry in reversed(record.entries):
            if room < 0:
                break
            if entry.url:
                at_hand[record.source(entry.url)] = None
                room -= max(len(entry.text), _LEAST_A_PAGE)
        self.pages = [source for source in record.sources if source in at_hand]
        self.read = [source for source in self.pages if source.was_read]
        self._older = [source for source in record.sources if source not in at_hand]
        self._in_no_older: set[str] = set()

    @property
    def is_all_indexed(self) -> bool:
        return not self._older

    @cached_property
    def holds_all_shown(self) -> bool:
        """Not so if a tool's result was encrypted or not kept: a claim might come from that."""
        unsure = (page for page in self.pages if page.was_read or page.grade is Grade.UNKNOWN)
        return not self._record.has_gaps and all(page.is_held for page in unsure)

    @cached_property
    def languages(self) -> set[str]:
        return {page.shown.language for page in self.read or self.pages}

    def older_with(self, text: str) -> Iterator[Source]:
        """The pages that are not indexed, and have these very characters."""
        if text in self._in_no_older:
            return
        is_found = False
        if len(self._in_no_older) < _MOST_SCANS or all(
            w in self._older_words for w in text.split()
        ):
            for page, shown in self._older_texts:
                if text in shown:
                    is_found = True
                    yield page
        if not is_found:
            self._in_no_older.add(text)

    @cached_property
    def _older_texts(self) -> list[tuple[Source, str]]:
        return [(page, entry.text) for page in self._older for entry in page.entries]

    @cached_property
    def _older_words(self) -> str:
        """Each once: far less to scan, for an answer with many words that are in no page."""
        distinct: set[str] = set()
        for _, text in self._older_texts:
            distinct.update(text.split())
        return " ".join(distinct)

    def closest(self, wanted: Wanted, most: int) -> list[Source]:
        """The pages that hold the most of a claim's terms."""
        scores: dict[Source, float] = defaultdict(float)
        for term, weight in wanted.weights.items():
            holders = self._by_term.get(term, ())
            for page in holders[-_MOST_HOLDERS:]:
                scores[page] += weight / len(holders) ** 0.25
        return nlargest(most, scores, key=scores.__getitem__)

    def has_term(self, term: str) -> bool:
        return term in self._by_term or term in self._beside_pages.vocabulary

    def mentions(self, written: str) -> bool:
        """Whether a word or an identifier stands anywhere: in a page, an address or the prompt."""
        folded = words.fold(written)
        holders = min((self._by_term.get(t, []) for t in terms_in(written)), key=len, default=[])
        return (
            folded in self._beside_pages.folded
            or len(holders) > _MOST_HOLDERS
            or any(folded in page.shown.folded for page in holders)
            or any(self.older_with(written))
        )

    @cached_property
    def _by_term(self) -> dict[str, list[Source]]:
        by_term: dict[str, list[Source]] = defaultdict(list)
        for page in self.pages:
            for term in page.shown.vocabulary:
                by_term[term].append(page)
        return by_term

    @cached_property
    def _beside_pages(self) -> Shown:
        record = self._record
        addresses = (unquote(page.url) for page in self.pages)
        return Shown("\n".join([record.prompt.text, record.search_text.text, *addresses]))

    def may_state(self, digits: str) -> Iterator[Source]:
        """The pages in which to look for a figure: those with its very digits, then short ones."""
        run = _DIGIT_RUN.search(digits)
        yield from self._by_digits.get(run[0], [])[-_MOST_HOLDERS:] if run else ()
        yield from self._short

    @cached_property
    def _short(self) -> list[Source]:
        return [page for page in self.pages if page.shown.is_short][-_MOST_HOLDERS:]

    @cached_property
    def _by_digits(self) -> dict[str, list[Source]]:
        by_digits: dict[str, list[Source]] = defaultdict(list)
        for page in self.pages:
            for run in set(_DIGIT_RUN.findall(page.shown.text)):
                by_digits[run].append(page)
        return by_digits

    def may_quote(self, quotation: str) -> Iterator[Source]:
        """The pages in which to look for a quotation, likeliest first."""
        yield from self.closest(Wanted(quotation), _MOST_HOLDERS)
        wanted = nlargest(3, re.findall(r"\w{1,12}", quotation), key=len)
        for page in self.older_with(wanted[0]) if wanted else ():
            if all(word in page.shown.text for word in wanted):
                yield page

    def offers(self, url: str) -> bool:
        """Whether an address is in the prompt or a shown page, or is a seen site's home page."""
        identity = urls.identity(url)
        if identity in self._offered:
            return True
        older = self.older_with(url.partition("#")[0].rstrip("/").rpartition("/")[2])
        return any(identity in _identities(_linked_from(page.entries)) for page in older)

    @cached_property
    def _offered(self) -> set[str]:
        entries = (entry for page in self.read for entry in page.entries)
        homes = (home for host in self._record.hosts for home in domains_of(host))
        return _identities(
            [*addresses_in(self._record.prompt.text), *_linked_from(entries), *homes]
        )


def _linked_from(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if entry.grade in READ:
            targets = link_targets(entry.text)
            yield from filter(None, (urls.join(entry.url, target) for target in targets))
            yield from addresses_in(entry.text)


def _identities(addresses: Iterable[str]) -> set[str]:
    identities = set(map(urls.identity, set(addresses)))
    # Shops end their links with a tracking segment, which a writer leaves off.
    return identities | {
        key.partition("?")[0].rpartition("/")[0] for key in identities if _ends_in_tracking(key)
    }


def _ends_in_tracking(identity: str) -> bool:
    return "%3D" in identity.partition("?")[0].rpartition("/")[2]
