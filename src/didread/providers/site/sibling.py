"""Asking a site whether a doubted page is only what it says at every address.

A site that answers a URL which cannot exist with the same text has not sent the page. Any other
answer proves nothing, and leaves the doubt as it was.
"""

from __future__ import annotations

import asyncio
import re
import secrets
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from didread.content.walls import addresses, prose
from didread.providers.protocol import Receipt
from didread.text import urls
from didread.text.words import terms
from didread.values.codes import Code
from didread.values.deadline import Deadline
from didread.values.requests import ReadRequest
from didread.values.results import Failure, Page

Follow = Callable[[ReadRequest, str, Receipt], Awaitable[Page | Failure]]
Key = TypeVar("Key")
Value = TypeVar("Value")

_LONGEST_WAIT = 3.0  # seconds
_LEAST_WAIT = 0.25
_REMEMBERED_FOR = 3600
_MOST_FOLDERS = 256
_MOST_TEXTS = 4096
_COMPARED = 8000  # characters, from each end
_ALIKE = 0.9  # of three-word shingles
_ENDING = re.compile(r"\.(?:html?|php|aspx?|jsp|md|txt)$", re.IGNORECASE)
_ID = re.compile(r"/(?!(?:19|20)\d\d$)(?:\d{3,}+|(?=[a-z]*+\d)[a-z\d]{6,}+)$", re.IGNORECASE)
_VARIES = re.compile(r"[\d/]")  # a time, a request's id or the path said back
_SEEN_ELSEWHERE = "The site gave the same text at an unrelated address, so this may be a stand-in."
_ANSWERS_ANYTHING = "The site gives the same text at an address that cannot exist."


@dataclass(frozen=True)
class _Answer:
    """What the site said at an address that cannot exist."""

    url: str  # after any redirects
    title: str
    text: str


@dataclass
class _Folder:
    asked_at: float
    turn: asyncio.Lock
    is_asked: bool = False
    answer: _Answer | None = None


class Siblings:
    """One reader's memory of what sites say in place of a page."""

    def __init__(self, follow: Follow) -> None:
        self._follow = follow
        self._folders: OrderedDict[tuple[str, str], _Folder] = OrderedDict()
        self._first_seen_at: OrderedDict[tuple[str, int], str] = OrderedDict()

    async def vet(
        self, result: Page | Failure, request: ReadRequest, receipt: Receipt
    ) -> Page | Failure:
        """The result as it was, with a doubt, or as the failure that it turns out to be."""
        if not isinstance(result, Page) or result.code:
            return result
        is_repeated = self._was_seen_elsewhere(result, request.tenant)
        if not result.doubt:  # aliases exist, so a repeat is never more than a doubt
            return replace(result, doubt=_SEEN_ELSEWHERE) if is_repeated else result
        # After a move to another origin, it is that one which would answer anything.
        url = request.url if urls.origin(request.url) == urls.origin(result.url) else result.url
        if addresses.is_index(url):  # many sites answer any path with these
            return result
        answer = await self._answer_beside(url, request)
        if not answer or urls.identity(answer.url) == urls.identity(url):
            return result
        if addresses.spells(url, answer.title):  # it is this page that the site sends for any
            return result
        if not _are_alike(_shingles(result.text, url), _shingles(answer.text, url)):
            return result
        # An app sends one shell for every address, and a browser would fill it.
        code = Code.NEEDS_JS if receipt.may_need_js else Code.SOFT_404
        return Failure(
            code=code,
            url=result.url,
            requested_url=result.requested_url,
            aliases=result.aliases,
            note=_ANSWERS_ANYTHING,
        )

    def _was_seen_elsewhere(self, page: Page, tenant: str) -> bool:
        key = urls.origin(page.url), hash((tenant, page.title, page.text))
        first = _remembered(self._first_seen_at, key, page.url, _MOST_TEXTS)
        return first != page.url and _are_unrelated(first, page)

    async def _answer_beside(self, url: str, request: ReadRequest) -> _Answer | None:
        path = urlsplit(url).path
        parent, _, name = path.rstrip("/").rpartition("/")
        # In /news/8123/any-words the number picks the page, so every sibling exists.
        place, now = f"{urls.origin(url)}{_ID.sub('', parent)}/", time.monotonic()
        key = request.tenant, place
        if key in self._folders and now - self._folders[key].asked_at > _REMEMBERED_FOR:
            del self._folders[key]
        folder = _remembered(self._folders, key, _Folder(now, asyncio.Lock()), _MOST_FOLDERS)
        # The page is in hand, and must not be lost to a slow answer.
        deadline = Deadline.after(min(_LONGEST_WAIT, request.deadline.left / 2))
        if deadline.left < _LEAST_WAIT:
            return folder.answer
        ending = "/" if path.endswith("/") else "".join(_ENDING.findall(name))
        sibling = f"{place}0{secrets.token_hex(10)}{ending}"
        try:
            async with deadline.enforced(), folder.turn:
                if not folder.is_asked:
                    folder.is_asked = True
                    asked = replace(request, deadline=deadline)
                    reply = await self._follow(asked, sibling, Receipt())
                    if isinstance(reply, Page):
                        folder.answer = _Answer(reply.url, reply.title, _ends(reply.text))
        except TimeoutError:
            pass
        return folder.answer


def _remembered(memory: OrderedDict[Key, Value], key: Key, value: Value, most: int) -> Value:
    """The value that the key was first given. The oldest keys are forgotten."""
    kept = memory.setdefault(key, value)
    if len(memory) > most:
        memory.popitem(last=False)
    return kept


def _are_unrelated(first: str, page: Page) -> bool:
    """Aliases share a word or a number, and a page that its URL describes is where it belongs."""
    if addresses.is_index(page.url) or addresses.describes(page.url, page.title):
        return False
    if urlsplit(first).path.rstrip("/") == urlsplit(page.url).path.rstrip("/"):
        return False
    return set(terms(_name(first))).isdisjoint(terms(_name(page.url)))


def _name(url: str) -> str:
    return _ENDING.sub("", unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]).lower()


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _COMPARED else text[:_COMPARED] + text[-_COMPARED:]


def _shingles(text: str, url: str) -> set[tuple[str, ...]]:
    name = _name(url)
    tokens = prose.without_targets(_ends(text)).lower().split()
    steady = (t for t in tokens if not _VARIES.search(t) and _bare(t) != name)
    words = prose.WORD.findall(prose.UNSPACED.sub(r" \g<0> ", " ".join(steady)))
    return {tuple(words[at : at + 3]) for at in range(max(1, len(words) - 2)) if words}


def _bare(token: str) -> str:
    return _ENDING.sub("", token.strip("\"'“”‘’«»`*_.,:;!?()"))


def _are_alike(one: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> bool:
    return bool(one) and len(one & other) >= _ALIKE * len(one | other)
