"""The readers and searchers that the settings name."""

from __future__ import annotations

from didread.errors import UsageError
from didread.providers.browser import BrowserReader
from didread.providers.http import HttpReader
from didread.providers.protocol import Reader, Searcher, Services


def readers(services: Services) -> list[Reader]:
    for name in services.settings.readers:
        if name != HttpReader.name:
            raise UsageError(f"There is no reader named {name!r}: the readers are http.")
    return [HttpReader(services), *([BrowserReader(services)] if services.settings.render else [])]


def searchers(services: Services) -> list[Searcher]:
    return []
