"""Links in a page's Markdown. Every pattern is possessive, so that it never backtracks."""

from __future__ import annotations

import re

_LABEL = r"(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+"
_ADDRESS = r"[^\s()]{0,2000}+(?:\([^\s()]{0,200}+\)[^\s()]{0,2000}+){0,10}+"
_TITLE = r'(?: "[^"\n]{0,200}+")?'

LINK_TARGET = rf"\]\({_ADDRESS}{_TITLE}\)"  # all of a link after its label
LINK = re.compile(rf"\[({_LABEL}){LINK_TARGET}")  # its one group is the label
ABSOLUTE_TARGET = re.compile(rf"\]\((https?://{_ADDRESS})\)")  # with no title

_LABELLED_TARGET = re.compile(rf"\[({_LABEL})\]\(({_ADDRESS}){_TITLE}\)|(https?://{_ADDRESS})")
_TARGET = re.compile(rf"\]\(({_ADDRESS}){_TITLE}\)")


def link_targets(text: str) -> list[str]:
    """Each link's address as it is written, which may be relative."""
    return [address.strip("<>") for address in _TARGET.findall(text) if address]


def links_in(text: str) -> list[tuple[str, str]]:
    """Each link's label and address. An address that stands by itself has no label."""
    return [
        (label, address.strip("<>") or bare.rstrip(".,;:!?*`'\">]"))
        for label, address, bare in _LABELLED_TARGET.findall(text)
        if address or bare
    ]


def without_link_targets(text: str) -> str:
    """With `[label]` for each link."""
    return _TARGET.sub("]", text) if "](" in text else text
