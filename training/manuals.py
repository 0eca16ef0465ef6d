"""Pages of manuals as training examples. Their generators mark the content."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from turbohtml import Element

from benchmarks import manuals
from benchmarks.manuals import Manual
from didread.content.html import metadata, page
from didread.content.html.links import Links
from didread.content.selection.survey import Survey
from training.examples import Example

PAGES = 30  # of each package


def load(chosen: tuple[Manual, ...] = manuals.TRAINING + manuals.DEVELOPMENT) -> Iterator[Example]:
    for manual in chosen:
        for url, body in manuals.pages(manual, PAGES):
            if found := example(manual, url, body):
                yield found


def example(manual: Manual, url: str, body: bytes) -> Example | None:
    document = page.tree(body, None)
    declared = metadata.read(document)
    # Empty anchors at an element's two ends say which blocks it holds.
    regions = [(element, 1) for element in document.select(manual.content)]
    regions += [(element, 0) for element in document.select(manual.furniture or ":not(*)")]
    for number, (element, _) in enumerate(regions):
        element.insert(0, Element("hr", {"id": f"start {number}"}))
        element.append(Element("hr", {"id": f"end {number}"}))
    layout = page.visible_blocks(document, Links(url, url))
    if len(layout.blocks) < 3:
        return None
    label = np.zeros(len(layout.blocks), np.float32)
    for number, (_, is_content) in enumerate(regions):
        start, end = (layout.anchors.get(f"{edge} {number}", 0) for edge in ("start", "end"))
        label[start:end] = is_content
    survey = Survey(layout, declared, url)
    # A name of three letters matters as much as the paragraph under it.
    weight = np.minimum(survey.length, 200) + 40
    weight = np.minimum(weight / weight.sum(), 0.1)
    truth = {"id": url, "url": f"https://{manual.package.replace('.', '')}.example/"}
    return Example(truth | {"type": "manual"}, survey, label, np.float32(weight))
