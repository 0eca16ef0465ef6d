"""Runs of words, and the lines that they stand in."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

Word = tuple[float, float, str]  # left, right, and the text, with the space before it if it has one

WIDEST_SPACE = 0.85  # in ems; a wider gap ends a run
NARROWEST_SPACE = 0.15
_LONGEST_OVERPRINT = 200  # words
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"  # Chinese and Japanese
_BREAK_IN_UNSPACED = re.compile(f"(?<={_UNSPACED})\n(?={_UNSPACED})")
_BLANK_TO_FILL = re.compile(r"___|\.\.\.\.|……")
_MIRRORED = str.maketrans("()[]", ")(][")
_STARTS_MIRRORED = re.compile(r"[^()\[\]]*+[)\]]\w")
_OPENS = re.compile(r"(?<!\S)[)\]](?=\w)")
_CLOSES = re.compile(r"(?<=\S)[(\[](?![\w()\[\]\"'])")


@dataclass(slots=True)
class Run:
    """Words on one baseline with no wide gap between them, from left to right."""

    left: float
    right: float
    y: float
    size: float
    words: list[Word]
    order: int  # in which the page draws it; 0 for all, if that is not known
    fixed: bool = False  # all in a fixed-width font

    @property
    def text(self) -> str:
        text = "".join([word[2] for word in self.words])
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            text = _as_read(self.words)
        return text.strip()

    def part(self, words: list[Word]) -> Run:
        return Run(words[0][0], words[-1][1], self.y, self.size, words, self.order, self.fixed)

    def split(self, before: Iterable[int]) -> list[Run]:
        """At these places in its words."""
        return [self.part(self.words[a:b]) for a, b in pairwise([0, *before, len(self.words)])]


class Rule(NamedTuple):
    """A level or an upright line."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Line:
    y: float
    size: float
    runs: list[Run]

    @property
    def text(self) -> str:
        texts = [run.text for run in self.runs]
        if len(texts) > 1 and reads_leftward("".join(texts)):
            texts.reverse()
        return " ".join(texts)

    @property
    def fixed(self) -> bool:
        is_numbered = len(self.runs) > 1 and self.runs[0].words[0][2].isdigit()
        return all(run.fixed for run in self.runs[is_numbered:])


def in_lines(runs: list[Run]) -> list[Line]:
    lines: list[Line] = []
    for run in sorted(runs, key=attrgetter("y")):
        if lines and run.y - (line := lines[-1]).y < 0.4 * max(run.size, line.size):
            line.runs.append(run)
            if line.size < run.size < 2 * line.size:
                line.y, line.size = run.y, run.size
        else:
            lines.append(Line(run.y, run.size, [run]))
    for line in lines:
        if len(line.runs) > 1:
            line.runs.sort(key=attrgetter("left"))
    return lines


def mend(line: Line) -> None:
    """Join the runs that touch, which a page may draw at any time and in any order."""
    runs = line.runs[:1]
    for run in line.runs[1:]:
        last = runs[-1]
        if run.left < last.right - 0.3 * line.size:
            if not (fresh := _not_printed_before(run, last)):
                continue
            run = run.part(fresh) if len(fresh) < len(run.words) else run
        gap = run.left - last.right
        if gap > 0.5 * line.size and not (gap < 2 * line.size and _is_stretched(last, run)):
            runs.append(run)
            continue
        left, right, text = run.words[0]
        space = " " * (abs(gap) > NARROWEST_SPACE * line.size and text[0] != " ")
        is_filled_in = gap < -line.size and len(last.words) < 99 and _has_blank(last)
        last.words += [(left, right, space + text), *run.words[1:]]
        if is_filled_in:
            last.words = sorted((a, b, f" {word.strip()}") for a, b, word in last.words)
        last.right, last.fixed = max(last.right, run.right), last.fixed and run.fixed
    line.runs = runs


