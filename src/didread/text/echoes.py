"""A URL's secrets where its page repeats them, as a link to the next page does.

Redacting every URL in a page would also change the examples in a manual, which answers quote.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache

from didread.text.redaction import redact, without_password

_USUAL_LENGTH = 500
_MARK = re.compile(r"(redacted-[0-9a-f]{6})")
_PASSWORD = re.compile(r":([^/:@]++)@")
_LIKE_NO_WORD = re.compile(r"(?=.*?[0-9]).{12}")


class Echoes:
    """The secrets of some URLs."""

    def __init__(self, *urls: str) -> None:
        self._marks = {secret: mark for url in urls for secret, mark in _secrets(url)}

    def redacted(self, text: str) -> str:
        for secret, mark in self._marks.items():
            text = text.replace(secret, mark)
        return text

    def masked(self, text: str) -> str:
        """Of the same length, so that offsets hold."""
        for secret, mark in self._marks.items():
            text = text.replace(secret, _mask(secret, mark))
        return text

    def unmasked(self, text: str) -> str:
        for secret, mark in self._marks.items():
            text = text.replace(_mask(secret, mark), secret)
        return text


def redacted(text: str) -> str:
    """`redact`, for the URLs and titles that every view of a page writes again."""
    return _remembered(text) if len(text) <= _USUAL_LENGTH else redact(text)


_remembered = lru_cache(maxsize=4096)(redact)


def _mask(secret: str, mark: str) -> str:
    return mark[-len(secret) :].rjust(len(secret), "x")


@lru_cache(maxsize=4096)
def _secrets(url: str) -> tuple[tuple[str, str], ...]:
    """Each secret and what stands for it. One that may be a word counts only after its name."""
    return tuple(
        (secret, mark) if _LIKE_NO_WORD.match(secret) else (name + secret + end, name + mark + end)
        for name, secret, end, mark in _parts(url)
        if secret != mark
    )


def _parts(url: str) -> Iterator[tuple[str, str, str, str]]:
    bare = without_password(url)
    if bare != url and (password := _PASSWORD.search(url)):
        digest = hashlib.sha256(password[1].encode(errors="replace")).hexdigest()[:6]
        yield ":", password[1], "@", f"redacted-{digest}"
    pieces, at = _MARK.split(redact(bare)), 0
    for before, mark, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        if not bare.startswith(before, at):
            return
        start = at + len(before)
        at = bare.find(after, start + 1) if after else len(bare)
        if at < 0:
            return
        name = before[max(map(before[:-1].rfind, "/?&;#")) + 1 :]
        yield name, (secret := bare[start:at]), "", mark
        # In /shop;jsessionid=…/cart, each relative link repeats only the part before the slash.
        if before.endswith(f";{name}") and "/" in secret:
            yield name, secret.partition("/")[0], "", mark
