"""A page's Markdown, cut into the sentences that are its own and not links or code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from didread.text.words import one_line
from didread.values.results import Page

LABEL = 30  # a shorter line is a menu item or a caption
WORD = re.compile(r"[^\W_]+")
# Thai, kana, Han and Hangul: a character says about as much as a short word.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\ud7af]")

_LINK = re.compile(r"\[((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+)\]\((?:[^()\n]++|\([^()\n]*+\))*+\)")
_FENCE = re.compile(r"[ >]*+(?:```|~~~)")
_HEADING = re.compile(r"(?:[-*] )?(#{1,6}) ")
_UNFILLED = re.compile(r"\{\{[^{}]*+\}\}")
_BULLET = re.compile(r"\s*+(?:[-+]|\d++\.) ")
# Each choice starts with one fixed character, which lets the search skip ahead.
_NOT_WORDS = re.compile(r"</?[a-z][^<>]*+>|&#?\w++;|\{\{[^{}]*+\}\}|\*|_|\||#|\\|--++|==++")
_QUOTED = re.compile(
    "|".join(["`[^`]*+`", *(f'{mark}[^"“”„«»「」]{{8,80}}+["”“»」]' for mark in '"“„«「')])
)
_SENTENCE_END = re.compile(r"(?<=[.!?؟।]) |(?<=[。！？])")
# A colon parts a site's name from the rest, but "Access Denied: A Study" is all one title.
_TITLE_PARTS = re.compile(r" [-–—/:]+ |[|·•»›｜_]|::|(?<=\.\w\w\w): |: (?=\S+(?: \S+){0,2}$)")
_ONE_MESSAGE = 100
_OPENING = 400
_MOST_CHARACTERS = 60_000
_MOST_LINES = 1000
_LONGEST_LINE = 4000


class Sentence(NamedTuple):
    text: str
    size: int
    level: int  # of a heading, or 0
    is_label: bool


@dataclass
class Prose:
    """Sizes are in characters, as `length` counts them."""

    sentences: list[Sentence] = field(default_factory=list)
    size: int = 0  # of lines that are more than labels
    labels: int = 0
    linked: int = 0
    links: int = 0
    code: int = 0
    unfilled: int = 0  # placeholders that a script was to fill

    @cached_property
    def headings(self) -> list[Sentence]:
        return [each for each in self.sentences if each.level]

    @cached_property
    def opening(self) -> str:
        return " ".join(each.text for each in self.sentences[:60])[:_OPENING]


@dataclass(frozen=True)
class Texts:
    """All that a page says: its title as written, its main text and all its visible text."""

    title: str
    main: Prose
    whole: Prose

    @classmethod
    def of(cls, page: Page, title: str = "") -> Texts:
        main = read(page.text)
        whole = read(page.whole_text) if page.whole_text else main
        return cls(one_line(title or page.title, 300), main, whole)

    @cached_property
    def title_parts(self) -> list[str]:
        return parts_of(self.title)

    @property
    def are_bare_values(self) -> bool:
        """Whether it is a number, or a column of single words: "404" and "failed" may be data."""
        said = [each.text for each in self.whole.sentences]
        is_column = all(text.isascii() and " " not in text for text in said)
        return not self.title and is_column and (len(said) > 1 or "".join(said).isdigit())

    @cached_property
    def heading(self) -> Sentence | None:
        """The one that the title agrees with, or else the first of the highest rank."""
        headings = self.main.headings or self.whole.headings
        return self.topic or min(headings, key=lambda each: each.level, default=None)

    @cached_property
    def topic(self) -> Sentence | None:
        """A top heading that the title agrees with. Either may be the shorter."""
        title, first_part = _letters(self.title), _letters("".join(self.title_parts[:1]))

        def agrees(heading: Sentence) -> bool:
            words = _letters(heading.text)
            return words in title or (first_part.count(" ") >= 2 and first_part in words)

        tops = [each for each in self.whole.headings if each.level == 1][:5]
        return next(filter(agrees, tops), None)


def read(markdown: str) -> Prose:
    prose = Prose()
    for line, is_code in _lines(markdown):
        if is_code:
            prose.code += len(line)
            continue
        prose.unfilled += "{{" in line and bool(_UNFILLED.search(unquoted(line)))
        own, pieces = line, _LINK.split(line) if "](" in line else [line]
        if len(pieces) > 1:
            prose.links += len(pieces) // 2
            prose.linked += length("".join(pieces[1::2]))
            own = "".join(pieces[::2])
        if not WORD.search(own) or not (own := _words_of(own)):
            continue
        is_label = (size := length(own)) <= LABEL
        prose.labels += size * is_label
        prose.size += size * (not is_label)
        # A link inside a sentence is a part of it.
        text = own if is_label or len(pieces) == 1 else _words_of("".join(pieces))
        if heading := _HEADING.match(line):
            prose.sentences.append(Sentence(text, size, len(heading[1]), is_label))
            continue
        for part in filter(None, _SENTENCE_END.split(unquoted(text))):
            prose.sentences.append(Sentence(part, min(size, length(part)), 0, is_label))
    return prose


def parts_of(title: str) -> list[str]:
    return [part for part in _TITLE_PARTS.split(title) if part.strip()][:4]


def has_more_than(markdown: str, size: int) -> bool:
    """Whether its paragraphs hold more than `size` characters. It errs low, and stops early."""
    if len(markdown) <= size:
        return False
    for line in markdown[: 8 * size].split("\n"):
        if len(line) > 2 * LABEL and (size := size - _outside_links(line)) < 0:
            return True
    return False


def last_paragraphs(markdown: str, size: int) -> str:
    """The end of a text, from where about `size` characters of its own words are left."""
    start = len(markdown)
    for line in reversed(markdown.split("\n")):
        start -= len(line) + 1
        if len(line) > 4 * LABEL and (size := size - _outside_links(line)) < 0:
            break
    return markdown[start + 1 :]


def length(text: str) -> int:
    """About as many characters as the text would take in English."""
    return len(text) if text.isascii() else len(text) + 3 * len(UNSPACED.findall(text)) // 2


def unquoted(text: str) -> str:
    """Words in quotation marks or code are only mentioned."""
    return _QUOTED.sub(" quoted ", text)


def without_targets(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)


def _outside_links(line: str) -> int:
    return len(line) - (line.rfind(")") - line.find("[") if "](" in line else 0)


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is code. A server may put its few words in `<pre>`."""
    fenced = False
    lines = filter(None, markdown[:_MOST_CHARACTERS].split("\n"))
    for line in list(lines)[:_MOST_LINES]:
        if _FENCE.match(line):
            fenced = not fenced
        else:
            yield line[:_LONGEST_LINE], fenced and len(markdown) > _ONE_MESSAGE


def _letters(text: str) -> str:
    return " ".join(WORD.findall(text.lower())) or text


def _words_of(line: str) -> str:
    start = bullet.end() if (bullet := _BULLET.match(line)) else 0
    return " ".join(_NOT_WORDS.sub(" ", line[start:]).split())
