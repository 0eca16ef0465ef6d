"""The answer as HTML, a block at a time, each with its findings and its evidence."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate

from markdown_it import MarkdownIt
from markupsafe import Markup

from didread.checking import Citation, Finding, Verdict
from didread.text.words import printable

# A citation passes through the Markdown renderer as a number between two private characters.
_OPEN, _CLOSE = "\ue000", "\ue001"
_PLACEHOLDER = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
_LINK = re.compile(
    r"\[((?:[^\[\]\n]|\[[^\[\]\n]{0,20}\]){0,300})\]\((?:[^()\n]|\([^()\n]{0,200}\)){1,2000}\)"
)

# The answer is a model's text: it gets no raw HTML, no images and no links but our own.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "link", "autolink", "reference"])
)

Chip = Callable[[str, list[Citation]], Markup]


@dataclass
class Passage:
    start: int
    html: Markup = field(default_factory=Markup)
    citations: list[Citation] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def evidence(self) -> list[Citation]:
        return list({(c.url, c.evidence): c for c in self.citations if c.evidence}.values())


def passages(answer: str, verdict: Verdict, chip: Chip) -> list[Passage]:
    """`chip(label, citations)` draws the citations that stand at one place."""
    starts = _block_starts(answer)
    found = [Passage(start) for start in starts]
    for citation in sorted(verdict.citations, key=lambda citation: citation.start):
        found[bisect_right(starts, citation.start) - 1].citations.append(citation)
    for finding in verdict.findings:
        if finding.start is not None:
            found[bisect_right(starts, finding.start) - 1].findings.append(finding)
    for passage, end in zip(found, [*starts[1:], len(answer)], strict=True):
        passage.html = _rendered(answer[passage.start : end], passage, chip)
    return found


def _block_starts(answer: str) -> list[int]:
    """Where each outermost block, and each item of an outermost list, begins."""
    line_starts = [0, *accumulate(len(line) + 1 for line in answer.split("\n"))]
    blocks = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    lines = {
        token.map[0]
        for token in blocks.parse(answer.replace("\r", " "))
        if token.map and token.level == (token.type == "list_item_open")
    }
    return sorted({0, *(line_starts[line] for line in lines)})


def _rendered(text: str, passage: Passage, chip: Chip) -> Markup:
    text = text.replace(_OPEN, "\ufffd")
    links = list(_LINK.finditer(text)) if passage.citations else []
    link_starts = [link.start() for link in links]
    places: list[tuple[str, list[Citation]]] = []
    pieces, reached = [], 0
    for citation in passage.citations:
        start, end = citation.start - passage.start, citation.end - passage.start
        label = text[start:end]
        if (nearest := bisect_right(link_starts, start)) and start < links[nearest - 1].end():
            (start, end), label = links[nearest - 1].span(), links[nearest - 1][1]
        if start < reached:
            places[-1][1].append(citation)  # as in [1, 2]
            continue
        pieces += [text[reached:start], f"{_OPEN}{len(places)}{_CLOSE}"]
        places.append((label, [citation]))
        reached = end
    html = _MARKDOWN.render(printable("".join(pieces) + text[reached:]))
    return Markup(_PLACEHOLDER.sub(lambda number: chip(*places[int(number[1])]), html))
