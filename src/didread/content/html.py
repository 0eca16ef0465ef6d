"""HTML to Markdown."""

from __future__ import annotations

from didread.codes import Code
from didread.content import walls
from didread.results import Failure, Page
from didread.words import one_line, printable

_NEVER_SEEN = (
    "script, style, noscript, template, svg, [hidden],"
    '[style*="display:none" i], [style*="display: none" i]'
)
_FURNITURE = "nav, aside, body > header, body > footer"
_LONGEST_REFRESH_WAIT = 10


def read(body: bytes | str, encoding: str | None, url: str, requested_url: str) -> Page | Failure:
    import turbohtml

    try:
        document = turbohtml.parse(body, encoding=encoding, detect_encoding=True, positions=False)
    except LookupError:
        return read(body, None, url, requested_url)
    refresh = document.meta_refresh(url)
    moved_to = refresh[1] if refresh and refresh[0] <= _LONGEST_REFRESH_WAIT else None
    scripted = document.select_one("script") is not None
    title = one_line(found.text) if (found := document.select_one("title")) else ""
    document.resolve_links(document.base_url(url))
    options = turbohtml.Markdown(
        images=turbohtml.Markdown.Images(mode="ignore"),
    )
    whole = printable(document.remove(_NEVER_SEEN).to_markdown(options))
    text = printable(document.remove(_FURNITURE).to_markdown(options)) or whole
    if moved_to and moved_to != url and len(text) < walls.LITTLE_TEXT:
        return Failure(code=Code.REDIRECTED_AWAY, moved_to=moved_to)
    headlines = [title, *(heading.text for heading in document.select("h1")[:2])]
    code = walls.from_text(headlines, text, url, requested_url)
    if code:
        return Failure(code=Code.NEEDS_JS if scripted and code is Code.EMPTY_PAGE else code)
    thin = scripted and len(text) < 400
    return Page(title=title, text=text, whole_text=whole * (whole != text), may_need_js=thin)
