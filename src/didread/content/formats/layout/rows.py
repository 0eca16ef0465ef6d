"""A table's lines as rows: which line starts one, and which is the rest of cells that wrap."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from didread.content.formats.layout.cells import Cells, is_figure, is_record
from didread.content.formats.layout.lines import Line, Rule, Run, reads_leftward, unwrapped

Row = dict[int, list[Run]]


def in_rows(lines: list[Line], table: list[Cells], rules: Sequence[float]) -> list[Row]:
    """`rules` are the heights of the rules that cross the table, and part it into bands."""
    bands = [bisect(rules, line.y - 0.3 * line.size) for line in lines]
    pitches = [below.y - above.y for above, below in pairwise(lines)]
    loose = 1.1 * _leading(lines, table) + 0.8
    # Rows that are set apart, by rules or by space, tell which lines are not rows.
    is_ruled = len(set(bands)) > max(2 + (len(lines) > 8), len(lines) / 12)
    is_spaced = sum(pitch > loose for pitch in pitches[1:]) >= max(1, len(lines) / 8)
    with_rows = _bands_with_several_rows(bands, table)
    # The lines above a rule near the top are headings.
    first_record = next((n for n, cells in enumerate(table[:8]) if is_record(cells)), 0)
    body = bands[max(first_record, min(3, len(bands) - 1))]
    first_column = min(min(cells) for cells in table)
    rows: list[Row] = []
    for n, cells in enumerate(table):
        if not n or bands[n] != bands[n - 1]:
            goes_on = False
        elif is_ruled and bands[n] not in with_rows:
            goes_on = True
        elif pitches[n - 1] > loose or _has_figure_under_figure(rows[-1], cells):
            goes_on = False
        elif pitches[n - 1] < 0.8 * lines[n].size:  # cells that are centred on their row's height
            goes_on = True
        else:
            is_heading = bands[n] < body and bands[n] not in with_rows
            wraps = is_heading or _wraps(rows[-1], cells, first_column, is_spaced=is_spaced)
            goes_on = wraps and not _spans(rows[-1], cells)
        if not goes_on:
            rows.append({})
        for column, run in cells.items():
            rows[-1].setdefault(column, []).append(run)
    return rows


def _bands_with_several_rows(bands: list[int], table: list[Cells]) -> set[int]:
    lines = list(zip(bands, table, strict=True))
    records = Counter(band for band, cells in lines if is_record(cells))
    # A cell may hold a second figure, if most rows are ruled off singly.
    is_single = len(records) > 2 and 2 * sum(n == 1 for n in records.values()) > len(records)
    width = max(map(len, table))
    entries = Counter(
        band
        for band, cells in lines
        if len(cells) == width and all(run.text[:1].isupper() for run in cells.values())
    )
    several = {band for band, n in records.items() if n > (3 if is_single else 1)}
    return several | {band for band, n in entries.items() if n > 2}


def _has_figure_under_figure(row: Row, cells: Cells) -> bool:
    return any(is_figure(row[c][-1].text) and is_figure(cells[c].text) for c in row.keys() & cells)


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


def _spans(row: Row, cells: Cells) -> bool:
    """Whether a heading above stands over several of these."""
    return any(
        sum(run.left < runs[-1].right and runs[-1].left < run.right for run in cells.values()) > 1
        for runs in row.values()
    )


def _wraps(row: Row, cells: Cells, first_column: int, *, is_spaced: bool) -> bool:
    """By its words, and by whether the table leaves more space than this between rows."""
    stacked = {c: (row[c][-1].text, run.text) for c, run in cells.items() if c in row}
    if first_column not in cells:
        if is_spaced or is_record(cells):
            return is_spaced
        is_whole = len(cells) > max(1, len(row) - 2)  # as a row whose first cell is empty is
        return len(stacked) == len(cells) and any(
            below[:1].islower() or (not is_whole and (" " in above or above[-1:] in "-,/"))
            for above, below in stacked.values()
        )
    if first_column not in row:
        return is_spaced and bool(stacked)
    above, below = stacked[first_column]
    runs_on = below[:1].islower() and not row[first_column][0].text[:1].islower()
    if len(stacked) == 1 and runs_on and " " in above:
        return True
    if len(row) == 1 or (len(cells) == 1 and is_record({c: runs[0] for c, runs in row.items()})):
        # Accounts have labels that wrap, and labels of sections, which are rows.
        is_open = above.count(" ") > 3 or below[:1].islower() or below[:1] == "("
        return is_spaced and is_open and ":" not in (above[-1:], below[-1:])
    is_whole = len(cells) >= len(row)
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


def _text_of(runs: list[Run]) -> str:
    text = "\n".join([run.text for run in runs]).replace("|", r"\|")
    if text.endswith((". .", "....")):  # dots that lead the eye to the next cell
        text = text.rstrip(". ") or text
    return unwrapped(text)


def markdown(rows: list[Row]) -> str:
    columns = sorted({column for row in rows for column in row})
    texts = [[_text_of(row[c]) if c in row else "" for c in columns] for row in rows]
    if reads_leftward("".join(texts[0])):
        texts = [row[::-1] for row in texts]
    texts.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in texts)
