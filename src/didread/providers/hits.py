"""Search hits, from whatever a backend sent to what a model may be shown."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from email.utils import parsedate_to_datetime
from itertools import islice

from didread.errors import UsageError
from didread.providers.site.scope import Scope
from didread.text import urls
from didread.text.untrusted_json import Loose
from didread.text.words import count, one_line
from didread.values.codes import Code
from didread.values.results import Failure, Hit, Hits

SNIPPET_CHARS = 600

# No more of a reply is looked at, since this work is done on the event loop.
_MOST_ROWS = 500
_LONGEST_FIELD = 10_000

_URL = ("url", "link", "href")
_SNIPPET = ("snippet", "description", "content", "text", "body", "summary")
_PUBLISHED = ("published", "published_date", "publishedDate", "page_age", "date")


def hits_from(query: str, rows: Iterable[Loose], retrieved: str | None = None) -> Hits:
    """Backends differ in little but the names of their fields."""

    def first(row: Loose, names: Iterable[str]) -> str:
        return next((row[name].text for name in names if row[name].text), "")[:_LONGEST_FIELD]

    hits = (
        Hit(
            url=row.text or first(row, _URL),
            title=first(row, ["title"]),
            snippet=first(row, _SNIPPET) or " … ".join(h.text for h in row["highlights"].rows),
            published=first(row, _PUBLISHED),
            retrieved=retrieved,
        )
        for row in islice(rows, _MOST_ROWS)
    )
    return Hits(query=query, hits=tuple(hits))


def fit_to_show(
    found: Hits,
    most: int,
    allows_domain: Callable[[str], bool] = lambda _: True,
    site: str | None = None,
) -> Hits | Failure:
    """One hit a page, inside the domain rules and the site, each dated and of bounded length."""
    distinct: dict[str, Hit] = {}
    for hit in found.hits[:_MOST_ROWS]:
        with contextlib.suppress(UsageError):
            url = urls.without_password(urls.tidy(str(hit.url or "")))
            distinct.setdefault(urls.identity(url), replace(hit, url=url))
    if found.hits and not distinct:
        return Failure(code=Code.PROVIDER_ERROR)
    allowed = [hit for hit in distinct.values() if allows_domain(urls.host(hit.url))]
    notes = [found.note]
    if outside := len(distinct) - len(allowed):
        notes.append(f"Left out: {count(outside, 'result')} outside the domains that are allowed.")
    if site:
        scope = Scope.of(site)
        allowed = [hit for hit in allowed if scope.holds(hit.url)]
    hits = tuple(map(_tidied, allowed[:most]))
    text = "\n\n".join(hit.for_model() for hit in hits)
    return replace(found, hits=hits, text=text, note=" ".join(filter(None, notes)))


def _tidied(hit: Hit) -> Hit:
    return replace(
        hit,
        title=one_line(str(hit.title or "")),
        snippet=one_line(str(hit.snippet or ""), SNIPPET_CHARS),
        published=iso_day(hit.published),
        retrieved=iso_day(hit.retrieved) or time.strftime("%Y-%m-%d", time.gmtime()),
    )


def iso_day(written: object) -> str | None:
    with contextlib.suppress(ValueError):
        return date.fromisoformat(str(written)[:10]).isoformat()
    with contextlib.suppress(ValueError, OverflowError):
        return parsedate_to_datetime(str(written or "")).date().isoformat()
    return None
