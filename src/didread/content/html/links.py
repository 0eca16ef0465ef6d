"""Links as Markdown: absolute, and only where they lead to another page."""

from __future__ import annotations

import re

import ada_url

from didread.content.html.hidden import TooMuch
from didread.text import urls

MOST_MARKUP = 30_000_000  # a long base address is repeated in every link
_LONGEST_TARGET = 1000
_SCHEMES = ("http://", "https://", "mailto:", "ftp://")
_PERMALINK_SIGNS = frozenset({"#", "¶", "§", "🔗", "↩", "↩\ufe0e", "↑", "^"})
# Most addresses need no parsing: all is ASCII that stays as it is, and no step is "." or "..".
_PLAIN = re.compile(r"(?:https?://[a-z0-9.-]++|(?!//))(?:/(?!\.)[\w.~%=&?#+,:@-]*+)++", re.ASCII)
_PLAIN_NAME = re.compile(r"\w[\w.-]*+(?:#[\w.-]*+)?", re.ASCII)  # of a file beside this one
_SIMPLE_PARENTHESES = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")


class Links:
    def __init__(self, page_url: str, base_url: str) -> None:
        self._base = base_url if len(base_url) <= _LONGEST_TARGET else page_url[:_LONGEST_TARGET]
        self._root = self._resolved("/").removesuffix("/")
        self._folder = self._resolved(".")
        self._page = urls.without_fragment(page_url)
        self._room = MOST_MARKUP

    def written(self, text: str, href: str) -> str:
        if text in _PERMALINK_SIGNS and "#" in href:
            return ""
        if not (target := self.target(href)) or text == target.removeprefix("mailto:"):
            return text
        if ("[" in text or "]" in text) and text.count("[") != text.count("]"):
            text = text.replace("[", r"\[").replace("]", r"\]")
        self._room -= len(target)
        if self._room < 0:
            raise TooMuch(MOST_MARKUP, "characters of link addresses")
        return f"[{text}]({target})"

    def target(self, href: str) -> str:
        """The absolute address, if it is another page's. `#/route` is, in a one-page app."""
        if not href or len(href) > _LONGEST_TARGET:
            return ""
        if href[0] == "#" and (len(href) < 3 or href[1] not in "/!"):
            return ""
        if _PLAIN.fullmatch(href):
            target = self._root + href if href[0] == "/" else href
        elif _PLAIN_NAME.fullmatch(href) and self._folder:
            target = self._folder + href
        else:
            target = self._resolved(href)
        page = urls.without_fragment(target) if "#" in target else target
        return target if page != self._page and target.startswith(_SCHEMES) else ""

    def _resolved(self, href: str) -> str:
        try:
            target = ada_url.URL(href, base=self._base or None).href.replace(" ", "%20")
        except ValueError:
            return ""
        if _SIMPLE_PARENTHESES.fullmatch(target):
            return target
        return target.replace("(", "%28").replace(")", "%29")
