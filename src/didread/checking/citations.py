"""Where an answer cites: links, bare URLs and numbered sources."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from didread import urls

_CODE = re.compile(r"^```.*?^```|`[^`\n]+`|!\[[^\[\]]*\]\([^()]*\)", re.DOTALL | re.MULTILINE)
_URL = re.compile(r"https?://(?:[^\s<>\"`()\[\]。，、；（）]|\([^\s<>()]*\))+")
_MARKER = re.compile(r"(?<![A-Za-z_])\[\^?([1-9]\d{0,2})\](?![(:])")
_LIST_LINE = re.compile(r"^[ >*-]*(?:\[\^?(\d+)\]|(\d+)\.)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int


def without_code(answer: str) -> str:
    """The answer with code and images blanked out, so that places in it still hold."""
    return _CODE.sub(lambda code: " " * len(code[0]), answer)


def links(prose: str) -> Iterator[Mention]:
    for match in _URL.finditer(prose):
        url = urls.without_sentence_punctuation(match[0].rstrip("*'"))
        yield Mention(url.replace("\\", ""), match.start(), match.start() + len(url))


def markers_without_source(prose: str) -> Iterator[Mention]:
    listed = {bracketed or dotted for bracketed, dotted in _LIST_LINE.findall(prose)}
    for match in _MARKER.finditer(prose):
        if match[1] not in listed:
            listed.add(match[1])
            yield Mention(match[0], *match.span())
