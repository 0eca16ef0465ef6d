"""One page of a PDF as Markdown, and whether that is all that it shows."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from contextlib import closing
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from didread.content.formats.layout import page as layout
from didread.content.formats.layout.lines import RIGHT_TO_LEFT, Rule, Run
from didread.content.formats.pdf import (
    additions,
    characters,
    drawing,
    leftward,
    spelling,
    visibility,
    words,
)
from didread.content.formats.pdf.native import Box
from didread.content.formats.pdf.words import SLANTED, Stroke, turned
from didread.content.formats.sheets import Sheet

_MARGIN = 0.12  # of the page, where stamps and running heads go
_LONGEST_STAMP = 300  # characters, if it is in the middle of the page
_LONGEST_HEADING = 50  # characters, over a column
_MOST_ORNAMENTS = 12  # paths on a page that is otherwise blank


def read(document: Any, index: int) -> Sheet:
    with closing(document[index]) as page:
        added = additions.of(page, document.formenv and document.formenv.raw)
        if not added.needs_flattening:
            return _sheet(page, added)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        return _sheet(page, added)


def _sheet(page: Any, added: additions.Additions) -> Sheet:
    with closing(page.get_textpage()) as textpage:
        given, is_garbled = characters.of(textpage)
        is_leftward = not given.isascii() and RIGHT_TO_LEFT.search(given)
        tokens = (leftward if is_leftward else words).tokens(textpage, given)
        strokes = words.strokes(textpage, tokens)
    drawn, edges = drawing.of(page), page.get_bbox()
    pictures = [patch for patch in drawn.patches if patch.is_picture]
    cover = sum(_area(patch.box, edges) for patch in pictures) / max(_area(edges, edges), 1)
    shown, layer = visibility.sorted_out(page, strokes, drawn, pictures if cover > 0.6 else [])
    text = spelling.respelled(_laid_out(shown + layer, drawn.rules, added))
    if (is_cipher := characters.is_cipher(text)) or is_garbled:
        return Sheet("" if is_cipher else text, unread=True)
    comments = (f"Comment: {comment}" for comment in added.comments)
    text = "\n\n".join(filter(None, (text, *comments)))
    if not shown and not layer:
        return Sheet(text, unread=bool(pictures) or drawn.paths > _MOST_ORNAMENTS)
    return Sheet(text, unread=cover > 0.4 and _is_scan(page, shown, layer, cover))


def _area(box: Box, edges: Box) -> float:
    width = min(box[2], edges[2]) - max(box[0], edges[0])
    return max(0, width) * max(0, min(box[3], edges[3]) - max(box[1], edges[1]))


def _is_scan(page: Any, shown: list[Stroke], layer: list[Stroke], cover: float) -> bool:
    """As against a cover or a slide, whose picture is only a backdrop to its words."""
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left) / 2, _MARGIN * (top - bottom)
    middle = (left + across, bottom + down, right - across, top - down)
    if any(visibility.overlap(visibility.box_of(stroke), middle) for stroke in layer):
        return False
    inner = [s for s in shown if visibility.overlap(visibility.box_of(s), middle)]
    if not inner and cover > 0.6:
        return True
    if sum(len(s.run.text) for s in inner) > _LONGEST_STAMP or (inner and cover < 0.6):
        return False
    # Paper has no colour to speak of, and is not dark.
    small = page.render(40 / max(page.get_size()), draw_annots=False).to_numpy()[..., :3]
    return bool((small.max(axis=2) - small.min(axis=2)).mean() < 25 and small.mean() > 90)


def _laid_out(strokes: list[Stroke], rules: list[Box], added: additions.Additions) -> str:
    """Text that runs another way than most, as a stamp in the margin does, comes after it."""
    by_turn: dict[int, list[Run]] = defaultdict(list)
    for stroke in strokes:
        by_turn[stroke.ink.turn].append(stroke.run)
    slanted = by_turn.pop(SLANTED, [])
    turns = sorted(by_turn, key=lambda turn: -sum(len(run.words) for run in by_turn[turn])) or [0]
    for turn in turns[1:]:
        by_turn[turns[0]] += _stood_up(by_turn[turn], (turn - turns[0]) % 4)
    parts = []
    for turn in turns:
        runs = by_turn[turn]
        level, upright = _rules([_turned(box, turn) for box in rules])
        _mark_struck(runs, level, [_turned(box, turn) for box in added.strikes])
        if turn == turns[0]:
            runs += _placed([(_turned(box, turn), text) for box, text in added.texts], runs)
        for run in runs:
            if (last := run.words[-1])[2][-1] in "\ufffe\xad":
                run.words[-1] = (last[0], last[1], last[2][:-1] + "-")
        parts.append(
            _as_drawn(runs) if _runs_downward(runs) else layout.markdown(runs, level, upright)
        )
    parts += [layout.markdown([run], [], []) for run in slanted]
    return "\n\n".join(filter(None, parts)).replace("\ufffe", "-")


def _runs_downward(runs: list[Run]) -> bool:
    """Whether this is Chinese or Japanese in upright lines, whose runs are one character wide."""
    narrow = [run for run in runs if run.right - run.left < 1.6 * run.size]
    if len(narrow) < max(3, 0.6 * len(runs)):
        return False
    return 2 * sum(run.words[0][2][-1] >= "\u3000" for run in narrow) > len(runs)


def _as_drawn(runs: list[Run]) -> str:
    breaks = ("\n" * (abs(a.left - b.left) > 0.8 * a.size) for a, b in pairwise([runs[0], *runs]))
    return "".join(start + run.text for start, run in zip(breaks, runs, strict=True))


def _stood_up(runs: list[Run], turn: int) -> list[Run]:
    """Take out the short runs that stand side by side on end, as narrow columns' headings do."""
    short = (
        [run for run in runs if len(run.text) <= _LONGEST_HEADING]
        if turn != 2 and len(runs) < 200
        else []
    )
    stood, rest = [], []
    for run in runs:
        if (
            len(run.text) > _LONGEST_HEADING
            or sum(o.left < run.right and run.left < o.right for o in short) < 2
        ):
            rest.append(run)
            continue
        x, y = (run.y - 0.7 * run.size, -run.left) if turn == 1 else (-run.y, run.right)
        word = (x, x + 0.7 * run.size, f" {run.text}")
        stood.append(Run(word[0], word[1], y, run.size, [word], run.order))
    runs[:] = rest
    return stood


