"""The order in which to read a page: column by column, where it has columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from didread.content.formats.layout.cells import is_figure
from didread.content.formats.layout.lines import Line, Run, in_lines, reads_leftward

_MOST_EDGES_TRIED = 8
_DEEPEST = 8
_NARROWEST_PROSE = 9  # ems


def in_order(runs: list[Run], depth: int = 0) -> Iterator[list[Line]]:
    """The lines of each part of the page that is one column wide."""
    lines = in_lines(runs)
    if depth < _DEEPEST and (found := _tallest_gutter(lines)):
        x, first, last = found
        left, right = _sides(lines[first:last], x)
        if reads_leftward("".join(run.text for run in left[:9] + right[:9])):
            left, right = right, left
        for part in (_runs(lines[:first]), left, right, _runs(lines[last:])):
            yield from in_order(part, depth + 1)
    elif lines:
        yield lines


def _runs(lines: list[Line]) -> list[Run]:
    return [run for line in lines for run in line.runs]


def _sides(lines: list[Line], x: float) -> tuple[list[Run], list[Run]]:
    runs = _runs(lines)
    return [run for run in runs if run.left < x], [run for run in runs if run.left >= x]


def _tallest_gutter(lines: list[Line]) -> tuple[float, int, int] | None:
    """Where it is, and the lines that it parts. A column shows itself by its straight edge."""
    if len(lines) < 2:
        return None
    runs = _runs(lines)
    margin = min(run.left for run in runs) + 4 * lines[len(lines) // 2].size
    edges: Counter[int] = Counter()
    for run in runs:
        if run.left > margin:
            edges[int(run.left / 2)] += int(run.right - run.left)
    places = [2.0 * edge - 2 for edge, _ in edges.most_common(_MOST_EDGES_TRIED)]
    bands = [(x, first, last) for x in places for first, last in _bands(lines, x)]
    # A wide table or a row of authors may happen to leave the gutter clear too.
    whole = set(bands)
    bands += [(x, *part) for x, a, b in bands if x in places[:2] for part in _parts(lines, a, b)]
    for x, first, last in sorted(bands, key=lambda band: band[1] - band[2]):
        sides = _sides(lines[first:last], x)
        if _are_columns(*sides) and ((x, first, last) in whole or all(map(_is_wide, sides))):
            return x, first, last
    return None


def _bands(lines: list[Line], x: float) -> Iterator[tuple[int, int]]:
    """Each stretch of lines that leaves `x` clear, less a running head or foot."""
    crossing = [
        n for n, line in enumerate(lines) for run in line.runs if run.left < x < run.right + 2
    ]
    for before, last in pairwise([-1, *crossing, len(lines)]):
        first = before + 1
        if last - first > 3 and _stands_apart(lines[first], lines[first + 1]) and first == 0:
            first += 1
        if last - first > 3 and _stands_apart(lines[last - 2], lines[last - 1]):
            last -= last == len(lines)
        if last - first > 1:
            yield first, last


def _parts(lines: list[Line], first: int, last: int) -> list[tuple[int, int]]:
    """The long stretches of a band that lie between its widest blanks."""
    blanks = sorted(
        (lines[n - 1].y - lines[n].y, n)
        for n in range(first + 1, last)
        if lines[n].y - lines[n - 1].y > 1.9 * lines[n].size
    )
    cuts = sorted([first, last, *(n for _, n in blanks[:3])])
    return [(a, b) for a, b in combinations(cuts, 2) if 5 < b - a < last - first]


def _stands_apart(above: Line, below: Line) -> bool:
    is_heading = above.size > 1.1 * below.size
    return not is_heading and below.y - above.y > 2.2 * max(above.size, below.size)


def _are_columns(left: list[Run], right: list[Run]) -> bool:
    """As against the two halves of a table, which are read across."""
    if len(left) < 2 or len(right) < 2:
        return False
    if max(left[0].y, right[0].y) > min(left[-1].y, right[-1].y):
        return False
    drawn = sorted([(run.order, 0) for run in left] + [(run.order, 1) for run in right])
    turns = sum(a[1] != b[1] for a, b in pairwise(drawn))
    rows = [{round(run.y) for run in side} for side in (left, right)]
    fewest = min(map(len, rows))
    if fewest < 2 or (max(map(len, rows)) < 4 and len(drawn) > len(rows[0]) + len(rows[1]) + 1):
        return False  # the second is a row or two of cells that wrap
    if not drawn[-1][0]:
        return fewest > 2 and _flows(left) and _flows(right)
    if turns <= 1 + fewest // 6 * 2 and turns <= 5:  # one side was drawn, and then the other
        paired = sum(not rows[1].isdisjoint((y - 1, y, y + 1)) for y in rows[0])
        if paired < 0.8 * fewest or (_is_wide(left) and _is_wide(right)):
            return True
        return fewest > 20 and not any(map(_is_figures, (left, right)))
    return fewest > 2 and turns > fewest and _flows(left) and _flows(right)


def _is_wide(side: list[Run]) -> bool:
    """Whether most of its writing is in long runs."""
    widths = [(run.right - run.left) / run.size for run in side]
    return 2 * sum(width for width in widths if width > _NARROWEST_PROSE) > sum(widths)


def _is_figures(side: list[Run]) -> bool:
    texts = [run.text for run in side]
    return 2 * sum(map(len, filter(is_figure, texts))) > sum(map(len, texts))


def _flows(side: list[Run]) -> bool:
    """Whether its lines are full, and its sentences run on from one to the next."""
    if not _is_wide(side):
        return False
    width = sorted(run.right - run.left for run in side)[len(side) * 4 // 5]
    if sum(run.right - run.left > 0.7 * width for run in side) < 0.6 * len(side):
        return False
    texts = [run.text for run in side]
    return 2 * sum(t[:1].isalpha() and not t[0].isupper() for t in texts[1:]) >= len(texts) - 1
