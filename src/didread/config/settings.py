"""What the user chose: arguments, then the environment, then a TOML file."""

from __future__ import annotations

import ipaddress
import json
import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from didread import __version__
from didread.config import sources
from didread.config.keywords import Tables
from didread.config.providers import specs_for
from didread.errors import UsageError
from didread.text import urls
from didread.text.switches import SWITCH_WORDS
from didread.values.budget import Budget, dollars

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def switch(value: object) -> bool:
    return SWITCH_WORDS[str(value).strip().lower()]


def whole_number(value: object) -> int:
    if (number := int(str(value))) < 0:
        raise ValueError
    return number


def _size(value: object) -> int:
    if not (number := whole_number(value)):
        raise ValueError
    return number


def _seconds(value: object) -> float:
    if not 0 < (number := float(str(value))) < math.inf:
        raise ValueError
    return number


def _money(value: Any) -> Decimal:
    return dollars(value)


def _text(value: Any) -> str:
    return str(os.fspath(value))


def _names(value: Any) -> tuple[Any, ...]:
    return tuple(value.replace(",", " ").split() if isinstance(value, str) else value)


def _hosts(value: object) -> tuple[str, ...]:
    spelled = []
    for name in _names(value):
        bracketed = f"[{name}]" if name.count(":") > 1 and not re.search(r"[\[/]", name) else name
        url = urls.tidy(bracketed if "://" in name else f"http://{bracketed}")
        port = re.search(r":\d+(?=/?$)", bracketed)
        spelled.append(urls.host(url) + (f" port {port[0][1:]}" if port else ""))
    return tuple(spelled)


def _domains(value: object) -> tuple[str, ...]:
    return tuple(host.partition(" ")[0] for host in _hosts([n.lstrip("*.") for n in _names(value)]))


def _networks(value: object) -> tuple[Network, ...]:
    return tuple(ipaddress.ip_network(name, strict=False) for name in _names(value))


def _tables(value: Any) -> Tables:
    tables = json.loads(value) if isinstance(value, str) else value
    return {name.lower(): dict(table) for name, table in tables.items()}


def _headers(value: Any) -> Tables:
    by_host = {
        host: {name: str(text).strip() for name, text in table.items()}
        for host, table in _tables(value).items()
    }
    for name, text in (header for table in by_host.values() for header in table.items()):
        # Left to the HTTP parser, its error would put the value in the log.
        if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and text.isprintable()):
            raise ValueError
    return by_host


_WANTED: dict[object, str] = {
    switch: "true or false",
    whole_number: "a whole number, zero or more",
    _size: "a whole number above zero",
    _seconds: "a number of seconds above zero",
    _money: "an amount of dollars such as 0.10",
    _text: "text",
    _names: "a list",
    _hosts: "a list of hosts such as localhost or 127.0.0.1:8000",
    _domains: "a list of domains such as example.com",
    _networks: "a list of address ranges such as 198.18.0.0/15",
    _tables: "a table of tables",
    _headers: "a table of headers for each host, each with a plain name and a value of one line",
}


def _setting(default: object, read: Callable[[Any], object], meaning: str) -> Any:
    metadata = {"read": read, "meaning": meaning}
    may_hold_secrets = read in (_tables, _headers)
    return field(default_factory=lambda: default, metadata=metadata, repr=not may_hold_secrets)


