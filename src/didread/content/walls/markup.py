"""What a page's markup says about it, apart from its text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from didread.text import urls
from didread.values.codes import Code

if TYPE_CHECKING:
    from turbohtml import Document, Element

COUNTED = ("img", "input", "script", "meta", "link", "button")

_MOST_ELEMENTS = 40  # of any one kind; nested ones would otherwise cost the square of their number
_END = 12_000  # bytes; a large wall is mostly one script or picture, with its marks around it
_MOUNT_IDS = ("root", "app", "__next", "__nuxt", "___gatsby", "react-root", "app-root", "svelte")
_MOUNTS = ("main", f"div:is({', '.join(f'#{n}' for n in _MOUNT_IDS)})")
_OUT_OF_THE_WAY = (
    "header, nav, aside, footer, dialog, [hidden], [aria-hidden=true], [role=dialog],"
    '[style*="display:none" i], [style*="display: none" i],'
    "[class*=modal i], [class*=dropdown i], [class*=popup i], [class*=widget i], #sidebar, .sidebar"
)
_JAVASCRIPT = re.compile("javascript", re.IGNORECASE)
_NOT_FREE = re.compile(r'isAccessibleForFree"\s*:\s*"?[Ff]alse')


@dataclass(frozen=True)
class Refresh:
    delay: float
    target: str


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The defaults stand for text that came with no markup."""

    source: bytes | str = ""
    title: str = ""  # as written, with the site's name
    scripted: bool = False
    framed: bool = False  # a browser would show other pages inside it
    empty_mount: bool = False  # the element that a script would fill is there, and has no text
    password_field: bool = False  # in the body of the page, not in a menu or a dialog
    form_words: str = ""  # prompts and buttons, which are no part of the text
    asks_for_scripts: bool = False
    dated: bool = False  # as an article is
    described: bool = False  # for search engines
    unindexed: bool = False
    tags: Mapping[str, int] = field(default_factory=dict)  # how many of each of `COUNTED`
    declares_paywall: bool = False
    refresh: Refresh | None = None

    @property
    def marks(self) -> dict[str, Code]:
        """What the source holds that only a wall's does."""
        return self._found[0]

    @property
    def hints(self) -> dict[str, Code]:
        """What it holds that a wall's does, and some real pages' too."""
        return self._found[1]

    @cached_property
    def _found(self) -> list[dict[str, Code]]:
        from didread.content.walls import sieve  # which loads numpy, so only for short pages

        ends = (self.source[:_END], self.source[max(_END, len(self.source) - _END) :])
        source = b"".join(e.encode(errors="replace") if isinstance(e, str) else e for e in ends)
        return sieve.found_in(source, "markup", "hints")


def inspect(document: Document, body: bytes | str, url: str) -> Evidence:
    """What the markup says, taken before anything is removed from the tree."""
    # Each selector starts with one tag name, which the parser looks up in an index.
    tags = {name: len(document.select(name)) for name in COUNTED}
    declarations = document.select("script[type='application/ld+json']")
    title = document.select_one("title")
    return Evidence(
        source=body,
        title=title.text if title else "",
        scripted=tags["script"] > len(declarations),
        framed=any(document.select_one(frame) is not None for frame in ("frame", "iframe[src]")),
        empty_mount=any(_is_empty(document.select_one(mount)) for mount in _MOUNTS),
        password_field=any(
            not each.closest(_OUT_OF_THE_WAY)
            for each in document.select("input[type=password]")[:_MOST_ELEMENTS]
        ),
        form_words=" ".join(_words_of(each) for each in document.select("input")[:_MOST_ELEMENTS]),
        asks_for_scripts=any(
            _JAVASCRIPT.search(each.text[:500])
            for each in document.select("noscript")[:_MOST_ELEMENTS]
        ),
        dated=document.select_one("meta[property='article:published_time']") is not None,
        described=document.select_one("meta[name=description i]:not([content=''])") is not None,
        unindexed=document.select_one("meta[name=robots i][content*=noindex i]") is not None,
        tags=tags,
        declares_paywall=any(_NOT_FREE.search(each.text) for each in declarations)
        or document.select_one("meta[property='article:content_tier'][content=locked]") is not None,
        refresh=_refresh(document, url),
    )


def _words_of(field: Element) -> str:
    kind = field.attr("type") or ""
    said = field.attr("value" if kind == "submit" else "placeholder") or ""
    return " ".join(f"{said[:60]} {'password' * (kind == 'password')}".split())


def _is_empty(element: Element | None) -> bool:
    return element is not None and next(element.stripped_strings, None) is None


def _refresh(document: Document, url: str) -> Refresh | None:
    try:
        found = document.select_one("meta[http-equiv=refresh i]") and document.meta_refresh(url)
    except ValueError:  # the target is no URL
        return None
    if not found:
        return None
    delay, target = found
    elsewhere = urls.without_fragment(target) != urls.without_fragment(url)
    return Refresh(delay, target) if elsewhere and target.startswith(("http:", "https:")) else None
