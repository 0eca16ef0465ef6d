"""The clauses in which a writer admits to not having read something.

The same words may be about the answer's subject: "customers could not access the site" admits
nothing. So wording in the first person counts as it stands, and impersonal wording only where
it is not reported from a source and is not part of a story about other people.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from didread.checking.answer.document import Document, Sentence
from didread.checking.attribution.voice import is_in_a_story

_LONGEST_TAG = 30  # an aside this short is a label, and not a report of anything

_ASIDE = re.compile(r"\([^()]{1,200}\)|\[[^\[\]]{1,200}\]|【[^【】]{1,200}】")


class Admits(StrEnum):
    """Each value is the name of a cue in the wording files."""

    FAILURE = "failed"  # "I could not open it"
    NOT_READING = "unread"  # "I did not open it"
    MEMORY = "memory"  # "this is from memory"
    SNIPPETS = "snippet"  # "I saw only search results"
    PART = "partial"  # "I read only the start"


_LABELS = {"label": Admits.NOT_READING, "failure_label": Admits.FAILURE}


@dataclass
class Admission:
    admits: set[Admits]
    words: str
    slots: range  # those of the sentence's links that stand in it
    is_aside: bool = False
    must_name: bool = False  # a bare word such as "blocked" says nothing unless it is on a page


def admissions(document: Document, sentence: Sentence) -> Iterator[Admission]:
    """First those in brackets, then those of each clause of what is left."""
    rest = sentence.words
    for aside in _ASIDE.finditer(sentence.words):
        start, end = aside.span()
        if found := _admission(document, sentence, rest, start + 1, end - 1, is_aside=True):
            yield found
            rest = rest[:start] + " " * (end - start) + rest[end:]
    start = 0
    for end, following in (*document.wording.find("joint", rest), (len(rest), len(rest))):
        joins_links = rest.endswith("LINK", 0, end) and rest.startswith(" LINK", following)
        if not joins_links:
            if found := _admission(document, sentence, rest, start, end, is_aside=False):
                yield found
            start = following


def _admission(
    document: Document, sentence: Sentence, text: str, start: int, end: int, is_aside: bool
) -> Admission | None:
    says = document.wording.says
    words = " ".join(text[start:end].strip(" ,;").split())
    if sentence.is_entry and not is_aside and not says("speaker", words):
        words = words[max(words.find("LINK"), 0) :]  # what comes before it is a title
    admits, must_name = {kind for kind in Admits if says(kind, words)}, False
    if not admits:
        admits = {kind for cue, kind in _LABELS.items() if says(cue, words)}
        must_name = not (is_aside and Admits.NOT_READING in admits)
    if admits and not (is_aside and len(words) < _LONGEST_TAG):
        admits &= _about_reading(document, sentence, words, so_far=sentence.words[:end])
    first = sentence.words.count("LINK", 0, start)
    slots = range(first, first + sentence.words.count("LINK", start, end))
    return Admission(admits, words, slots, is_aside, must_name) if admits else None


def _about_reading(document: Document, sentence: Sentence, words: str, so_far: str) -> set[Admits]:
    """The kinds of admission that these words could be, as opposed to talk of the subject."""
    says = document.wording.says
    possible = set(Admits)
    if says("absent", words):  # "I did not see it in the terms" claims to have looked
        possible -= {Admits.FAILURE, Admits.NOT_READING}
    if says("not_just", words):
        possible.discard(Admits.SNIPPETS)
    if says("local", words) and not says("document", words):
        return set()
    if says("speaker", words):
        return possible
    if says("hearsay", so_far):
        return {Admits.SNIPPETS} if says("own_search", words) else set()
    if is_in_a_story(document, sentence):
        possible -= {Admits.FAILURE, Admits.NOT_READING}
    return possible
