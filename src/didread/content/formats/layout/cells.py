"""A table's lines as cells in columns."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from didread.content.formats.layout.lines import Line, Run

Cells = dict[int, Run]  # what one line has in each column

_FIGURE = re.compile(r"\W{0,5}+\d[\W\d]{0,40}+[^\W\d]{0,2}+\W?")  # with its signs, or a short unit
_VALLEY = 0.4  # of the lines that fill two columns, the share that may span them


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def is_record(cells: Cells) -> bool:
    """Whether it has a figure beside something else, as a row of data has."""
    return len(cells) > 1 and any(is_figure(run.text) for run in cells.values())


def dividers(lines: list[Line]) -> list[float]:
    """The places between columns: the valleys in the count of lines that have text there."""
    runs = (run for line in lines for run in line.runs)
    steps = sorted(step for run in runs for step in ((run.left, 1), (run.right, -1)))
    found: list[float] = []
    depth = peak = 0
    floor: tuple[int, float, float] | None = None  # the lowest and widest place since the peak
    for (x, step), (onward, _) in pairwise(steps):
        depth += step
        if floor and floor[0] <= _VALLEY * min(peak, depth) and depth:
            found.append(floor[2])
            peak, floor = depth, None
        elif depth >= peak:
            peak, floor = depth, None
        elif onward - x > 1:
            here = (depth, x - onward, max(onward - 6, (x + onward) / 2))
            floor = min(floor, here) if floor else here
    return found


def by_gaps(lines: list[Line], between: list[float]) -> list[Cells]:
    """A run that crosses a divider is two cells if it breaks at a column's edge, or else spans."""
    starts = Counter(round(run.left) for line in lines for run in line.runs[1:])
    ends = Counter(round(run.right) for line in lines for run in line.runs[:-1])

    def at_edge(edges: Counter[int], x: float) -> bool:
        return edges[round(x - 0.3)] > 1 or edges[round(x + 0.3)] > 1

    def column_of(left: float, right: float, size: float) -> int:
        return bisect(between, left + min((right - left) / 2, 2 * size))

    def breaks(run: Run) -> Iterator[int]:
        first = 0
        for n, (before, word) in enumerate(pairwise(run.words), 1):
            here = column_of(run.words[first][0], before[1], run.size)
            if word[2][0] != " " or column_of(word[0], word[1], run.size) <= here:
                continue
            is_gap = (
                word[0] - before[1] > (0.75 if run.fixed or len(run.words) > 6 else 0.45) * run.size
            )
            are_figures = is_figure(before[2]) and is_figure(word[2])
            if is_gap or are_figures or at_edge(starts, word[0]) or at_edge(ends, before[1]):
                yield (first := n)

    table = []
    for line in lines:
        cells: Cells = {}
        for run in line.runs:
            is_in_one = bisect(between, run.left) == bisect(between, run.right)
            for part in [run] if is_in_one else run.split(breaks(run)):
                put(cells, column_of(part.left, part.right, part.size), part)
        table.append(cells)
    return _with_headings_over_their_columns(table)


def put(cells: Cells, column: int, run: Run) -> None:
    if there := cells.get(column):
        left, right, text = run.words[0]
        run = there.part([*there.words, (left, right, f" {text.lstrip()}"), *run.words[1:]])
    cells[column] = run


def _with_headings_over_their_columns(table: list[Cells]) -> list[Cells]:
    """A heading may be set left and its figures right, and a currency sign apart from its sum."""
    used: dict[int, set[int]] = {}
    for n, cells in enumerate(table):
        for column in cells:
            used.setdefault(column, set()).add(n)
    first_record = next((n for n, cells in enumerate(table[:5]) if is_record(cells)), 1)
    head = set(range(first_record))
    moves: dict[int, int] = {}
    for left, right in pairwise(sorted(used)):
        if left in moves:
            continue
        is_apart = left and len(table) > 2 and used[left].isdisjoint(used[right])
        has_one_heading = head.isdisjoint(used[left]) != head.isdisjoint(used[right])
        signs = [table[n][left].text for n in used[left] - head]
        is_over_two = used[right] == {0} and 1 in used[left] and 1 in used.get(right + 1, ())
        if (is_apart and (has_one_heading or is_over_two)) or (
            signs and all(s in "$€£¥" for s in signs)
        ):
            moves[right] = left
    for cells in table if moves else ():
        for column in moves.keys() & cells.keys():
            put(cells, moves[column], cells.pop(column))
    return table