def _not_printed_before(run: Run, under: Run) -> list[Word]:
    """Bold type and shadows may be made by printing words twice, a little apart."""
    places: dict[str, list[float]] = defaultdict(list)
    for left, _, text in under.words[-_LONGEST_OVERPRINT:]:
        places[text.strip()].append(left)

    def is_repeated(word: Word) -> bool:
        return any(abs(word[0] - left) < 0.15 * run.size for left in places[word[2].strip()])

    return list(dropwhile(is_repeated, run.words))


def _is_stretched(before: Run, after: Run) -> bool:
    """Whether the gap between them is a space of justified prose, as wide ones beside it show."""
    run = max(before, after, key=lambda each: len(each.words))
    spaces = sorted(b[0] - a[1] for a, b in pairwise(run.words) if b[2][0] == " ")
    if len(spaces) < 3 or run.fixed:
        return False
    usual, ends_sentence = spaces[len(spaces) // 2], before.words[-1][2][-1] in ".:;?!"
    limit = (3.2 if ends_sentence else 1.5) * usual
    return usual > 0.36 * run.size and after.left - before.right < limit


def _has_blank(run: Run) -> bool:
    return any(_BLANK_TO_FILL.search(word[2]) for word in run.words)


def unwrapped(text: str) -> str:
    """On one line. A hyphen's break stays as \\v, for whoever decides about that hyphen."""
    text = text if text.isascii() else _BREAK_IN_UNSPACED.sub("", text)
    return text.replace("-\n", "-\v").replace("\n", " ")


def reads_leftward(text: str) -> bool:
    if text.isascii() or not (leftward := len(RIGHT_TO_LEFT.findall(text))):
        return False
    return 3 * leftward >= sum(map(str.isalpha, text))


def _as_read(words: list[Word]) -> str:
    """Hebrew or Arabic, given a letter at a time as it stands on the page, in the order of speech.

    This undoes Unicode's bidirectional algorithm, for one level of embedding.
    """
    pieces = [piece for *_, text in words for piece in re.findall(r" |[^ ]+", text)]
    leftward = reads_leftward("".join(pieces))
    kinds = [_kind(piece) for piece in pieces]
    for n in range(1, len(kinds) - 1):
        if pieces[n] in ".,:/-" and kinds[n - 1] == kinds[n + 1] == "digit":
            kinds[n] = "digit"
    for n, piece in enumerate(pieces):
        beside = kinds[n - 1 : n] if piece in "%°" else kinds[n + 1 : n + 2]
        if piece in "%°$€£₪" and beside == ["digit"]:
            kinds[n] = "digit"
    # What lies between two letters that run against the line goes with them.
    against = "latin" if leftward else "leftward"
    inset, since = [False] * len(kinds), None
    for n, kind in enumerate(kinds):
        if kind == against or (kind == "digit" and leftward and since is not None):
            first = n if since is None else since
            inset[first : n + 1], since = [True] * (n + 1 - first), n
        elif kind in ("latin", "leftward"):
            since = None
    spans = []
    for is_inset, group in groupby(zip(inset, kinds, pieces, strict=True), lambda each: each[0]):
        span = [each[1:] for each in group]
        spans.append(_reversed(span) if is_inset != leftward else "".join(p for _, p in span))
    if not leftward:
        return "".join(spans)
    # Programs differ on whether a bracket is stored as it looks or as it means.
    text = "".join(reversed(spans))
    if _STARTS_MIRRORED.match(text):
        text = text.translate(_MIRRORED)
    text = _OPENS.sub(lambda found: found[0].translate(_MIRRORED), text)
    return _CLOSES.sub(lambda found: found[0].translate(_MIRRORED), text)


def _kind(piece: str) -> str:
    kinds = {"L": "latin", "R": "leftward", "AL": "leftward", "EN": "digit", "AN": "digit"}
    return kinds.get(unicodedata.bidirectional(piece[0]), "neutral")


def _reversed(span: list[tuple[str, str]]) -> str:
    parts: list[str] = []
    for is_number, group in groupby(span, lambda each: each[0] == "digit"):
        pieces = [piece for _, piece in group]
        parts += ["".join(pieces)] if is_number else pieces
    return "".join(reversed(parts))
