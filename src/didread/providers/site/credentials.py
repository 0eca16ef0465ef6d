"""Which of the user's secrets a request carries."""

from __future__ import annotations

from collections.abc import Mapping

from didread.text import urls


class Credentials:
    """For one read. Once any hop of it was secure, nothing more goes out over plain HTTP."""

    def __init__(self, requested: str, by_host: Mapping[str, Mapping[str, str]]) -> None:
        self._requested = requested
        self._by_host = by_host
        self._was_secure = requested.startswith("https:")

    def __bool__(self) -> bool:
        return bool(self._by_host or urls.basic_credentials(self._requested))

    def pass_through(self, hop: str) -> None:
        self._was_secure |= hop.startswith("https:")

    def for_url(self, url: str) -> dict[str, str]:
        if self._was_secure and not url.startswith("https:"):
            return {}
        at_home = "@" in self._requested and urls.origin(self._requested) == urls.origin(url)
        headers = urls.basic_credentials(self._requested) if at_home else {}
        if self._by_host:
            host = urls.host(url)
            for name in (host, f"{host}:{urls.port(url)}"):
                headers |= {k.lower(): str(v) for k, v in self._by_host.get(name, {}).items()}
        return headers
