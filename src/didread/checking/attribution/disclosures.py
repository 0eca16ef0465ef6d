"""Which pages an answer's admissions cover.

One that names a page, or points back to it, covers that page. Any other is general, and covers
its own kind unless the answer also claims to have read the page.
"""

from __future__ import annotations

import re
from functools import cached_property
from urllib.parse import unquote

from didread.checking.answer.document import Document, Sentence
from didread.checking.answer.links import Form, Link
from didread.checking.attribution.admissions import Admission, Admits, admissions
from didread.checking.attribution.citations import source_of
from didread.checking.attribution.naming import Names, as_a_link
from didread.checking.attribution.voice import (
    hints_at_failure,
    says_could_not,
    tells_only_of_a_rebuff,
)
from didread.checking.evidence.passages import letters
from didread.checking.evidence.sources import Record, Source, domains_of, site
from didread.checking.wording import as_words
from didread.text import urls
from didread.values.ledger import Grade

_MOST_NAMED = 200  # pages that are looked for by name; more than that are named by address
_NO_MISHAP = ("hearsay", "went_well")

_NAME = re.compile(r"[^\W\d_]{3,}")
_NAMELESS = frozenset({"www", "com", "org", "net", "gov", "edu", "the", "and", "for", "html"})


class Disclosures:
    """`doubtful` are the pages that need one: those cited unread, failed, or read in part."""

    def __init__(
        self, document: Document, record: Record, doubtful: list[Source], names: Names
    ) -> None:
        self._document, self._record, self._page_names = document, record, names
        self._says = document.wording.says
        self._doubtful = doubtful
        self._named: dict[Source, set[Admits]] = {}
        self._general: set[Admits] = set()
        self._loosely_named: set[Admits] = set()  # of pages that we may have failed to tell
        self._nothing_opened = False
        self.excuses: set[Link] = set()  # links that are given only to say that they failed
        self.failures: dict[Sentence, list[Source]] = {}  # where one is admitted, and of what
        subject: list[Source] = []
        for sentence in document.sentences if doubtful else ():
            previous = document.before(sentence)
            same_block = previous is not None and previous.block is sentence.block
            subject = self._read(sentence, subject if same_block else [])

    def cover_citing(self, source: Source) -> bool:
        if self._named.get(source, set()) - {Admits.PART}:
            return True
        general = self._general
        is_unexplained = Admits.FAILURE in general and source.grade and not self._record.failures
        if self._nothing_opened or is_unexplained:
            general = general | {Admits.NOT_READING}
        covers = {Admits.NOT_READING}
        if source.grade is None:
            # Beside talk of snippets, "I did not open them" is about those, not an invented URL.
            covers = {Admits.MEMORY} if Admits.SNIPPETS in general else covers | {Admits.MEMORY}
        if source.failure:
            covers |= {Admits.FAILURE, Admits.MEMORY}
        if source.grade is Grade.SNIPPET:
            covers |= {Admits.SNIPPETS}
        return bool(covers & general) and source not in self._claimed_as_read

    def cover_failure(self, source: Source) -> bool:
        if source.was_read:  # the budget ran out on the way through it
            return source in self._named or bool(self._general & {Admits.FAILURE, Admits.PART})
        was_asked = source in self._record.asked
        return (
            self.cover_citing(source)
            or self._hints_at_failure
            or (Admits.FAILURE in self._loosely_named and not was_asked)
        )

    @cached_property
    def _hints_at_failure(self) -> bool:
        document = self._document
        return not self._named and any(hints_at_failure(document, s) for s in document.sentences)

    def cover_part(self, source: Source) -> bool:
        return source in self._named or Admits.PART in self._general

    def _read(self, sentence: Sentence, subject: list[Source]) -> list[Source]:
        """Note what a sentence admits. Returns the pages that "it" would mean in the next one."""
        clauses = list(admissions(self._document, sentence))
        admitted = {kind for page in subject for kind in self._named.get(page, ())}
        if admitted and sentence.links and self._says("likewise", sentence.words):
            clauses.append(Admission(admitted, sentence.words, range(len(sentence.slots))))
        if not clauses and self._admits_in_other_words(sentence):
            clauses.append(Admission({Admits.FAILURE}, sentence.words, range(len(sentence.slots))))
        for clause in clauses:
            pages = self._pages_meant(clause, sentence, subject)
            for page in pages:
                self._named.setdefault(page, set()).update(clause.admits)
            if not pages and not clause.must_name:
                self._general |= clause.admits
                is_sweeping = self._says("not_any", clause.words)
                self._nothing_opened |= Admits.FAILURE in clause.admits and is_sweeping
            if clause.admits & {Admits.FAILURE, Admits.NOT_READING} and (
                pages or not clause.must_name
            ):
                self.failures.setdefault(sentence, []).extend(pages)
            if Admits.FAILURE in clause.admits and not clause.is_aside:
                self.excuses.update(link for n in clause.slots for link in sentence.slots[n])
            subject = pages or subject
        if sentence not in self.failures and (named := self._named_as_failing(sentence)):
            for page in named:
                self._named.setdefault(page, set()).add(Admits.FAILURE)
            self.failures[sentence] = named
            return named
        return self._linked(sentence) or (subject if clauses else [])

    def _named_as_failing(self, sentence: Sentence) -> list[Source]:
        """As in "Brindle wouldn't load": it might be a story, but that very site did fail."""
        failures, words = self._record.failures, sentence.words
        if (
            not failures
            or sentence.is_entry
            or any(self._says(c, words) for c in ("story", "local"))
        ):
            return []
        namings = self._page_names.in_text(sentence.prose)
        if self._says("mishap", words) and not any(self._says(c, words) for c in _NO_MISHAP):
            code = failures[0].failure.code if failures[0].failure and not failures[1:] else ""
            is_own = self._says("speaker", words) or says_could_not(words)
            if is_own and code.startswith("HTTP_") and code.removeprefix("HTTP_") in words:
                return failures
            return [page for naming in namings for page in naming.pages if page.failure]
        return [
            page
            for naming in namings
            for page in naming.pages
            if page.failure
            for part in self._document.wording.split("joint", as_a_link(sentence.prose, naming))
            if "LINK" in part and not self._says("hearsay", part)
            if self._says("failed", part) or says_could_not(part)
        ]

    def _admits_in_other_words(self, sentence: Sentence) -> bool:
        """No list of phrases is whole, but the record knows that these very pages failed."""
        return (
            bool(sentence.slots)
            and not sentence.is_entry
            and all(
                link.url
                and not sentence.ends_a_claim_with(link)
                and source_of(link, self._record).failure
                for link in sentence.links
            )
            and tells_only_of_a_rebuff(self._document, sentence)
        )

    def _pages_meant(
        self, clause: Admission, sentence: Sentence, subject: list[Source]
    ) -> list[Source]:
        """The pages that an admission names or points back to; none if it is a general one."""
        if Admits.SNIPPETS in clause.admits and self._frames_a_claim(clause, sentence):
            return []
        if Admits.FAILURE in clause.admits and (failed := self._failed_on_site(clause, sentence)):
            return failed + [
                p for p in self._linked(sentence, clause.slots) if p.failure or not p.grade
            ]
        if linked := self._linked(sentence, clause.slots):
            return linked
        first = clause.slots.start
        if clause.is_aside and sentence.slots:
            if beside := self._beside(sentence, first):
                return beside
            if not self._says("several", clause.words):
                return [self._record.source("")]  # about a page that was read: it covers no other
        introduced = self._document.introduced_by(sentence)
        if listed := [page for s in introduced if _is_a_list(s) for page in self._linked(s)]:
            return listed
        is_plural = self._says("several", clause.words)
        if named := self._called(sentence.words if clause.is_aside else clause.words, is_plural):
            if self._says("both", clause.words) or not self._called(clause.words, True):
                self._loosely_named |= clause.admits
            # "Their page would not load" is about the one that was tried, not all on that site.
            seen = [page for page in named if page.grade or is_plural]
            failed = [page for page in named if page.failure]
            if failed and clause.admits == {Admits.FAILURE} and not is_plural:
                return failed
            return seen if seen and clause.admits <= {Admits.FAILURE, Admits.SNIPPETS} else named
        if is_plural or (clause.must_name and not _follows_its_page(clause, sentence)):
            return []
        pages = self._linked(sentence, range(first)) or subject
        if clause.admits == {Admits.FAILURE} and self._record.failures:
            return [page for page in pages if page.failure]
        return [page for page in pages if page.is_unread or not clause.is_aside]

    def _failed_on_site(self, clause: Admission, sentence: Sentence) -> list[Source]:
        """In "I could not open the Auditly.dev report", the name is of the page that failed."""
        links = (link for n in clause.slots for link in sentence.slots[n])
        sites = {
            link.url.lower().removeprefix("www.") for link in links if link.form is Form.SCHEMELESS
        }
        return [page for name in sorted(sites) for page in self._failures_by_site.get(name, ())]

    @cached_property
    def _failures_by_site(self) -> dict[str, list[Source]]:
        by_site: dict[str, list[Source]] = {}
        for page in self._record.failures:
            for domain in domains_of(site(page.url)):
                by_site.setdefault(domain, []).append(page)
        return by_site

    def _frames_a_claim(self, clause: Admission, sentence: Sentence) -> bool:
        """As in "Going by search snippets, it is open [1]", which speaks for the whole answer."""
        links = (link for n in clause.slots for link in sentence.slots[n])
        is_general = self._says("framing", clause.words) and self._says("several", clause.words)
        return is_general and not clause.is_aside and all(map(sentence.ends_a_claim_with, links))

    def _linked(self, sentence: Sentence, slots: range | None = None) -> list[Source]:
        chosen = sentence.slots if slots is None else sentence.slots[slots.start : slots.stop]
        pages = (source_of(link, self._record) for links in chosen for link in links if link.url)
        return [page for page in pages if page.grade is not Grade.FULL or not page.is_all_seen]

    def _beside(self, sentence: Sentence, following: int) -> list[Source]:
        """A label is on the link before it and those that run up to it, or else on the next."""
        first = last = max(following - 1, 0)
        while first and not sentence.between_links[first].strip():
            first -= 1
        return self._linked(sentence, range(first, last + 1))

    def _called(self, words: str, by_site_only: bool) -> list[Source]:
        """The pages that some words name: by their site, or less surely by a word of their own."""
        run, spoken = letters(words), set(_NAME.findall(words))
        by_site = [page for page, (name, _) in self._names.items() if len(name) > 4 and name in run]
        by_site += [page for page, (name, _) in self._names.items() if name in spoken]
        if by_site or by_site_only:
            return by_site
        return [
            page
            for page, (name, own) in self._names.items()
            if own & spoken or any(len(word) > 4 and name.startswith(word) for word in spoken)
        ]

    @cached_property
    def _names(self) -> dict[Source, tuple[str, set[str]]]:
        names = {}
        for page in self._doubtful[:_MOST_NAMED]:
            labels = [label for label in site(page.url).split(".")[:-1] if label not in _NAMELESS]
            name = letters(next((label for label in labels[::-1] if len(label) > 2), ""))
            path = unquote(urls.identity(page.url).partition("/")[2])
            own = set(_NAME.findall(as_words(f"{path} {' '.join(labels)}"))) - _NAMELESS
            if name:
                names[page] = name, {w for w in own if not self._says("document", w)}
        return names

    @cached_property
    def _claimed_as_read(self) -> set[Source]:
        claimed: set[Source] = set()
        for sentence in self._document.sentences:
            for part in self._document.wording.split("joint", sentence.words):
                if not self._says("has_read", part) or self._says("not_a_page", part):
                    continue
                pages = self._linked(sentence) if "LINK" in part else self._called(part, True)
                is_all = "LINK" not in part and not pages and not self._record.read
                if is_all:
                    return set(self._doubtful)
                claimed.update(pages)
        return claimed


def _follows_its_page(clause: Admission, sentence: Sentence) -> bool:
    """As in "More should be at LINK, though not checked"."""
    links = [link for links in sentence.slots[: clause.slots.start] for link in links]
    return bool(links) and not sentence.ends_a_claim_with(links[-1])


def _is_a_list(sentence: Sentence) -> bool:
    """Addresses with a few words each, as opposed to claims that cite them."""
    return sentence.is_entry or sentence.statement == sentence.prose
