"""What a page declares about itself. Nothing here is guessed from its prose."""

from __future__ import annotations

import contextlib
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from turbohtml import Document, unescape

from didread.content.html.hidden import visible
from didread.text import untrusted_json
from didread.text.words import one_line

_AUTHOR_TAGS = ("author", "citation_author", "article:author", "dc.creator", "parsely-author")
_DATE_TAGS = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "date", "pubdate"),
    *("publish-date", "publish_date", "parsely-pub-date"),
)
_DAY = re.compile(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)")
_DAY_IN_WORDS = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,3}(?![\w-])")
_ABOUT_OTHER_THINGS = ("Comment", "Review", "ImageObject", "WebSite", "Organization", "Person")

Thing = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    author: str | None
    date: str | None  # as 2024-03-09
    language: str | None
    description: str
    types: str  # the Open Graph and schema.org types, in lower case


def read(document: Document) -> Metadata:
    tags: dict[str, str] = {}
    for meta in document.iter_elements("meta"):
        name = meta.attr("name") or meta.attr("property") or meta.attr("itemprop")
        if content := meta.attr("content"):
            tags.setdefault((name or meta.attr("http-equiv") or "").lower(), content)
    things = list(_linked_data(document))
    works = [thing for thing in things if thing.get("@type") not in _ABOUT_OTHER_THINGS]
    return Metadata(
        title=next(filter(None, map(_line, _titles(document, tags))), ""),
        author=next(filter(_is_name, map(_line, _authors(document, tags, works, things))), None),
        date=next(filter(None, map(_day, _dates(document, tags, works))), None),
        language=_language(document, tags),
        description=_line(tags.get("description") or tags.get("og:description")),
        types=" ".join([tags.get("og:type", ""), *(str(t.get("@type")) for t in things)]).lower(),
    )


def _linked_data(document: Document) -> Iterator[Thing]:
    for script in document.iter_elements("script"):
        if script.attr("type") == "application/ld+json":
            try:
                data = untrusted_json.loads(script.text, strict=False)
            except ValueError:
                continue
            for item in _listed(data):
                if isinstance(item, dict):
                    yield from (t for t in _listed(item.get("@graph", item)) if isinstance(t, dict))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _line(value: object) -> str:
    return one_line(visible(value)) if isinstance(value, str) else ""


def _titles(document: Document, tags: dict[str, str]) -> Iterator[str | None]:
    titles = document.iter_elements("title")
    yield next((title.text for title in titles if not title.closest("svg")), None)
    yield tags.get("og:title")


def _authors(
    document: Document, tags: dict[str, str], works: list[Thing], things: list[Thing]
) -> Iterator[str | None]:
    names_by_id = {str(t["@id"]): t.get("name") for t in things if "@id" in t}
    for work in works:
        names = [
            author.get("name") or names_by_id.get(str(author.get("@id")))
            if isinstance(author, dict)
            else author
            for author in _listed(work.get("author"))
        ]
        yield unescape(", ".join(dict.fromkeys(filter(_is_name, map(_line, names)))))
    yield from map(tags.get, _AUTHOR_TAGS)
    if byline := document.select_one('[itemprop="author"] [itemprop="name"], a[rel="author"]'):
        yield byline.text


def _is_name(text: str) -> bool:
    return bool(text) and not text.startswith(("http:", "https:"))


def _dates(document: Document, tags: dict[str, str], works: list[Thing]) -> Iterator[object]:
    yield from (work.get("datePublished") for work in works)
    yield from map(tags.get, _DATE_TAGS)
    for selector in ('time[itemprop="datePublished"], time[pubdate]', "article time[datetime]"):
        if stamp := document.select_one(selector):
            yield stamp.attr("datetime")


def _day(value: object) -> str | None:
    if not (text := _line(value)):
        return None
    if numbers := _DAY.match(text):
        with contextlib.suppress(ValueError):
            return datetime.date(*map(int, numbers.groups())).isoformat()
    for spelling in _DAY_IN_WORDS:
        with contextlib.suppress(ValueError):
            return datetime.datetime.strptime(text, spelling).date().isoformat()
    return None


def _language(document: Document, tags: dict[str, str]) -> str | None:
    root = document.root
    declared = root and (root.attr("lang") or root.attr("xml:lang"))
    declared = declared or tags.get("content-language") or tags.get("og:locale") or ""
    tag = _LANGUAGE.match(declared.strip().replace("_", "-"))
    return tag[0] if tag else None
