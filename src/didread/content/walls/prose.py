"""A page's Markdown, sorted into its own words and the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from didread.content.walls import signals
from didread.content.walls.signals import Found
from didread.text.words import one_line

AMPLE = 6000  # no notice has this much to say

_LINK = re.compile(r"\[((?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
_LETTER = re.compile(r"[^\W_]")
_UNFILLED = re.compile(r"# \{\{[^{}]+\}\}")
_FENCE = re.compile(r"[ >]*(?:```|~~~)")
_HEADING = re.compile(r"(#{1,6}) ")
_NOT_WORDS = re.compile(
    r"</?[a-z][^<>]*+>|&#?\w+;|\{\{[^{}]*+\}\}|[*_|#\\]|-{2,}|={2,}|^\s*(?:[-+]|\d+\.) "
)
_QUOTED = re.compile(r"`[^`]*+`|[\"“„«「][^\"“”„«»「」]{8,80}+[\"”“»」]")
_HOST = re.compile(
    r"(?<![\w.-])((?i:dom|дом)\w{2,4} )?"
    r"(?:(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,12}|[A-Za-z0-9-]{1,63}\.[a-z]{3,12}(?= is\b))\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])")
# A colon parts a site's name from the rest, but "Access Denied: A Study" is all one title.
_TITLE_PARTS = re.compile(r"\s[-–—/:]+\s|[|·•»›｜_]|::|(?<=\.\w\w\w):\s|:\s(?=\S+(?: \S+){0,2}$)")
_LABEL = 30  # a shorter line is a menu item or a caption, unless it is a notice
_GAP_IN_A_DIALOG = 3  # lines
_A_HEADLINE = 4  # words that are in no signal
_ONE_MESSAGE = 100
_MOST_LINES = 2000


class Heading(NamedTuple):
    level: int
    text: str
    found: Found
    sentences_before: int


class Statement(NamedTuple):
    found: Found
    size: int
    position: int  # how much of the page's own text comes before it


@dataclass
class Prose:
    """Sizes are in characters, as `signals.length` counts them."""

    title: str = ""
    size: int = 0  # the page's own words: not those below, nor banners and legal lines
    labels: int = 0
    linked: int = 0
    code: int = 0
    consent: int = 0
    has_h1: bool = False  # even one that is only a link
    is_a_template: bool = False  # its title or main heading is still a placeholder
    lines: list[str] = field(default_factory=list)  # all but menus
    headings: list[Heading] = field(default_factory=list)
    sentences: list[Statement] = field(default_factory=list)
    banners: list[Found] = field(default_factory=list)  # on cookies, scripts and old browsers

    @property
    def menus(self) -> int:
        return self.linked + self.labels

    def has(self, section: str) -> int:
        """How many different sentences hold a phrase of this section."""
        return len({each.found for each in self.sentences if section in each.found.sections})

    def says_something(self) -> bool:
        return self.size > 0 or any(sentence.found.words >= 3 for sentence in self.sentences)

    @property
    def main_heading(self) -> Heading | None:
        return next((each for each in self.headings if each.level == 1), None)

    @property
    def is_named_for_its_host(self) -> bool:
        names = (self.title, self.main_heading.text if self.main_heading else "")
        return any(_HOST.fullmatch(name.lower()) for name in names)

    @cached_property
    def topic(self) -> Heading | None:
        """The main heading, if the title agrees with it. Either may be the shorter."""
        title, first_part = _letters(self.title), _letters(title_parts(self.title)[0])

        def agrees(heading: Heading) -> bool:
            words = _letters(heading.text)
            return words in title or (first_part.count(" ") >= 2 and first_part in words)

        return next((each for each in self.headings if each.level == 1 and agrees(each)), None)


def least_size(markdown: str) -> int:
    """A quick count of the page's own words that errs low, and stops once they are ample."""
    size = 0
    for line in markdown[: 3 * AMPLE].split("\n"):
        if len(line) > 2 * _LABEL and (size := size + _outside_links(line)) > AMPLE:
            break
    return size


def last_paragraphs(markdown: str, size: int) -> str:
    """The end of a text, from where about `size` characters of its own words are left."""
    start = len(markdown)
    for line in reversed(markdown.split("\n")):
        start -= len(line) + 1
        if len(line) > 4 * _LABEL and (size := size - _outside_links(line)) < 0:
            break
    return markdown[start + 1 :]


