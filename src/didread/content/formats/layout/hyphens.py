"""Hyphens at the ends of lines: those that split a word go, and a word's own stay."""

from __future__ import annotations

import re
from collections import Counter

_BREAK = re.compile(r"-[\n\v](?=[^\W_])")
_HEAD = re.compile(r"[^\W_]{1,40}-?")
_TERM = re.compile(r"[^\W_]++(?:-[^\W_]++)*+")
_OPENING = re.compile(
    r"^(?:[(“‘«„\"']|[^\W\d]{1,5}['’])+"
)  # with an elision, as in "d'ini-ziativa"
_FENCED = re.compile(r"(^```++$.*?^```++$)", re.MULTILINE | re.DOTALL)
# English words that keep their hyphen before or after nearly any other.
_OPENERS = {"self", "non", "well", "half", "cross", "long", "short", "high", "low", "full", "ill"}
_OPENERS |= {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
_OPENERS |= {"one", "two", "three", "four", "five", "first", "second", "third", "quasi"}
_CLOSERS = {"based", "term", "known", "free", "related", "specific", "owned", "year", "scale"}


def rejoined(pages: list[str]) -> list[str]:
    """With each word that a line's end split made whole, and its hyphen kept if it is its own.

    The rest of the document tells: by how it spells that word, or by whether it splits any.
    """
    if not (breaks := [_halves(found) for page in pages for found in _BREAK.finditer(page)]):
        return pages
    known = {term for word in set("\n".join(pages).lower().split()) for term in _TERM.findall(word)}
    verdicts = Counter(_by_example(*halves, known) for halves in breaks)
    splits_words = verdicts[""] >= verdicts["-"] / 2 and (
        verdicts[""] > 0 or len(breaks) > len(known) / 200
    )

    def hyphen(found: re.Match[str]) -> str:
        before, after = _halves(found)
        if not before or not before[-1].isalnum():
            return found[0].replace("\v", " ")
        if after in ("and", "or", "und", "oder"):  # as in "pre- and post-war"
            return "- "
        if (example := _by_example(before, after, known)) is not None:
            return example
        is_plain = _OPENING.sub("", before).isalpha() and after.isalpha()
        is_compound = before.lower() in _OPENERS or after in _CLOSERS
        is_split = is_plain and before[-1].islower() and after.islower() and len(before) > 1
        return "" if splits_words and is_split and not is_compound else "-"

    def outside_listings(page: str) -> str:
        parts = _FENCED.split(page) if "```" in page else [page]
        parts[::2] = [_BREAK.sub(hyphen, part).replace("\v", " ") for part in parts[::2]]
        return "".join(parts)

    return [outside_listings(page) for page in pages]


def _halves(found: re.Match[str]) -> tuple[str, str]:
    before = found.string[max(0, found.start() - 80) : found.start()].rpartition(" ")[2]
    after = _HEAD.match(found.string, found.end())
    return before.rpartition("\n")[2], after[0] if after else ""


def _by_example(before: str, after: str, known: set[str]) -> str | None:
    if "/" in before or "@" in before:
        return "-"
    start, end = "".join(_TERM.findall(before.lower())[-1:]), after.lower().rstrip("-")
    if f"{start}-{end}" in known:
        return "-"
    is_word = start + end in known or start.rpartition("-")[2] + end in known
    return "" if is_word and not end.isdigit() else None
