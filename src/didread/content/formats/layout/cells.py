"""A table's lines as rows and columns."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from didread.content.formats.layout.lines import Line, Rule, Run, reads_leftward

Cells = dict[int, Run]  # what one line has in each column
Row = dict[int, list[Run]]

_FIGURE = re.compile(r"\W{0,5}+\d[\W\d]{0,40}+[^\W\d]{0,2}+\W?")  # with its signs, or a short unit
_VALLEY = 0.4  # of the lines that fill two columns, the share that may span them


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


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
    first_record = next((n for n, cells in enumerate(table[:5]) if _is_record(cells)), 1)
    head = set(range(first_record))
    moves: dict[int, int] = {}
    for left, right in pairwise(sorted(used)):
        if left in moves or len(table) < 3:
            continue
        is_apart = left and used[left].isdisjoint(used[right])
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


def in_rows(lines: list[Line], table: list[Cells], rules: Sequence[float]) -> list[Row]:
    """Join the lines of cells that wrap. `rules` are the heights of the rules that cross it."""
    bands = [bisect(rules, line.y - 0.3 * line.size) for line in lines]
    pitches = [below.y - above.y for above, below in pairwise(lines)]
    leading = _leading(lines, table)
    loose = 1.1 * leading + 0.8
    # Rows that are set apart, by rules or by space, tell which lines are not rows.
    is_ruled = len(set(bands)) > max(2 + (len(lines) > 8), len(lines) / 12)
    is_spaced = sum(pitch > loose for pitch in pitches[1:]) >= max(1, len(lines) / 8)
    records = Counter(band for band, cells in zip(bands, table, strict=True) if _is_record(cells))
    first_column = min(min(cells) for cells in table)
    rows: list[Row] = []
    for n, cells in enumerate(table):
        if not n or bands[n] != bands[n - 1]:
            goes_on = False
        elif records[bands[n]] < 2 and (is_ruled or (bands[n] == bands[0] != bands[-1] and n < 3)):
            goes_on = is_ruled or (pitches[n - 1] <= loose and not _spans(rows[-1], cells))
        else:
            goes_on = pitches[n - 1] <= loose and _wraps(
                rows[-1], cells, first_column, is_spaced, pitches[n - 1] < 0.8 * lines[n].size
            )
        if not goes_on:
            rows.append({})
        for column, run in cells.items():
            rows[-1].setdefault(column, []).append(run)
    return rows


def _leading(lines: list[Line], table: list[Cells]) -> float:
    """The least distance between two lines of one column."""
    last: dict[int, float] = {}
    least = 1.7 * lines[len(lines) // 2].size
    for line, cells in zip(lines, table, strict=True):
        for column in cells:
            if 0.9 * line.size < (pitch := line.y - last.get(column, -99)) < least:
                least = pitch
            last[column] = line.y
    return least


def _is_record(cells: Cells) -> bool:
    return len(cells) > 1 and any(is_figure(run.text) for run in cells.values())


def _spans(row: Row, cells: Cells) -> bool:
    """Whether a heading above stands over several of these."""
    return any(
        sum(run.left < runs[-1].right and runs[-1].left < run.right for run in cells.values()) > 1
        for runs in row.values()
    )


def _wraps(row: Row, cells: Cells, first_column: int, is_spaced: bool, is_between: bool) -> bool:
    stacked = {c: (row[c][-1].text, run.text) for c, run in cells.items() if c in row}
    if any(is_figure(above) and is_figure(below) for above, below in stacked.values()):
        return False
    if is_between:  # cells that are centred on their row's height
        return True
    if _spans(row, cells):
        return False
    if first_column not in stacked:
        return is_spaced or (first_column not in cells and not _is_record(cells))
    above, below = stacked[first_column]
    runs_on = below[:1].islower() and not row[first_column][0].text[:1].islower()
    if len(stacked) == 1 and runs_on and " " in above:
        return True
    is_whole = len(cells) >= len(row) > 1
    return is_spaced and (runs_on or not is_whole or all(" " in a for a, _ in stacked.values()))


def crossing(rules: list[Rule], lines: list[Line]) -> list[float]:
    """The heights of the level rules, sorted by height, that run through most of these lines."""
    left = min(line.runs[0].left for line in lines)
    right = max(line.runs[-1].right for line in lines)
    near = rules[bisect(rules, (lines[0].y,)) : bisect(rules, (lines[-1].y,))]
    return [
        at
        for at, level in groupby(near, lambda rule: rule.at)
        if sum(max(0, min(r.end, right) - max(r.start, left)) for r in level) > 0.7 * (right - left)
    ]


def text_of(runs: list[Run]) -> str:
    """A line break stays, for whoever decides about the hyphen before it."""
    text = "\r".join([run.text for run in runs]).replace("|", r"\|")
    if text.endswith((". . .", "....")):  # dots that lead the eye to the next cell
        text = text.rstrip(". ") or text
    return text.replace("-\r", "-\v").replace("\r", " ")


def markdown(rows: list[Row]) -> str:
    columns = sorted({column for row in rows for column in row})
    texts = [[text_of(row[c]) if c in row else "" for c in columns] for row in rows]
    if reads_leftward("".join(texts[0])):
        texts = [row[::-1] for row in texts]
    texts.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in texts)
