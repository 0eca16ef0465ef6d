"""Adding the hook and the MCP server to Codex's settings, and taking them out again."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from didread.hosts.codex.events import EVENTS
from didread.hosts.settings.changes import Change, edited, table_in
from didread.hosts.settings.entries import Hooks, Server, Wiring
from didread.hosts.settings.json_syntax import Json
from didread.hosts.settings.toml_syntax import Toml

ADVICE = "Codex skips a new or changed hook until you trust it: start Codex and enter /hooks."

_HOOKS = Hooks("codex", EVENTS, timeout=30)
# Codex hands a server only the variables that are named.
_PASSED_ON = ("DIDREAD_HOME", "DIDREAD_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "SSL_CERT_FILE")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")


def to_install(*, mcp: bool, max_calls: int | None) -> list[Change]:
    hooks, config = _files()
    changes = edited(hooks, Json(), partial(_HOOKS.add, max_calls=max_calls))
    return changes + edited(config, Toml(), _server().add) if mcp else changes


def to_uninstall() -> list[Change]:
    hooks, config = _files()
    return edited(hooks, Json(), _HOOKS.remove) + edited(config, Toml(), _server().remove)


def wiring() -> Wiring:
    hooks, config = _files()
    settings = table_in(config, Toml())
    has_trusted_a_stop = f"{hooks.name}:stop:" in str(settings.get("hooks"))
    python = _HOOKS.python(table_in(hooks, Json()))
    return Wiring(python, _server().is_in(settings), "" if has_trusted_a_stop else ADVICE)


def _server() -> Server:
    ours = sorted(name for name in os.environ if name.startswith("DIDREAD_"))
    variables = list(dict.fromkeys([*_PASSED_ON, *ours, *_PROXIES]))
    # Codex does not wait for an optional server, so a first prompt could go without the tools.
    return Server("mcp_servers", {"required": True, "env_vars": variables})


def _files() -> tuple[Path, Path]:
    folder = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").expanduser()
    return folder / "hooks.json", folder / "config.toml"
