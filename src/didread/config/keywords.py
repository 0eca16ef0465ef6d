"""The types of the settings as keyword arguments. A test holds them to `Settings`' fields."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypedDict

Money = Decimal | str | float
Names = str | Iterable[str]
Tables = Mapping[str, Mapping[str, Any]]


class SettingsKeywords(TypedDict, total=False):
    """None counts as not given."""

    timeout: float | None
    max_chars: int | None
    max_bytes: int | None
    max_document_bytes: int | None
    retry_after: float | None
    connections_per_host: int | None
    user_agent: str | None
    cache_seconds: float | None
    cache_chars: int | None
    robots: bool | None
    allow_hosts: Names | None
    allow_ranges: Names | None
    allowed_domains: Names | None
    blocked_domains: Names | None
    only_known_urls: bool | None
    headers: Tables | None
    max_calls: int | None
    max_usd: Money | None
    max_usd_per_day: Money | None
    readers: Iterable[object] | None
    searchers: Iterable[object] | None
    providers: Tables | None
    render: bool | None
    browser: str | os.PathLike[str] | None
    browser_pages: int | None
    browser_idle: float | None
    home: str | os.PathLike[str] | None
    store: str | None
