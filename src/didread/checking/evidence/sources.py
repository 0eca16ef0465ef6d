"""A ledger, gathered by page: the best that the model saw of each, and what went wrong."""

from __future__ import annotations

import re
from functools import cached_property
from urllib.parse import unquote

from didread.checking.evidence.numbers import Numbers
from didread.checking.evidence.passages import Shown, prepared
from didread.text import urls, words
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade, Ledger

READ = (Grade.FULL, Grade.PARTIAL, Grade.DIGEST, Grade.OPAQUE)
STOPS = (Code.BUDGET, Code.PAYMENT_REFUSED)

# A read whose result was not kept may have worked, so it outranks a snippet.
_BEST_FIRST = (*READ, Grade.UNKNOWN, Grade.SNIPPET, Grade.FAILED)
_NEVER_WHOLE = (
    Code.CUT,
    Code.DEADLINE,
    Code.TOO_LARGE,
    Code.PAYWALL,
    Code.MORE_PAGES,
    Code.UNREAD_PARTS,
)
# A search engine's hit may carry any other parameter just to track the click.
_SELECTING = re.compile(
    r"\w*id|[a-z]|page\w*|query|search|title|name|lang\w*|version|view|tab|file|path|item|year|date"
)


class Source:
    """One page under all its spellings. With no entries, it is a page that was never seen."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.entries: list[Entry] = []

    @cached_property
    def current(self) -> list[Entry]:
        """Without the views of a text that the page no longer has."""
        latest = next((entry.version for entry in reversed(self.entries) if entry.version), "")
        return [entry for entry in self.entries if entry.version in ("", latest)]

    @cached_property
    def grade(self) -> Grade | None:
        grades = {entry.grade for entry in self.current if not _shows_nothing(entry)}
        if not grades.intersection(READ) and any(map(_is_a_read, self.entries)):
            return Grade.PARTIAL  # of an earlier text
        best = next((grade for grade in _BEST_FIRST if grade in grades), None)
        return Grade.FULL if best is Grade.PARTIAL and self._windows_add_up() else best

    @property
    def is_all_seen(self) -> bool:
        """Whether nothing that a visitor would read was kept from the model."""
        whole = [entry for entry in self.current if entry.grade is Grade.FULL] or self.current
        return self.grade is not Grade.PARTIAL and any(not entry.left_out for entry in whole)

    @property
    def is_cut(self) -> bool:
        """Whether the ledger holds a part of it that the model was not shown."""
        return self.grade is Grade.PARTIAL and bool(self.unseen.text.strip())

    @property
    def sought(self) -> list[str]:
        """The words that all of it was searched for in vain."""
        return [e.sought for e in self.current if e.sought and e.code not in _NEVER_WHOLE]

    def _windows_add_up(self) -> bool:
        if len(self.entries) < 2 or any(entry.version for entry in self.entries):
            return False  # whoever writes versions has graded the last window already
        if any(entry.code in _NEVER_WHOLE for entry in self.entries):
            return False
        rests = [entry.unseen for entry in self.entries if entry.unseen.strip()]
        return any(self.shown.has_words([rest]) for rest in rests)

    @property
    def was_read(self) -> bool:
        return self.grade in READ

    @property
    def is_unread(self) -> bool:
        """Certainly so, which is more than `not was_read`."""
        return self.grade in (None, Grade.SNIPPET, Grade.FAILED)

    @property
    def was_a_hit(self) -> bool:
        return any(entry.grade is Grade.SNIPPET for entry in self.entries)

    @cached_property
    def failure(self) -> Entry | None:
        """The failure that still stands: a read clears one, but not a stop that came after."""
        for entry in reversed(self.entries):
            if entry.grade is Grade.FAILED and (self.is_unread or entry.code in STOPS):
                return entry
            if _is_a_read(entry):
                break
        return None

    @property
    def archived(self) -> str:
        """The day of the archive's copy, if the latest read was of one."""
        days = [entry.archived for entry in self.entries if entry.grade in READ]
        day = re.match(r"[\d-]{4,10}", days[-1]) if days else None
        return day[0] if day else ""

    @cached_property
    def shown(self) -> Shown:
        entries = [entry for entry in self.entries if entry.grade is not Grade.FAILED]
        # Snippets go last, so that they neither part two windows nor win a tie as evidence.
        entries.sort(key=lambda entry: entry.grade is Grade.SNIPPET)
        titles = dict.fromkeys(entry.title for entry in entries)
        texts = dict.fromkeys(entry.text for entry in entries)
        return prepared("\n".join(filter(None, [*texts, *titles])))

    @cached_property
    def address(self) -> Numbers:
        """A date or a version may stand only there."""
        return Numbers(f"{self.url} {self.url.replace('-', ' ')}")

    @cached_property
    def unseen(self) -> Shown:
        return Shown("\n".join(dict.fromkeys(entry.unseen for entry in self.current)))

    @cached_property
    def is_held(self) -> bool:
        """Whether the ledger has all the text that the model was shown of it."""
        entries = [entry for entry in self.entries if entry.grade is not Grade.FAILED]
        return any(entry.text.strip() not in ("", entry.title) for entry in entries) and not any(
            entry.grade in (Grade.OPAQUE, Grade.UNKNOWN)
            or (_is_a_read(entry) and not entry.text and not entry.code)
            for entry in entries
        )

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether that text is the page's own words."""
        return self.is_held and all(entry.grade is not Grade.DIGEST for entry in self.entries)


