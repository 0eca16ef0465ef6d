"""Tables that only their alignment shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from didread.content.formats.layout import cells
from didread.content.formats.layout.lines import Line, Rule, Run
from didread.content.formats.layout.rows import crossing, in_rows, markdown

_MARKER = re.compile(
    r"[^\w\s]|[o\ue000-\uf8ff]|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)\]]|\[\w+\]"
)
_LEADER = re.compile(r"(?:\. ?){5}")
_NARROWEST_GAP = 0.48  # ems
_MOST_COLUMNS = 60
_MOST_LINES_BETWEEN_ROWS = 12


def among(lines: list[Line], rules: list[Rule]) -> Iterator[Line | str]:
    """The lines, with those of each table replaced by its Markdown."""
    if sum(len(line.runs) > 1 for line in lines) < 2:
        yield from lines
        return
    for line in lines:
        line.runs = [part for run in line.runs for part in _at_narrow_gaps(run)]
    done = n = 0
    while n < len(lines):
        if not _has_cells(lines[n]):
            n += 1
            continue
        first, last = _extent(lines, n, done)
        if table := _table(lines[first:last], rules):
            yield from lines[done:first]
            yield table
            done = last
        n = last
    yield from lines[done:]


def _at_narrow_gaps(run: Run) -> list[Run]:
    """Cells may be little more than a space apart, where one is set right and the next left."""
    words, wide = run.words, _NARROWEST_GAP * run.size
    places = [n for n in range(1, len(words)) if words[n][0] - words[n - 1][1] > wide]
    if not places or run.fixed:
        return [run]
    spaces = [b[0] - a[1] for a, b in pairwise(words) if b[2][0] == " "]
    usual = min(spaces, default=0)
    if usual > wide:  # a loose line of prose, or a row of single words
        return run.split(places) if len(spaces) < 3 or cells.is_figure(words[-1][2]) else [run]
    return run.split(
        n
        for n in places
        if words[n][0] - words[n - 1][1] > 1.8 * usual and words[n - 1][2][-1] not in ".,:;?!"
    )


def _has_cells(line: Line) -> bool:
    if not 1 < len(line.runs) <= _MOST_COLUMNS:
        return False
    return len(line.runs) > 2 or not _MARKER.fullmatch(line.runs[0].text)


def _extent(lines: list[Line], start: int, earliest: int) -> tuple[int, int]:
    last = start  # the last line with cells
    fullest = lines[start]
    pitch, is_parted = 0.0, False
    for n in range(start + 1, len(lines)):
        line, step = lines[n], lines[n].y - lines[n - 1].y
        if step > max(4.5 * line.size, 1.3 * pitch) or n - last > _MOST_LINES_BETWEEN_ROWS:
            break
        # After a blank, as before a section of accounts, only the very same columns go on.
        is_parted |= step > max(3.4 * line.size, 1.3 * pitch)
        if _has_cells(line):
            if not (_agree(fullest, line) or _agree(lines[last], line)):
                break
            if is_parted and not _shares_edges(line, lines[last]):
                break
            fullest = line if len(line.runs) >= len(fullest.runs) else fullest
            last, pitch, is_parted = n, pitch if is_parted else max(pitch, step), False
        elif not _fits(line, fullest):
            if not _is_tight_row(line, fullest) or step > max(1.1 * pitch, 1.7 * line.size):
                break
            last = n
        elif line.size > 1.15 * fullest.size:
            break
        else:
            is_parted |= step > 2.4 * line.size and step > 1.3 * pitch > 0
    first = start
    while first > earliest and _hangs(lines[first - 1], lines[first], lines[start], above=True):
        first -= 1
    end = last + 1
    while end < len(lines) and _hangs(lines[end], lines[end - 1], fullest, above=False):
        end += 1
    return first, end


def _shares_edges(line: Line, row: Line) -> bool:
    """Whether its figures end where the row's do."""
    ends = [run.right for run in row.runs[1:]]
    figures = [run for run in line.runs[1:] if cells.is_figure(run.text)]
    shared = sum(any(abs(run.right - end) < 0.5 * run.size for end in ends) for run in figures)
    return 2 * shared > len(figures)


