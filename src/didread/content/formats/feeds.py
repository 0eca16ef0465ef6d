"""XML that is written to be read: RSS and Atom feeds, and the words in an SVG drawing."""

from __future__ import annotations

import re
from dataclasses import replace
from html import escape, unescape
from typing import TYPE_CHECKING

from didread.content.formats.texts import of_text
from didread.content.html.page import fragment_as_markdown
from didread.text import urls
from didread.text.words import one_line
from didread.values.codes import Code
from didread.values.results import Failure, Page

if TYPE_CHECKING:
    from turbohtml.extract import Entry, Feed

_LABEL = ":is(text, foreignObject)"
_PLAIN_IN_ATOM = (
    ":is(feed, feed > entry) > :is(title, subtitle, summary, content)"
    ':is(:not([type]), [type="text"], [type="text/plain"])'
)
_CDATA_OR_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?:#?\w{1,32};)?", re.DOTALL)


@of_text
def read_feed(page: Page) -> Page:
    """A list of the entries. A feed too broken for that is left as XML, which loses nothing."""
    if not (feed := _parsed(page.text)):
        return page
    title = one_line(unescape(feed.title or ""))
    parts = [title and f"# {title}", fragment_as_markdown(feed.description or "", page.url)]
    parts += [_entry(entry, page.url) for entry in feed.entries] or ["The feed has no entries."]
    return replace(page, title=title, text="\n\n".join(filter(None, parts)))


@of_text
def read_drawing(page: Page) -> Page | Failure:
    import turbohtml

    labels = turbohtml.parse(page.text).select(f"{_LABEL}:not({_LABEL} *)")
    text = "\n".join(filter(None, (" ".join(each.stripped_strings) for each in labels)))
    if not text:
        return Failure(code=Code.UNSUPPORTED_TYPE)
    return replace(page, text=text, note="This is a drawing; only its labels are shown.")


def _parsed(xml: str) -> Feed | None:
    import turbohtml

    # Feeds are often written as HTML is, with `&nbsp;` and with a bare `&` in links.
    mended = _CDATA_OR_AMPERSAND.sub(lambda found: found[1] or escape(unescape(found[0])), xml)
    try:
        document = turbohtml.parse_xml(mended.lstrip())
    except turbohtml.HTMLParseError:
        return None
    # In Atom, text is plain unless it says that it is markup. From here on, all of it is markup.
    for field in document.select(_PLAIN_IN_ATOM):
        field.text = escape(field.text, quote=False).replace(
            "\n", "<br>" * (field.tag != "title") or " "
        )
    for title in document.select('feed title[type="html"]'):
        title.text = escape(turbohtml.parse(title.text).text)
    feed = document.feed()
    return feed if feed and (feed.entries or feed.type != "rdf") else None


def _entry(entry: Entry, feed_url: str) -> str:
    title = one_line(unescape(entry.title or ""), 500) or "Untitled"
    link = entry.link and urls.join(feed_url, entry.link)
    facts = (link, entry.published or entry.updated, entry.author)
    body = entry.content if isinstance(entry.content, str) else entry.summary
    parts = (
        f"## {title}",
        " | ".join(one_line(fact, 2000) for fact in facts if fact),
        fragment_as_markdown(body or "", link or feed_url),
    )
    return "\n\n".join(filter(None, parts))
