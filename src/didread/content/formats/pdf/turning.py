"""A page's text, rules and additions, turned so that the text is level, and then laid out."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from didread.content.formats.layout import page as layout
from didread.content.formats.layout.lines import Rule, Run
from didread.content.formats.pdf import additions, strikes
from didread.content.formats.pdf.native import Box
from didread.content.formats.pdf.words import SLANTED, Stroke, turned

_LONGEST_HEADING = 50  # characters, over a column
_MOST_HEADINGS = 200


def laid_out(strokes: list[Stroke], rules: list[Box], added: additions.Additions) -> str:
    """Text that runs another way than most, as a stamp in the margin does, comes after it."""
    by_turn: dict[int, list[Run]] = defaultdict(list)
    for stroke in strokes:
        by_turn[stroke.ink.turn].append(stroke.run)
    slanted = by_turn.pop(SLANTED, [])
    turns = sorted(by_turn, key=lambda turn: -sum(len(run.words) for run in by_turn[turn])) or [0]
    for turn in turns[1:]:
        by_turn[turns[0]] += _stood_up(by_turn[turn], (turn - turns[0]) % 4, by_turn[turns[0]])
    parts = []
    for turn in turns:
        runs = by_turn[turn]
        level, upright = _rules([_turned(box, turn) for box in rules])
        strikes.mark(runs, level, [_turned(box, turn) for box in added.strikes])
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


def _stood_up(runs: list[Run], turn: int, main: list[Run]) -> list[Run]:
    """Take out the short runs that stand side by side on end, as narrow columns' headings do."""
    if turn == 2 or len(runs) > _MOST_HEADINGS:
        return []
    left, right = min(run.left for run in main), max(run.right for run in main)
    places = {
        n: (run.y - 0.7 * run.size, -run.left) if turn == 1 else (-run.y, run.right)
        for n, run in enumerate(runs)
    }
    short = {
        n: run
        for n, run in enumerate(runs)
        if len(run.text) <= _LONGEST_HEADING and left < places[n][0] < right + run.size
    }
    stood = {}
    for n, run in short.items():
        if any(o.y != run.y and o.left < run.right and run.left < o.right for o in short.values()):
            x, y = places[n]
            word = (x, x + 0.7 * run.size, f" {run.text}")
            stood[n] = Run(x, word[1], y, run.size, [word], run.order)
    runs[:] = [run for n, run in enumerate(runs) if n not in stood]
    return list(stood.values())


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