def _bridges(line: Line, row: Line) -> int:
    """How many of the row's gaps the line writes across."""
    return sum(
        any(run.left < before.right and after.left + 1 < run.right for run in line.runs)
        for before, after in pairwise(row.runs)
    )


def _agree(one: Line, other: Line) -> bool:
    """Whether they could be rows of one table. A row of headings may span the other's cells."""
    fewer, more = sorted((one, other), key=lambda line: len(line.runs))
    if not 0.7 < one.size / other.size < 1.43:
        return False
    return 2 * _bridges(more, fewer) < len(fewer.runs) - 1 or _is_tight_row(fewer, more)


def _fits(line: Line, row: Line) -> bool:
    return len(line.runs) <= 2 and not _bridges(line, row) and not line.text.startswith("| ")


def _is_tight_row(line: Line, row: Line) -> bool:
    """Whether its words keep to the row's columns, though no wide gap parts them."""
    words = [word for run in line.runs for word in run.words]
    return all(
        any(abs(a - run.left) < 0.3 or abs(b - run.right) < 0.3 for a, b, _ in words)
        for run in row.runs
    ) and all(
        not a < run.left - 1 < b or len(row.runs) > 2 for run in row.runs[1:] for a, b, _ in words
    )


def _hangs(line: Line, neighbour: Line, row: Line, *, above: bool) -> bool:
    """Whether a line at a table's edge is the rest of a cell that wraps."""
    step = abs(line.y - neighbour.y)
    if _has_cells(line) or step > 1.6 * line.size:
        return False
    if not _fits(line, row):
        return above and neighbour is row and _is_tight_row(line, row)
    if step < 0.9 * line.size or line.runs[0].left > row.runs[0].right:
        return True
    return not above and line.text[:1].islower() and not row.text[:1].islower()


def _table(lines: list[Line], rules: list[Rule]) -> str | None:
    full = [line for line in lines if len(line.runs) > 1]
    if len(full) < 2 or all(line.fixed for line in full):
        return None
    if 2 * sum(bool(_LEADER.search(line.text)) for line in full) >= len(full) and (
        max(len(line.runs) for line in full) < 4 and all(line.text[-1] != "%" for line in full)
    ):
        return None  # a list of contents, which reads well as lines
    if _are_numbered(full):
        return None
    fullest = max(full, key=lambda line: len(line.runs))
    within = [line for line in lines if len(line.runs) > 1 or not _bridges(line, fullest)]
    if not 0 < len(between := cells.dividers(within)) < _MOST_COLUMNS:
        return None
    if len(full) < 4 and not _are_aligned(full):
        return None
    rows = in_rows(lines, cells.by_gaps(lines, between), crossing(rules, lines))
    is_sparse = 4 * sum(map(len, rows)) < len(rows) * len(between)  # as a chart's labels are
    return None if is_sparse or sum(len(row) > 1 for row in rows) < 2 else markdown(rows)


def _are_numbered(lines: list[Line]) -> bool:
    """Whether the first column only counts them, as in a bill, a list of notes or a listing."""
    firsts = [line.runs[0].text for line in lines]
    return all(len(line.runs) == 2 for line in lines) and all(
        a.isdecimal()
        and len(a) < 6
        and b == str(int(a) + 1)
        and not cells.is_figure(line.runs[1].text)
        for (a, b), line in zip(pairwise(firsts), lines, strict=False)
    )


def _are_aligned(lines: list[Line]) -> bool:
    """Two loose lines of justified prose may have gaps that meet by chance."""
    return any(
        abs(a.left - b.left) < 1
        or abs(a.left + a.right - b.left - b.right) < 2
        or (abs(a.right - b.right) < 1 and len(a.words) < 4)
        or (is_wide and a.left < b.right and b.left < a.right)
        for above, below in pairwise(lines)
        for before, a in pairwise(above.runs)
        for is_wide in [a.left - before.right > 2 * a.size]
        for b in below.runs[1:]
    )
