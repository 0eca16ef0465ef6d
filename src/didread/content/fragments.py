"""HTML that is all content, such as a feed's entry, as Markdown."""

from __future__ import annotations

from didread.content import blocks, html


def markdown(markup: str, url: str) -> str:
    return blocks.joined(html.visible_blocks(html.tree(markup, None), url).blocks) if markup else ""
