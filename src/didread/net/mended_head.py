"""Replies that break HTTP's rules in the ways that browsers forgive, put right for the parser."""

from __future__ import annotations

import re
import zlib
from collections.abc import AsyncIterator

END_OF_HEAD = re.compile(rb"\n\r?\n")

_FIELD = re.compile(rb"([-!#$%&'*+.^_`|~0-9A-Za-z]+)[ \t]*:([^\0\v\f\r]*)\r?")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_LENGTH = re.compile(rb"[0-9, \t]+")
_GZIP_MARK = b"\x1f"
_GZIP = zlib.MAX_WBITS | 16
_MOST_AT_ONCE = 1 << 20


def mended_head(head: bytes) -> bytes:
    """A status line and its headers, without those over which the whole reply would be refused."""
    status, *lines = _FOLD.sub(b" ", head).split(b"\n")
    kept, chunked = [status.rstrip()], False
    for name, value in (field.groups() for field in map(_FIELD.fullmatch, lines) if field):
        if name.lower() == b"transfer-encoding":
            chunked |= b"chunked" in value.lower()
        elif name.lower() != b"content-length" or _LENGTH.fullmatch(value):
            kept.append(b"%b:%b" % (name, value))
    if chunked:
        kept.append(b"transfer-encoding: chunked")
    return b"\r\n".join([*kept, b"", b""])


async def unzipped(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """A body that is labelled gzip, even if it is plain or has other bytes after its end.

    Raises `zlib.error` if it is damaged or cut short.
    """
    data = await anext(chunks, b"")
    is_plain = not data.startswith(_GZIP_MARK)
    member = zlib.decompressobj(_GZIP)
    while data:
        if is_plain:
            yield data
        else:
            if member.eof:
                if not data.startswith(_GZIP_MARK):
                    return
                member = zlib.decompressobj(_GZIP)
            yield member.decompress(data, _MOST_AT_ONCE)
        rest = member.unused_data if member.eof else member.unconsumed_tail
        data = rest or await anext(chunks, b"")
    if not (is_plain or member.eof):
        raise zlib.error("the gzip data is incomplete")
