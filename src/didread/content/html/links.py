"""Links as Markdown: absolute, and only where they lead to another page."""

from __future__ import annotations

import re

import ada_url

_LONGEST_TARGET = 1000
_SCHEMES = ("http://", "https://", "mailto:", "ftp://")
_PERMALINK_SIGNS = frozenset({"#", "¶", "§", "🔗", "↩", "↩\ufe0e", "↑", "^"})
# Most addresses need no parsing: all is ASCII that stays as it is, and no step is "." or "..".
_PLAIN = re.compile(r"(?:https?://[a-z0-9.-]+|(?!//))(?:/(?!\.)[\w.~%=&?#+,:@-]*)+", re.ASCII)
_SIMPLE_PARENTHESES = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")


class Links:
    def __init__(self, page_url: str, base_url: str) -> None:
        self._base = base_url if len(base_url) <= _LONGEST_TARGET else page_url[:_LONGEST_TARGET]
        self._root = self._resolved("/").removesuffix("/")
        self._page = page_url.partition("#")[0]

    def written(self, text: str, href: str) -> str:
        if text in _PERMALINK_SIGNS and "#" in href:
            return ""
        if not href or href[0] == "#" or len(href) > _LONGEST_TARGET:
            return text
        if _PLAIN.fullmatch(href):
            target = self._root + href if href[0] == "/" else href
        else:
            target = self._resolved(href)
        leads_away = target.startswith(_SCHEMES) and target.partition("#")[0] != self._page
        if not leads_away or text == target.removeprefix("mailto:"):
            return text
        if text.count("[") != text.count("]"):
            text = text.replace("[", r"\[").replace("]", r"\]")
        return f"[{text}]({target})"

    def _resolved(self, href: str) -> str:
        try:
            target = ada_url.URL(href, base=self._base or None).href.replace(" ", "%20")
        except ValueError:
            return ""
        if _SIMPLE_PARENTHESES.fullmatch(target):
            return target
        return target.replace("(", "%28").replace(")", "%29")
