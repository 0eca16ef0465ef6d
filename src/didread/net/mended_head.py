"""Replies that break HTTP's rules in the ways that browsers forgive, put right for the parser."""

from __future__ import annotations

import re

END_OF_HEAD = re.compile(rb"\n\r?\n")

_FIELD = re.compile(rb"([-!#$%&'*+.^_`|~0-9A-Za-z]+)[ \t]*:([^\0\v\f\r]*)\r?")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_LENGTH = re.compile(rb"[0-9, \t]+")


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
