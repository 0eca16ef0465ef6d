"""HTML to Markdown."""

from __future__ import annotations

from didread.content import walls
from didread.results import Failure, Page
from didread.words import one_line, printable

_NEVER_SEEN = (
    "script, style, noscript, template, svg, [hidden],"
    '[style*="display:none" i], [style*="display: none" i]'
)
_FURNITURE = "nav, aside, body > header, body > footer"


def read(body: bytes | str, encoding: str | None, url: str, requested_url: str) -> Page | Failure:
    import turbohtml

    try:
        document = turbohtml.parse(body, encoding=encoding, detect_encoding=True, positions=False)
    except LookupError:
        return read(body, None, url, requested_url)
    evidence = walls.inspect(document, body, url)
    title = one_line(found.text) if (found := document.select_one("title")) else ""
    document.resolve_links(document.base_url(url))
    options = turbohtml.Markdown(images=turbohtml.Markdown.Images(mode="ignore"))
    whole = printable(document.remove(_NEVER_SEEN).to_markdown(options))
    text = printable(document.remove(_FURNITURE).to_markdown(options)) or whole
    page = Page(
        url=url,
        requested_url=requested_url,
        title=title,
        text=text,
        whole_text=whole if whole != text else "",
    )
    return walls.judge(page, evidence)
