"""Words that are ruled through, which get Markdown's marks for it."""

from __future__ import annotations

from bisect import bisect

from didread.content.formats.layout.lines import Rule, Run
from didread.content.formats.pdf.native import Box


def mark(runs: list[Run], level: list[Rule], strikes: list[Box]) -> None:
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
