"""Tables that are drawn with rules between their columns."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from didread.content.formats.layout import cells
from didread.content.formats.layout.cells import Cells
from didread.content.formats.layout.lines import Line, Rule, Run, in_lines, mend
from didread.content.formats.layout.rows import Row, in_rows, markdown

_TOUCH = 3.0  # points; double rules and the borders of neighbouring cells count as one
_MOST_RULES = 600  # more make a drawing
_MOST_LINES_IN_A_CELL = 30  # more make a framed page
_LONGEST_REPEAT = 100


def joined(rules: list[Rule]) -> list[Rule]:
    """With the pieces of each rule as one, in order of place."""
    snapped, at = [], float("-inf")
    for rule in sorted(rules):
        if rule[0] - at > _TOUCH:
            at = rule[0]
        snapped.append((at, rule[1], rule[2]))
    whole: list[Rule] = []
    for at, start, end in sorted(snapped):
        if not whole or whole[-1].at != at or start > whole[-1].end + _TOUCH:
            whole.append(Rule(at, start, end))
        elif end > whole[-1].end:
            whole[-1] = Rule(at, whole[-1].start, end)
    return whole


def take(runs: list[Run], level: list[Rule], upright: list[Rule]) -> list[Run]:
    """The runs, with those of each grid replaced by one tall run that holds its Markdown."""
    if not upright or len(level) + len(upright) > _MOST_RULES:
        return runs
    for across, down in _meshes(level, upright):
        left = min(down[0].at, *(rule.start for rule in across)) - _TOUCH
        right = max(down[-1].at, *(rule.end for rule in across)) + _TOUCH
        top = min(across[0].at, *(rule.start for rule in down))
        bottom = max(across[-1].at, *(rule.end for rule in down))
        inside: list[Run] = []
        outside: list[Run] = []
        for run in runs:
            is_in = top < run.y - 0.3 * run.size < bottom and left < run.left < right
            (inside if is_in else outside).append(run)
        if inside and (rows := _rows(in_lines(inside), across, down)):
            word = (left, right, markdown(rows))
            size, order = inside[0].size, min(run.order for run in inside)
            runs = [*outside, Run(left + _TOUCH, right - _TOUCH, top + size, size, [word], order)]
    return runs


def _meshes(level: list[Rule], upright: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """The sets of rules that touch one another, the smallest first."""
    meshes: list[tuple[set[Rule], list[Rule]]] = []
    for down in upright:
        near = level[bisect(level, (down.start - _TOUCH,)) : bisect(level, (down.end + _TOUCH,))]
        met = {rule for rule in near if rule.start - _TOUCH <= down.at <= rule.end + _TOUCH}
        if met:
            same = [mesh for mesh in meshes if not met.isdisjoint(mesh[0])]
            meshes = [mesh for mesh in meshes if met.isdisjoint(mesh[0])]
            downs = [down, *(rule for mesh in same for rule in mesh[1])]
            meshes.append((met.union(*(mesh[0] for mesh in same)), downs))
    found = [(sorted(across), sorted(down)) for across, down in meshes]
    return sorted(found, key=lambda mesh: mesh[0][-1].at - mesh[0][0].at)


def _rows(lines: list[Line], across: list[Rule], down: list[Rule]) -> list[Row] | None:
    left = min(line.runs[0].left for line in lines)
    right = max(run.right for line in lines for run in line.runs)
    down = [rule for rule in down if left < rule.at < right and rule.end - rule.start > 6]
    if not down or len(lines) < 2:
        return None
    walls = sorted({rule.at for rule in down})
    for line in lines:
        mend(line)
    parted = [
        list(_parted(line, its)) for line, its in zip(lines, _walls(lines, down), strict=True)
    ]
    # Some tables rule off only a few of their columns.
    pieces = [Line(a.y, a.size, [run for _, run in b]) for a, b in zip(lines, parted, strict=True)]
    gaps = _unruled_gaps(pieces, walls)
    between = sorted([*walls, *gaps])
    table: list[Cells] = []
    for parts in parted:
        table.append({})
        for wall, run in parts:
            gap = gaps[n - 1] if (n := bisect(gaps, run.left + 2)) else wall
            cells.put(table[-1], bisect(between, max(wall, gap)), run)
    floors = sorted({rule.at for rule in across})
    rows = in_rows(lines, table, floors)
    filled = sum(map(len, rows))
    if sum(len(row) > 1 for row in rows) < min(2, len(rows)) or filled < len(between):
        return None
    bands = Counter(bisect(floors, line.y) for line in lines)
    if max(bands.values()) > _MOST_LINES_IN_A_CELL and _is_prose(pieces):
        return None
    _fill_tall_cells(rows, across, floors)
    return rows


def _is_prose(lines: list[Line]) -> bool:
    runs = [run for line in lines for run in line.runs]
    return 3 * sum(len(run.words) > 4 for run in runs) > 2 * len(runs)


def _walls(lines: list[Line], down: list[Rule]) -> Iterator[list[float]]:
    """For each line, the rules that reach it, or would: some tables rule only their headings."""
    heights = (line.y - 0.3 * line.size for line in lines)
    reaching = [tuple(rule.at for rule in down if rule.start < y < rule.end) for y in heights]
    every = {rule.at for rule in down}
    for own, group in groupby(zip(reaching, lines, strict=True), itemgetter(0)):
        band = [line for _, line in group]
        others = every.difference(own)
        clear = [x for x in others if 5 * sum(_crosses(line, x) for line in band) < len(band)]
        rows = sum(_has_cells(line, own, clear) for line in band) if clear else 0
        if rows < max(2, len(band) / 3) or len(clear) < 0.6 * len(others):
            clear = []  # cells that span columns, or a framed page
        for line in band:
            yield [float("-inf"), *sorted((*own, *(x for x in clear if not _crosses(line, x))))]


def _crosses(line: Line, x: float) -> bool:
    return any(run.left + 1 < x < run.right - 1 for run in line.runs)


def _has_cells(line: Line, own: tuple[float, ...], others: list[float]) -> bool:
    """Whether it has a gap that only another line's wall accounts for."""
    return any(
        bisect(own, a.right - 1) == bisect(own, b.left + 1)
        and any(a.right - 1 <= at <= b.left + 1 for at in others)
        for a, b in pairwise(line.runs)
    )


