"""HTML that is all content, such as a feed's entry, as Markdown."""

from __future__ import annotations

import contextlib

import turbohtml

from didread.content import hidden


def markdown(html: str, url: str) -> str:
    document = turbohtml.parse(html, positions=False)
    hidden.remove(document)
    with contextlib.suppress(ValueError):
        document.resolve_links(url)
    return document.to_markdown(turbohtml.Markdown(images=turbohtml.Markdown.Images(mode="ignore")))
