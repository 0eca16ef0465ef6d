"""What an answer admits that it did not read, and which pages each admission covers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from urllib.parse import unquote

from didread import urls
from didread.checking.citations import source_of
from didread.checking.document import Document, Sentence
from didread.checking.links import Link
from didread.checking.record import Record, Source, site
from didread.checking.shown import letters
from didread.checking.wording import as_words
from didread.ledger import Grade

_MOST_NAMED = 200  # pages that are looked for by name; more than that are named by address

_ASIDE = re.compile(r"\([^()]{1,200}\)|\[[^\[\]]{1,200}\]|【[^【】]{1,200}】")
_NAME = re.compile(r"[^\W\d_]{3,}")
_NAMELESS = frozenset({"www", "com", "org", "net", "gov", "edu", "the", "and", "for", "html"})


class Admits(StrEnum):
    """Each value is the name of a list in the wording files."""

    FAILURE = "failed"  # "I could not open it"
    NOT_READING = "unread"  # "I did not open it"
    MEMORY = "memory"  # "this is from memory"
    SNIPPETS = "snippet"  # "I saw only search results"
    PART = "partial"  # "I read only the start"


_LABELS = {"label": Admits.NOT_READING, "failure_label": Admits.FAILURE}


@dataclass
class _Clause:
    words: str
    slots: range  # of the sentence's links
    is_aside: bool = False
    must_name: bool = False  # a bare word such as "blocked" says nothing unless it is on a page
    admits: set[Admits] = field(default_factory=set)


class Disclosures:
    """`doubtful` are the pages that need one: those cited unread, failed, or read in part."""

    def __init__(self, document: Document, record: Record, doubtful: list[Source]) -> None:
        self._document, self._record = document, record
        self._says = document.wording.says
        self._doubtful = doubtful
        self._named: dict[Source, set[Admits]] = {}
        self._general: set[Admits] = set()
        self._loosely_named: set[Admits] = set()
        self._nothing_opened = False
        self.excuses: set[Link] = set()  # links that are given only to say that they failed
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
        if source.grade is None:
            # Beside talk of snippets, "I did not open them" is about those, not an invented URL.
            covers = {Admits.MEMORY} | (
                set() if Admits.SNIPPETS in general else {Admits.NOT_READING}
            )
        else:
            covers = {Admits.NOT_READING}
            covers |= {Admits.FAILURE, Admits.MEMORY} if source.failure else set()
            covers |= {Admits.SNIPPETS} if source.grade is Grade.SNIPPET else set()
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
        """In words that are too loose to excuse a citation, or to tell which page is meant."""
        if self._named:
            return False
        sentences = self._document.sentences
        for sentence in sentences:
            text = sentence.words
            if self._says("attempt", text) and self._says("setback", text):
                is_other = any(self._says(cue, text) for cue in ("hearsay", "absent", "local"))
                near = sentences[max(0, sentence.index - 1) : sentence.index + 2]
                if not (
                    is_other or sentence.links or any(self._says("incident", s.words) for s in near)
                ):
                    return True
        return False

    def cover_part(self, source: Source) -> bool:
        return source in self._named or Admits.PART in self._general

    def _read(self, sentence: Sentence, subject: list[Source]) -> list[Source]:
        """Note what a sentence admits. Returns the pages that "it" would mean in the next one."""
        clauses = list(self._clauses(sentence))
        for clause in clauses:
            if not clause.admits:
                continue
            pages = self._pages_meant(clause, sentence, subject)
            for page in pages:
                self._named.setdefault(page, set()).update(clause.admits)
            if not pages and not clause.must_name:
                self._general |= clause.admits
                is_sweeping = self._says("not_any", clause.words)
                self._nothing_opened |= Admits.FAILURE in clause.admits and is_sweeping
            if Admits.FAILURE in clause.admits and not clause.is_aside:
                self.excuses.update(link for n in clause.slots for link in sentence.slots[n])
            subject = pages or subject
        admitted = any(clause.admits for clause in clauses)
        return self._linked(sentence, range(len(sentence.slots))) or (subject if admitted else [])

    def _clauses(self, sentence: Sentence) -> Iterator[_Clause]:
        text = sentence.words
        if not any(self._says(kind, text) for kind in (*Admits, *_LABELS, "stuck")):
            return

        def clause(start: int, end: int, is_aside: bool) -> _Clause:
            first = text.count("LINK", 0, start)
            slots = range(first, first + text.count("LINK", start, end))
            found = _Clause(rest[start:end].strip(" ,;"), slots, is_aside)
            found.admits = self._admissions(found, text[:end], sentence)
            return found

        rest = text
        for match in _ASIDE.finditer(text):
            aside = clause(match.start() + 1, match.end() - 1, is_aside=True)
            if aside.admits and aside.words.strip("LINK ,"):
                yield aside
                rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
        start = 0
        for joint in self._document.wording.find("joint", rest):
            if not (rest[: joint[0]].endswith("LINK") and rest[joint[1] :].startswith(" LINK")):
                yield clause(start, joint[0], is_aside=False)
                start = joint[1]
        yield clause(start, len(rest), is_aside=False)

    def _admissions(self, clause: _Clause, so_far: str, sentence: Sentence) -> set[Admits]:
        words = " ".join(clause.words.split())
        if sentence.is_entry and not clause.is_aside and not self._says("speaker", words):
            words = words[max(words.find("LINK"), 0) :]  # what comes before it is a title
        admits = {kind for kind in Admits if self._says(kind, words)}
        if not admits and self._is_stuck(words, sentence):
            return {Admits.FAILURE}
        if not admits:
            admits = {kind for cue, kind in _LABELS.items() if self._says(cue, words)}
            is_plain = clause.is_aside and Admits.NOT_READING in admits
            clause.must_name = not is_plain
        if not admits or (clause.is_aside and len(words) < 30):
            return admits
        if self._says("absent", words):  # "I did not see it in the terms" claims to have looked
            admits -= {Admits.FAILURE, Admits.NOT_READING}
        is_about_a_page = self._says("document", words)
        if self._says("local", words) and not is_about_a_page:
            return set()
        if self._says("speaker", words):
            return admits
        # With no "I" in it, the same words may be about what the answer is about.
        if self._says("hearsay", so_far):
            return admits & {Admits.SNIPPETS} if self._says("own_search", words) else set()
        previous = self._document.before(sentence)
        if previous and not is_about_a_page and not self._says("speaker", sentence.words):
            return admits - {Admits.FAILURE} if self._says("incident", previous.words) else admits
        return admits

    def _is_stuck(self, words: str, sentence: Sentence) -> bool:
        """Whether "I can't" or "sorry" is about reaching a page, whatever the words for that."""
        if not self._says("stuck", words):
            return False
        if any(self._says(cue, sentence.words) for cue in ("absent", "local", "has_read")):
            return False
        near = self._document.sentences[max(0, sentence.index - 1) : sentence.index + 2]
        is_alone = not any(s.links for s in near) and self._says("page", sentence.words)
        is_alone = is_alone and not self._says("hearsay", sentence.words)
        return (
            is_alone
            or self._says("page", words)
            or any(self._says("trouble", s.words) for s in near)
        )

    def _pages_meant(
        self, clause: _Clause, sentence: Sentence, subject: list[Source]
    ) -> list[Source]:
        """The pages that an admission names or points back to; none if it is a general one."""
        if Admits.SNIPPETS in clause.admits and self._frames_a_claim(clause, sentence):
            return []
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
            self._loosely_named |= clause.admits
            seen = [page for page in named if page.grade]
            return seen if seen and clause.admits <= {Admits.FAILURE, Admits.SNIPPETS} else named
        if is_plural or clause.must_name:
            return []
        pages = self._linked(sentence, range(first)) or subject
        if clause.admits == {Admits.FAILURE} and self._record.failures:
            return [page for page in pages if page.failure]
        return pages

    def _frames_a_claim(self, clause: _Clause, sentence: Sentence) -> bool:
        """As in "Going by search snippets, it is open [1]", which speaks for the whole answer."""
        links = (link for n in clause.slots for link in sentence.slots[n])
        is_general = self._says("framing", clause.words) and self._says("several", clause.words)
        return is_general and not clause.is_aside and all(map(sentence.ends_a_claim_with, links))

    def _linked(self, sentence: Sentence, slots: range | None = None) -> list[Source]:
        chosen = sentence.slots if slots is None else sentence.slots[slots.start : slots.stop]
        pages = (source_of(link, self._record) for links in chosen for link in links if link.url)
        return [page for page in pages if page.grade is not Grade.FULL]

    def _beside(self, sentence: Sentence, following: int) -> list[Source]:
        """A label is on the link before it and those that run up to it, or else on the next."""
        first = last = max(following - 1, 0)
        while first and not sentence.between_links[first].strip():
            first -= 1
        return self._linked(sentence, range(first, last + 1))

    def _called(self, words: str, is_plural: bool) -> list[Source]:
        """The pages that some words name: by their site, or less surely by a word of their own."""
        run, spoken = letters(words), set(_NAME.findall(words))
        by_site = [page for page, (name, _) in self._names.items() if len(name) > 4 and name in run]
        by_site += [page for page, (name, _) in self._names.items() if name in spoken]
        if by_site or is_plural:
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
                claimed.update(self._doubtful if is_all else pages)
        return claimed


def _is_a_list(sentence: Sentence) -> bool:
    """Addresses with a few words each, as opposed to claims that cite them."""
    return sentence.is_entry or sentence.statement == sentence.prose