def title_parts(title: str) -> list[str]:
    return _TITLE_PARTS.split(one_line(title, 300))


def first_headings(markdown: str) -> list[str]:
    starts = ("\n# ", "\n## ")
    after = (f"\n{markdown[: 5 * AMPLE]}".partition(start)[2] for start in starts)
    return [without_targets(text[:300].partition("\n")[0]) for text in after if text]


def read(markdown: str, title: str = "") -> Prose:
    prose = Prose(title=one_line(title, 300), is_a_template=bool(_UNFILLED.match(f"# {title}")))
    in_dialog = 0
    for line, is_code in _lines(markdown):
        if is_code:
            prose.code += len(line)
            continue
        prose.has_h1 |= line.startswith("# ")
        prose.is_a_template |= bool(_UNFILLED.match(line))
        pieces = _LINK.split(line)
        prose.linked += signals.length("".join(pieces[1::2]))
        if not _LETTER.search(own := "".join(pieces[::2])) or not (own := _words_of(own)):
            continue
        # A link inside a sentence is a part of it.
        size = signals.length(own)
        text = _words_of("".join(pieces)) if size > _LABEL and len(pieces) > 1 else own
        if size > _LABEL or len(pieces) == 1:
            prose.lines.append(text)
        parts = [(part, find(part)) for part in _SENTENCE_END.split(text) if part]
        if heading := _HEADING.match(line):
            prose.headings.append(Heading(len(heading[1]), own, find(own), len(prose.sentences)))
            if heading[1] == "#" and find(own).other_words >= _A_HEADLINE:
                in_dialog = 0  # an article begins, and it may well be about cookies
        if _is_of_a_dialog([found for _, found in parts], in_dialog > 0):
            in_dialog = _GAP_IN_A_DIALOG
            prose.consent += size
            prose.banners += [found for _, found in parts]
        else:
            in_dialog -= size > _LABEL
            for part, found in parts:
                _add(
                    prose, part, found, size * len(part) // len(text), size > _LABEL, bool(heading)
                )
        if prose.size > AMPLE:
            break
    return prose


@lru_cache(maxsize=512)  # menus and cards repeat their labels
def find(text: str) -> Found:
    """The signals in a text. Quoted words are only mentioned, and a host name means the site."""
    text = unquoted(text)
    return signals.of_walls().find(_HOST.sub(_as_a_subject, text) if "." in text[:-2] else text)


def unquoted(text: str) -> str:
    return _QUOTED.sub(" quoted ", text)


def without_targets(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)


def _as_a_subject(host: re.Match[str]) -> str:
    return host[1] or "site"  # "the domain a.example is" has its subject already


def _outside_links(line: str) -> int:
    return len(line) - (line.rfind(")") - line.find("[") if "](" in line else 0)


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is code. A server may put its few words in `<pre>`."""
    fenced = False
    for line in markdown.split("\n", _MOST_LINES):
        if _FENCE.match(line):
            fenced = not fenced
        elif line.strip():
            yield line[: 2 * AMPLE], fenced and len(markdown) > _ONE_MESSAGE


def _is_of_a_dialog(line: list[Found], one_is_open: bool) -> bool:
    """A recipe speaks of cookies too, so the mere word counts only after a dialog has begun."""
    sections = {section for found in line for section in found.sections}
    opens = "CONSENT_WALL says" in sections or {"consent", "CONSENT_WALL titles"} <= sections
    return (opens or (one_is_open and "consent" in sections)) and "BOT_WALL says" not in sections


def _add(prose: Prose, text: str, found: Found, size: int, is_long: bool, is_heading: bool) -> None:
    if "boilerplate" in found.sections or "©" in text:
        return
    is_placeholder = "NEEDS_JS titles" in found.sections and found.other_words < 2
    asks_for_scripts = is_placeholder or "NEEDS_JS says" in found.sections
    if asks_for_scripts and "BOT_WALL says" not in found.sections:
        prose.banners.append(found)
        return
    if not is_heading:
        prose.sentences.append(Statement(found, size, prose.size))
    if is_long:
        prose.size += size
    else:
        prose.labels += size


def _letters(text: str) -> str:
    return " ".join(signals.WORD.findall(text.lower())) or text


def _words_of(line: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", line).split())
