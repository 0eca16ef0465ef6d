"""What the user chose: arguments, then the environment, then a TOML file.

The file is in the user's config folder or at a named path. It is never looked for in the
current folder, which may be a stranger's checkout.
"""

from __future__ import annotations

import ipaddress
import json
import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

import platformdirs

from didread import __version__, urls
from didread.budget import Budget, dollars
from didread.errors import UsageError
from didread.files import read_text

Tables = Mapping[str, Mapping[str, Any]]
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_SWITCH_WORDS = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(
    ["0", "false", "no", "off"], False
)
_SERVICES = ("agentfetch", "brave", "exa", "firecrawl", "jina", "searxng", "tavily")
_PROVIDER_OPTIONS = dict.fromkeys(_SERVICES, ("url", "price", "api_key", "headers")) | {
    "pocket": (
        *("url", "private_key", "rail", "payee"),
        *("max_total_atomic", "max_per_call_atomic", "quote_only"),
    ),
    "tempo": ("url",),
}
_PROVIDER_VARIABLE = re.compile(r"DIDREAD_([A-Z0-9]+)_(URL|PRICE|RAIL|PAYEE)")
# Each is named as its maker names it. A key enables no provider by itself.
_MAKERS_VARIABLE = re.compile(
    r"(TAVILY|EXA|AGENTFETCH|FIRECRAWL|JINA|BRAVE)(?:_SEARCH)?_(API_KEY)"
    r"|(POCKET)_(PRIVATE_KEY|MAX_TOTAL_ATOMIC|MAX_PER_CALL_ATOMIC|QUOTE_ONLY)"
)


def switch(value: object) -> bool:
    """true or false"""
    return _SWITCH_WORDS[str(value).strip().lower()]


def whole_number(value: object) -> int:
    """a whole number, zero or more"""
    if (number := int(str(value))) < 0:
        raise ValueError
    return number


def _size(value: object) -> int:
    """a whole number above zero"""
    if not (number := whole_number(value)):
        raise ValueError
    return number


def _seconds(value: object) -> float:
    """a number of seconds above zero"""
    if not 0 < (number := float(str(value))) < math.inf:
        raise ValueError
    return number


def _money(value: Any) -> Decimal:
    """an amount of dollars such as 0.10"""
    return dollars(value)


def _text(value: Any) -> str:
    """text"""
    return str(os.fspath(value))


def _names(value: Any) -> tuple[Any, ...]:
    """a list"""
    return tuple(value.replace(",", " ").split() if isinstance(value, str) else value)


def _hosts(value: object) -> tuple[str, ...]:
    """a list of hosts such as localhost or 127.0.0.1:8000"""
    spelled = []
    for name in _names(value):
        bracketed = f"[{name}]" if name.count(":") > 1 and not re.search(r"[\[/]", name) else name
        url = urls.tidy(bracketed if "://" in name else f"http://{bracketed}")
        port = re.search(r":\d+(?=/?$)", bracketed)
        spelled.append(urls.host(url) + (f" port {port[0][1:]}" if port else ""))
    return tuple(spelled)


def _domains(value: object) -> tuple[str, ...]:
    """a list of domains such as example.com"""
    return tuple(host.partition(" ")[0] for host in _hosts([n.lstrip("*.") for n in _names(value)]))


def _networks(value: object) -> tuple[Network, ...]:
    """a list of address ranges such as 198.18.0.0/15"""
    return tuple(ipaddress.ip_network(name, strict=False) for name in _names(value))


def _tables(value: Any) -> Tables:
    """a table of tables"""
    tables = json.loads(value) if isinstance(value, str) else value
    return {name.lower(): dict(table) for name, table in tables.items()}


def _headers(value: Any) -> Tables:
    """a table of headers for each host, each with a plain name and a value of one line"""
    by_host = {
        host: {name: str(text).strip() for name, text in table.items()}
        for host, table in _tables(value).items()
    }
    for name, text in (header for table in by_host.values() for header in table.items()):
        # Left to the HTTP parser, its error would put the value in the log.
        if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and text.isprintable()):
            raise ValueError
    return by_host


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
        readers = {f.name: f.metadata["read"] for f in fields(cls)}
        path = config_path(config)
        layers: list[tuple[str, Mapping[str, object]]] = [
            (f"in {path}", _from_file(path) if path else {}),
            ("in the environment", {n: os.environ.get(variable(n)) or None for n in readers}),
            ("in the environment", {"providers": _providers_from_environment()}),
            ("in the arguments", arguments),
        ]
        chosen: dict[str, Any] = {}
        providers: dict[str, dict[str, Any]] = {}
        for where, layer in layers:
            for name, value in layer.items():
                _must_be_known("setting", name, where, readers)
                if value is None:
                    continue
                try:
                    chosen[name] = readers[name](value)
                except (ValueError, TypeError, KeyError, AttributeError):
                    wanted = readers[name].__doc__
                    raise UsageError(f"The setting {name} {where} must be {wanted}.") from None
            for provider, options in chosen.pop("providers", {}).items():
                _must_be_known("provider", provider, where, _PROVIDER_OPTIONS)
                for spelled, value in options.items():
                    option = _plain(spelled)
                    _must_be_known(f"{provider} option", option, where, _PROVIDER_OPTIONS[provider])
                    providers.setdefault(provider, {})[option] = value
        return cls(**chosen, providers=providers)

    @property
    def state_folder(self) -> Path:
        return Path(self.home or platformdirs.user_data_dir("didread", False)).expanduser()

    @property
    def budget(self) -> Budget:
        return Budget(calls=self.max_calls, usd=self.max_usd)


def variable(setting: str) -> str:
    return f"DIDREAD_{setting.upper()}"


def config_path(named: str | os.PathLike[str] | None = None) -> Path | None:
    """The settings file in force, if there is one."""
    if named := named or os.environ.get("DIDREAD_CONFIG"):
        return Path(named).expanduser()
    usual = platformdirs.user_config_path("didread", False) / "config.toml"
    return usual if usual.is_file() else None


def _from_file(path: Path) -> dict[str, object]:
    import tomllib

    try:
        table = tomllib.loads(read_text(path, "settings"), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The settings file {path} is not valid TOML: {error}.") from None
    return {_plain(name): value for name, value in table.items()}


def _providers_from_environment() -> Tables:
    providers: dict[str, dict[str, str]] = {}
    for name in os.environ:
        match = _PROVIDER_VARIABLE.fullmatch(name) or _MAKERS_VARIABLE.fullmatch(name)
        if match and os.environ[name]:
            provider, option = (part.lower() for part in match.groups() if part)
            if option in _PROVIDER_OPTIONS.get(provider, ()):  # else it may be another program's
                providers.setdefault(provider, {})[option] = os.environ[name]
    return providers


def _plain(name: object) -> str:
    return str(name).lower().replace("-", "_")


def _must_be_known(kind: str, name: str, where: str, known: Collection[str]) -> None:
    """A misspelt cap that was passed over would be no cap."""
    if name not in known:
        import difflib

        close = difflib.get_close_matches(name, list(known), n=1)
        hint = f": the nearest is {close[0]}" if close else ""
        raise UsageError(f"The {kind} {name!r} {where} is unknown{hint}.")