def _shows_nothing(entry: Entry) -> bool:
    """As a search of a page that found no match does."""
    return entry.grade is Grade.PARTIAL and (not entry.text or entry.text.isspace())


def _is_a_read(entry: Entry) -> bool:
    return entry.grade in READ and not _shows_nothing(entry)


class Record:
    """What the model had been shown when it wrote the answer of one turn."""

    def __init__(self, ledger: Ledger, prompt: str, turn: int | None) -> None:
        if turn is None:
            turn = max((entry.turn for entry in ledger if entry.turn is not None), default=0)
        self.entries = [entry for entry in ledger if entry.turn is None or entry.turn <= turn]
        self.this_turn = [entry for entry in self.entries if entry.turn in (None, turn)]
        self.prompt = Shown(prompt)
        self._by_identity: dict[str, Source] = {}
        self._never_seen: dict[str, Source] = {}
        self._gather()
        self.sources = list(dict.fromkeys(self._by_identity.values()))
        searches = [entry for entry in self.entries if not entry.url]
        self.has_gaps = any(entry.grade is Grade.UNKNOWN for entry in searches)
        self.search_text = Shown("\n".join(e.text for e in searches if e.grade != Grade.FAILED))
        self.failures = self._failures()

    def _gather(self) -> None:
        pages = [(urls.identity(entry.url), entry) for entry in self.entries if entry.url]
        known = self._by_identity
        # Reads claim their aliases first, so that a failure under an alias joins the read.
        for key, entry in sorted(pages, key=lambda p: (p[1].grade not in READ, not p[1].aliases)):
            source = known[key] = known.get(key) or Source(entry.url)
            for alias in entry.aliases:
                known.setdefault(urls.identity(alias), source)
        for key, entry in pages:
            known[key].entries.append(entry)
            if "?" in key and entry.grade is Grade.SNIPPET:
                known.setdefault(_without_tracking(key), known[key])

    def _failures(self) -> list[Source]:
        """The pages and searches that failed in this turn. A search is a source with no URL."""
        searches: dict[str, Source] = {}
        for entry in self.this_turn:
            if not entry.url and entry.grade is Grade.FAILED:
                searches.setdefault(entry.query, Source("")).entries.append(entry)
            elif entry.grade is not Grade.FAILED and (entry.query or not entry.url):
                searches.pop(entry.query, None)
        failed = [entry for entry in self.this_turn if entry.grade is Grade.FAILED]
        pages, now = (
            dict.fromkeys(self.source(e.url) for e in failed if e.url),
            set(map(id, failed)),
        )
        return [s for s in (*pages, *searches.values()) if id(s.failure) in now]

    def read_addresses(self) -> tuple[str, ...]:
        read = (entry for entry in self.entries if entry.url and _is_a_read(entry))
        return tuple(dict.fromkeys(url for entry in read for url in (entry.url, *entry.aliases)))

    def knows(self, url: str) -> bool:
        return urls.identity(url) in self._by_identity

    def source(self, url: str) -> Source:
        key = urls.identity(url)
        return self._by_identity.get(key) or self._never_seen.setdefault(key, Source(url))

    def best_with(self, pattern: str) -> Source | None:
        """The best-seen page whose address matches."""
        search = re.compile(pattern).search
        matches = [source for key, source in self._addresses if source.grade and search(key)]
        return min(matches, key=lambda s: _BEST_FIRST.index(s.grade), default=None)

    @cached_property
    def _addresses(self) -> list[tuple[str, Source]]:
        return [(unquote(key).lower(), source) for key, source in self._by_identity.items()]

    @cached_property
    def hosts(self) -> set[str]:
        return {site(url) for entry in self.entries for url in (entry.url, *entry.aliases) if url}

    @cached_property
    def read_sites(self) -> set[str]:
        """With the domains that they are under."""
        return {domain for page in self.read for domain in domains_of(site(page.url))}

    @cached_property
    def read(self) -> list[Source]:
        return [source for source in self.sources if source.was_read]

    @cached_property
    def asked(self) -> set[Source]:
        """The pages whose address the user gave."""
        return {self.source(url) for url in addresses_in(self.prompt.text)}


def _without_tracking(identity: str) -> str:
    page, _, query = identity.partition("?")
    if not re.search(r"[-_\d]", page.partition("/")[2]):
        return identity  # a path as bare as /watch needs its query
    kept = [
        pair for pair in query.split("&") if _SELECTING.fullmatch(pair.partition("=")[0].lower())
    ]
    return f"{page}?{'&'.join(kept)}" if kept else page


def site(url: str) -> str:
    return urls.host(url if "://" in url else f"https://{url}").removeprefix("www.")


def domains_of(host: str) -> list[str]:
    labels = host.split(".")[-8:]
    return [".".join(labels[i:]) for i in range(len(labels) - 1)]


def printed(url: str) -> str:
    """A URL for a message: one word of bounded length, with no secret."""
    return words.one_line("%20".join(urls.redact(url).split()), 200)


def addresses_in(text: str) -> list[str]:
    """Each under every reading of where it ends, since a sentence may run on from it."""
    found: list[str] = []
    for address in urls.found_in(text):
        trimmed = urls.without_sentence_punctuation(address.rstrip("*'’”»" + ".,;:!?"))
        found += {address, trimmed, re.split(rf"[{words.CJK}？！：]", address)[0]}
    return found
