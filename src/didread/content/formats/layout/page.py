"""A page's runs as Markdown: paragraphs, headings, listings and tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from didread.content.formats.layout import columns, grids, tables
from didread.content.formats.layout.lines import Line, Rule, Run, mend, unwrapped
from didread.content.formats.listings import as_prose, fenced

_WIDEST_INDENT = 60


def markdown(runs: list[Run], level: list[Rule], upright: list[Rule]) -> str:
    """A line that ends in a hyphen is followed by a line break, or by \\v in a table."""
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[round(run.size, 1)] += len(run.words)
    usual_size = max(sizes, key=sizes.__getitem__, default=0)
    level = grids.joined(level)
    blocks: list[str] = []
    for lines in columns.in_order(grids.take(runs, level, grids.joined(upright))):
        for line in lines:
            if len(line.runs) > 1 and not any(map(_is_grid, line.runs)):
                mend(line)
        for kind, parts in groupby(_with_tables(lines, level), type):
            if kind is str:
                blocks += map(str, parts)
            else:
                blocks += _prose([part for part in parts if isinstance(part, Line)], usual_size)
    return "\n\n".join(blocks)


def _is_grid(run: Run) -> bool:
    return "\n" in run.words[0][2]


def _with_tables(lines: list[Line], level: list[Rule]) -> Iterator[Line | str]:
    for has_grid, group in groupby(lines, lambda line: any(map(_is_grid, line.runs))):
        if not has_grid:
            yield from tables.among(list(group), level)
            continue
        for line in group:
            for run in line.runs:
                yield run.words[0][2] if _is_grid(run) else Line(line.y, line.size, [run])


def _prose(lines: list[Line], usual_size: float) -> Iterator[str]:
    steps = sorted((below.y - above.y) / below.size for above, below in pairwise(lines))
    leading = min(max(steps[len(steps) // 4], 1.1), 2.4) if len(steps) > 2 else 1.3
    paragraphs = [[lines[0]]]
    for above, line in pairwise(lines):
        is_apart = line.y - above.y > 1.2 * leading * line.size
        if is_apart or not 0.85 < line.size / above.size < 1.18:
            paragraphs.append([])
        paragraphs[-1].append(line)
    for is_listing, group in groupby(paragraphs, lambda each: all(line.fixed for line in each)):
        if is_listing:
            yield _listing(list(group))
        else:
            yield from (_paragraph(each, usual_size) for each in group)


def _paragraph(lines: list[Line], usual_size: float) -> str:
    text = "\n".join([line.text for line in lines])
    is_heading = lines[0].size > 1.18 * usual_size and len(lines) < 3 and 3 < len(text) < 120
    if is_heading and text[-1] not in ".,;" and any(map(str.isalpha, text)):
        return "### " + unwrapped(text)
    return as_prose(text)


def _listing(paragraphs: list[list[Line]]) -> str:
    """With its indents and columns, which spaces keep in a fixed-width font."""
    margin = min(line.runs[0].left for lines in paragraphs for line in lines)
    left, right, word = paragraphs[0][0].runs[0].words[0]
    size = paragraphs[0][0].size
    pitch = min(max((right - left) / len(word.strip() or " "), 0.45 * size), 0.65 * size)

    def typed(line: Line) -> str:
        text = ""
        for run in line.runs:
            spaces = round((run.left - margin) / pitch) - len(text)
            text += " " * max(bool(text), min(spaces, _WIDEST_INDENT)) + run.text
        return text

    text = "\n\n".join("\n".join(map(typed, lines)) for lines in paragraphs)
    # One line is an address or a name, as likely as not.
    return fenced(text) if "\n" in text else as_prose(text)