def _parted(line: Line, walls: list[float]) -> Iterator[tuple[float, Run]]:
    """Its runs, cut at the walls, each with the place of the wall to its left."""
    for run in line.runs:
        if (n := bisect(walls, run.left + 1)) == bisect(walls, run.right - 1):
            yield walls[n - 1], run
            continue
        breaks = (
            n
            for n, (a, b) in enumerate(pairwise(run.words), 1)
            if bisect(walls, (a[0] + a[1]) / 2) != bisect(walls, (b[0] + b[1]) / 2)
            and (b[2][0] == " " or abs(b[0] - a[1]) > 0.5)
        )
        for part in run.split(breaks):
            left, right, _ = part.words[0]
            yield walls[bisect(walls, min((left + right) / 2, left + 2 * run.size)) - 1], part


def _unruled_gaps(lines: list[Line], walls: list[float]) -> list[float]:
    gaps = [
        (before.right, after.left)
        for line in lines
        for before, after in pairwise(line.runs)
        if bisect(walls, before.right - 1) == bisect(walls, after.left + 1)
        and len(before.words[0][2]) + len(before.words) > 3  # not a bullet or a currency sign
    ]
    if 2 * len(gaps) < max(len(lines), 5):
        return []
    between = cells.dividers([line for line in lines if len(line.runs) > 1])
    return [x for x in between if 2 * sum(a < x < b for a, b in gaps) >= len(lines)]


def _fill_tall_cells(rows: list[Row], across: list[Rule], floors: list[float]) -> None:
    """A cell that spans rows is in each, as in a table from HTML."""
    bands = [
        bisect(floors, min(runs[0].y - 0.3 * runs[0].size for runs in r.values())) for r in rows
    ]
    middles = {c: (runs[0].left + runs[0].right) / 2 for row in rows for c, runs in row.items()}
    for column, x in middles.items():
        own = [rule.at for rule in across if rule.start < x < rule.end]
        if len(own) == len(floors):
            continue
        cell_of = [bisect_left(own, floors[band - 1] + 1) if band else 0 for band in bands]
        for _, group in groupby(range(len(rows)), cell_of.__getitem__):
            span = list(group)
            runs = [run for n in span for run in rows[n].get(column, ())]
            if not runs or len({bands[n] for n in span}) < max(2, len(span)):
                continue
            if any(b.y - a.y > 1.6 * a.size or cells.is_figure(b.text) for a, b in pairwise(runs)):
                continue  # several entries, with no rules between them
            is_short = sum(len(run.text) for run in runs) <= _LONGEST_REPEAT
            for n in span:
                rows[n][column] = runs if is_short or n == span[0] else []
