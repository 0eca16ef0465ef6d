"""A page's Markdown, sorted into its own words and the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from didread.content.walls import signals
from didread.content.walls.signals import Found

AMPLE = 6000  # no notice has this much to say

_LINK = re.compile(r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
_FENCE = re.compile(r"[ >]*(?:```|~~~)")
_HEADING = re.compile(r"(#{1,6}) ")
_LAYOUT = re.compile(r"[*_|#\\]|-{2,}|={2,}|^\s*(?:[-+]|\d+\.) ")
_QUOTED = re.compile(r"`[^`]*+`|[\"“„«「][^\"“”„«»「」]{8,80}+[\"”“»」]")
_HOST = re.compile(r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,12}\b")
_SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])")
_LABEL = 30  # a shorter line is a menu item or a caption, unless it is a notice
_MOST_LINES = 3000


@dataclass(frozen=True)
class Sentence:
    found: Found
    size: int
    position: int  # how much of the page's own text comes before it


@dataclass
class Prose:
    size: int = 0  # the page's own words: no links, labels, cookie banners or legal lines
    labels: int = 0
    linked: int = 0
    code: int = 0
    consent: int = 0
    headings: list[tuple[int, str]] = field(default_factory=list)  # with their levels
    sentences: list[Sentence] = field(default_factory=list)
    banners: list[Found] = field(default_factory=list)  # on cookies, scripts and old browsers

    def has(self, section: str) -> int:
        return sum(section in sentence.found.sections for sentence in self.sentences)


def is_ample(markdown: str) -> bool:
    """A quick test that lets most real pages by."""
    size = 0
    for line in markdown[: 20 * AMPLE].split("\n"):
        if len(line) > 2 * _LABEL:
            size += len(_LINK.sub("", line) if "](" in line else line)
            if size > AMPLE:
                return True
    return False


def read(markdown: str) -> Prose:
    prose = Prose()
    for line, is_code in _lines(markdown):
        if is_code:
            prose.code += len(line)
        else:
            _add(prose, line[:AMPLE])
        if prose.size > AMPLE:
            break
    return prose


def find(text: str) -> Found:
    """The signals in a text. Quoted words are only mentioned, and a host name means the site."""
    return signals.of_walls().find(_HOST.sub("site", _QUOTED.sub(" quoted ", text)))


def without_targets(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    fenced = False
    for line in markdown.split("\n", _MOST_LINES):
        if _FENCE.match(line):
            fenced = not fenced
        elif line.strip():
            yield line, fenced


def _add(prose: Prose, line: str) -> None:
    own = _words_of(_LINK.sub("", line))
    prose.linked += sum(signals.length(text) for text in _LINK.findall(line))
    if not any(map(str.isalnum, own)):
        return
    if heading := _HEADING.match(line):
        prose.headings.append((len(heading[1]), own))
    size = signals.length(own)
    # A link inside a sentence is a part of it.
    text = _words_of(without_targets(line)) if size > _LABEL else own
    parts = [(find(part), part) for part in _SENTENCE_END.split(text) if part]
    sections = {section for found, _ in parts for section in found.sections}
    if sections & {"consent", "CONSENT_WALL says"} and "BOT_WALL says" not in sections:
        prose.consent += size
        prose.banners += [found for found, _ in parts]
        return
    for found, part in parts:
        share = size * len(part) // len(text)
        if "boilerplate" in found.sections or "©" in part:
            continue
        if _asks_for_scripts(found):
            prose.banners.append(found)
            continue
        if not heading:
            prose.sentences.append(Sentence(found, share, prose.size))
        if size > _LABEL:
            prose.size += share
        else:
            prose.labels += share


def _asks_for_scripts(found: Found) -> bool:
    is_placeholder = "NEEDS_JS titles" in found.sections and found.other_words < 2
    asks = is_placeholder or "NEEDS_JS says" in found.sections
    return asks and "BOT_WALL says" not in found.sections


def _words_of(line: str) -> str:
    return " ".join(_LAYOUT.sub(" ", line).split())
