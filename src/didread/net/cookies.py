"""The cookies of one read, which a site may want back on a later hop."""

from __future__ import annotations

import httpx2

_BYTE_FOR_BYTE = "latin-1"  # they go back as they came, whatever their encoding
_MOST_A_REPLY = 100

Field = tuple[bytes, bytes]


class Cookies:
    """Most reads have one hop, so nothing is parsed until there is another."""

    def __init__(self) -> None:
        self._unread: list[tuple[str, list[Field]]] = []
        self._jar: httpx2.Cookies | None = None

    def keep(self, url: str, fields: list[Field]) -> None:
        if given := [field for field in fields if field[0].lower() == b"set-cookie"]:
            self._unread.append((url, given[:_MOST_A_REPLY]))

    def header_for(self, url: str) -> bytes:
        if not (self._unread or self._jar):
            return b""
        jar = self._jar = self._jar or httpx2.Cookies()
        while self._unread:
            source, fields = self._unread.pop(0)
            reply = httpx2.Response(200, headers=fields, request=httpx2.Request("GET", source))
            reply.headers.encoding = _BYTE_FOR_BYTE
            jar.extract_cookies(reply)
        request = httpx2.Request("GET", url)
        request.headers.encoding = _BYTE_FOR_BYTE
        jar.set_cookie_header(request)
        return str(request.headers.get("cookie", "")).encode(_BYTE_FOR_BYTE)