@dataclass(frozen=True, kw_only=True)
class Settings:
    timeout: float = _setting(20.0, _seconds, "Seconds for one read or search, all told")
    max_chars: int = _setting(8000, _size, "Characters in one window of a page")
    max_bytes: int = _setting(12_000_000, _size, "Bytes of a page to download, after unzipping")
    max_document_bytes: int = _setting(50_000_000, _size, "The same for PDF and office files")
    retry_after: float = _setting(
        30.0, _seconds, "Seconds before a `retry_later` is tried again, if the site names none"
    )
    connections_per_host: int = _setting(8, _size, "Requests at once to one origin")
    user_agent: str = _setting(
        f"didread/{__version__} (reads pages for an AI agent)", _text, "The User-Agent header"
    )
    cache_seconds: float = _setting(1800.0, _seconds, "How long pages and failures are kept")
    cache_chars: int = _setting(32_000_000, _size, "Characters that the cache holds")

    robots: bool = _setting(True, switch, "Obey robots.txt")
    allow_hosts: tuple[str, ...] = _setting(
        (), _hosts, "Hosts, as written in the URL, that may have a private address"
    )
    allow_ranges: tuple[Network, ...] = _setting((), _networks, "Private ranges to allow")
    allowed_domains: tuple[str, ...] = _setting((), _domains, "If set, read these domains only")
    blocked_domains: tuple[str, ...] = _setting((), _domains, "Never read these domains")
    only_known_urls: bool = _setting(
        False, switch, "Read only URLs that were in the prompt or a shown result"
    )
    headers: Tables = _setting({}, _headers, "Extra request headers, by host")

    max_calls: int | None = _setting(None, whole_number, "A task's default cap on calls")
    max_usd: Decimal | None = _setting(
        None, _money, "A task's default cap on money; $1 when a provider charges"
    )
    max_usd_per_day: Decimal = _setting(Decimal(10), _money, "The cap on all tasks in a UTC day")

    readers: tuple[Any, ...] = _setting(("http",), _names, "The chain of readers")
    searchers: tuple[Any, ...] = _setting(("tavily-keyless",), _names, "The chain of searchers")
    providers: Tables = _setting({}, _tables, "Options by provider, such as `url` and `price`")

    render: bool = _setting(True, switch, "Use a browser when a page needs one")
    browser: str | None = _setting(None, _text, "The path of Chromium, Chrome or Edge")
    browser_pages: int = _setting(4, _size, "Pages that the browser renders at once")
    browser_idle: float = _setting(60.0, _seconds, "Seconds before an idle browser is closed")

    home: str | None = _setting(None, _text, "The state folder; by default the platform's")
    store: str | None = field(
        default=None,  # its URL may hold a password
        repr=False,
        metadata={"read": _text, "meaning": "A `postgresql://` URL to use in place of SQLite"},
    )

    @classmethod
    def load(cls, config: str | os.PathLike[str] | None = None, **arguments: object) -> Settings:
        """An argument that is None counts as not given."""
        path = sources.config_path(config)
        in_file = _checked(sources.from_file(path) if path else {}, f"in {path}")
        variables = {name: os.environ.get(sources.variable(name)) or None for name in _READERS}
        in_environment = _checked(variables, "in the environment")
        given = _checked(arguments, "in the arguments")
        chosen = in_file | in_environment | given
        tables = [layer.get("providers", {}) for layer in (in_file, in_environment, given)]
        specs = specs_for(chain(chosen.get("readers", ()), chosen.get("searchers", ()), *tables))
        by_provider = {name: spec.options_in_environment() for name, spec in specs.items()}
        providers: dict[str, dict[str, Any]] = {}
        for where, table in (
            (f"in {path}", tables[0]),
            ("in the environment", tables[1]),
            ("in the environment", by_provider),
            ("in the arguments", tables[2]),
        ):
            for name, options in table.items():
                _must_be_known("provider", name, where, specs)
                for spelled, value in options.items():
                    option = sources.plain(spelled)
                    _must_be_known(f"{name} option", option, where, specs[name].options)
                    providers.setdefault(name, {})[option] = value
        chosen["providers"] = providers
        return cls(**chosen)

    @property
    def state_folder(self) -> Path:
        return Path(sources.state_folder(self.home))

    @property
    def budget(self) -> Budget:
        return Budget(calls=self.max_calls, usd=self.max_usd)


_READERS = {field.name: field.metadata["read"] for field in fields(Settings)}


def _checked(layer: Mapping[str, object], where: str) -> dict[str, Any]:
    values = {}
    for name, value in layer.items():
        _must_be_known("setting", name, where, _READERS)
        if value is not None:
            try:
                values[name] = _READERS[name](value)
            except (ValueError, TypeError, KeyError, AttributeError):
                wanted = _WANTED[_READERS[name]]
                raise UsageError(f"The setting {name} {where} must be {wanted}.") from None
    return values


def _must_be_known(kind: str, name: str, where: str, known: Collection[str]) -> None:
    """A misspelt cap that was passed over would be no cap."""
    if name not in known:
        import difflib

        close = difflib.get_close_matches(name, list(known), n=1)
        hint = f": the nearest is {close[0]}" if close else ""
        raise UsageError(f"The {kind} {name!r} {where} is unknown{hint}.")
