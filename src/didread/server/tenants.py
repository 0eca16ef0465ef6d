"""Who may call, by which tokens, and within what limits. No message ever holds a token."""

from __future__ import annotations

import hashlib
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from didread.errors import UsageError
from didread.text.files import read_text
from didread.values.budget import Budget, dollars

USUAL_RATE = 600

_NAME = re.compile(r"\w[\w.@-]{0,63}")
_TOKEN = re.compile(r"[A-Za-z0-9._~+/-]{16,}=*")
_KEYS = ("token", "max_usd_per_day", "max_calls_per_day", "requests_per_minute")


@dataclass(frozen=True)
class Tenant:
    name: str
    daily_budget: Budget | None = None
    requests_per_minute: int | None = None


LOCAL_USER = Tenant("")  # whoever calls a loopback server that has no tokens


class Tenants:
    def __init__(self, tokens: Mapping[Tenant, Sequence[str]] | None = None) -> None:
        # Looked up by digest, so that the time taken says nothing about a token.
        self._by_digest: dict[bytes, Tenant] = {}
        for tenant, own in (tokens or {}).items():
            for token in own:
                if (other := self._by_digest.setdefault(_digest(token), tenant)) != tenant:
                    raise UsageError(f"The tenants {other.name} and {tenant.name} share a token.")
        self._count = len(tokens or ())

    @classmethod
    def load(cls, path: str | None, usd_per_day: Decimal) -> Tenants:
        """From a TOML file and DIDREAD_TOKENS. A tenant with no cap gets an equal share."""
        path = path or os.environ.get("DIDREAD_TENANTS")
        tables = _from_file(path) if path else {}
        for name, token in _from_environment():
            table = tables.setdefault(name, {})
            table["token"] = [*_tokens_in(table), token]
        if path and not tables:
            raise UsageError(f"The tenants file {path} names no tenant.")
        share = usd_per_day / (len(tables) or 1)
        return cls({_tenant(name, t, share): _tokens_in(t) for name, t in tables.items()})

    def bearing(self, authorization: str) -> Tenant | None:
        """Whose Authorization header this is."""
        if not self:
            return LOCAL_USER
        scheme, _, token = authorization.partition(" ")
        return self._by_digest.get(_digest(token.strip())) if scheme.lower() == "bearer" else None

    def __len__(self) -> int:
        return self._count


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _from_file(path: str) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(read_text(path, "tenants"), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The tenants file {path} is not valid TOML: {error}.") from None
    if not all(isinstance(table, dict) for table in tables.values()):
        raise UsageError(f"In the tenants file {path}, each tenant must be a table: [name].")
    return tables


def _from_environment() -> list[tuple[str, str]]:
    pairs = [
        p.partition(":") for p in os.environ.get("DIDREAD_TOKENS", "").replace(",", " ").split()
    ]
    # Checked here: in a pair that is back to front, later messages would name the token.
    if not all(_NAME.fullmatch(name) and _TOKEN.fullmatch(token) for name, _, token in pairs):
        raise UsageError(
            "DIDREAD_TOKENS must be NAME:TOKEN pairs with commas between them,"
            " each token of 16 or more letters and digits."
        )
    return [(name, token) for name, _, token in pairs]


def _tokens_in(table: Mapping[str, Any]) -> list[Any]:
    tokens = table.get("token", [])
    return tokens if isinstance(tokens, list) else [tokens]


def _tenant(name: str, table: Mapping[str, Any], usual_usd: Decimal) -> Tenant:
    if not _NAME.fullmatch(name):
        raise UsageError("A tenant's name must be up to 64 letters, digits, dots and dashes.")
    if table.keys() - _KEYS:
        raise UsageError(f"The tenant {name} has a key other than {', '.join(_KEYS)}.")
    tokens = _tokens_in(table)
    if not (tokens and all(isinstance(t, str) and _TOKEN.fullmatch(t) for t in tokens)):
        raise UsageError(f"The tenant {name} needs a token of 16 or more letters and digits.")

    def whole(key: str, least: int) -> int | None:
        if key not in table:
            return None
        if not (re.fullmatch(r"[0-9]{1,12}", text := str(table[key])) and int(text) >= least):
            raise UsageError(f"The tenant {name}'s {key} must be a whole number, {least} or more.")
        return int(text)

    try:
        usd = dollars(table.get("max_usd_per_day", usual_usd))
    except UsageError:
        raise UsageError(
            f"The tenant {name}'s max_usd_per_day must be an amount of dollars."
        ) from None
    caps = Budget(calls=whole("max_calls_per_day", 0), usd=usd)
    return Tenant(name, caps, whole("requests_per_minute", 1) or USUAL_RATE)