def _turned(box: Box, turn: int) -> Box:
    """As left, top, right and bottom."""
    if not turn:
        return box[0], -box[3], box[2], -box[1]
    (a, b), (c, d) = turned(box[0], box[1], turn), turned(box[2], box[3], turn)
    return min(a, c), min(b, d), max(a, c), max(b, d)


def _rules(boxes: list[Box]) -> tuple[list[Rule], list[Rule]]:
    level = [Rule((b + d) / 2, a, c) for a, b, c, d in boxes if c - a > d - b]
    upright = [Rule((a + c) / 2, b, d) for a, b, c, d in boxes if c - a <= d - b]
    return sorted(level), upright


def _mark_struck(runs: list[Run], level: list[Rule], strikes: list[Box]) -> None:
    if not level and not strikes:
        return
    marked = sorted(Rule((top + bottom) / 2, left, right) for left, top, right, bottom in strikes)
    for run in runs:
        high, low = run.y - 0.48 * run.size, run.y - 0.15 * run.size
        # A rule that goes on past the words is part of a table or a chart.
        through = [
            rule
            for rule in level[bisect(level, (high,)) : bisect(level, (low,))][:50]
            if rule.start < run.right and run.left < rule.end
            if _ends_at_text(rule, run, runs)
        ]
        through += marked[bisect(marked, (run.y - 0.8 * run.size,)) : bisect(marked, (run.y,))][:50]
        if not through:
            continue
        struck = [
            any(rule.start < a + 0.3 * (b - a) and b - 0.3 * (b - a) < rule.end for rule in through)
            for a, b, _ in run.words
        ]
        for n, (left, right, text) in enumerate(run.words):
            if struck[n] and (n == 0 or not struck[n - 1]):
                text = f"{' ' * (text[0] == ' ')}~~{text.lstrip()}"
            if struck[n] and (n == len(struck) - 1 or not struck[n + 1]):
                text += "~~"
            run.words[n] = (left, right, text)


def _ends_at_text(rule: Rule, run: Run, runs: list[Run]) -> bool:
    if run.left - run.size < rule.start and rule.end < run.right + run.size:
        return True
    line = [other for other in runs[:2000] if abs(other.y - run.y) < 1]
    return any(abs(rule.start - other.left) < run.size / 2 for other in line) and any(
        abs(rule.end - other.right) < run.size / 2 for other in line
    )


def _placed(texts: list[tuple[Box, str]], runs: list[Run]) -> list[Run]:
    """Each value on the line of the nearest label beside it, and drawn just after that label."""
    if not texts:
        return []
    by_height = sorted(runs, key=lambda run: run.y)
    heights = [run.y for run in by_height]
    placed = []
    for (left, top, right, bottom), text in texts:
        size = min(max(bottom - top, 4), 10)
        foot = min(bottom, top + 24)
        beside = by_height[bisect(heights, top + 2) : bisect(heights, foot + 3)][:50]
        label = min(
            beside,
            key=lambda run: max(run.left - right, left - run.right, 0) + abs(run.y - foot + 3),
            default=None,
        )
        above = by_height[max(0, bisect(heights, top) - 1)].order if runs else 0
        y, order = (label.y, label.order) if label else (foot - 0.3 * size, above)
        end = min(right, left + 0.5 * size * len(text) + size)
        placed.append(
            Run(
                left + 1,
                end,
                y,
                label.size if label else size,
                [(left + 1, end, f" {text}")],
                order,
            )
        )
    return placed
