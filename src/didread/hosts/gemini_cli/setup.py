"""Adding the hook and the MCP server to Gemini CLI's settings, and taking them out again."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from didread.hosts.gemini_cli.events import EVENTS
from didread.hosts.settings.changes import Change, edited, table_in
from didread.hosts.settings.entries import Hooks, Server, Wiring
from didread.hosts.settings.json_syntax import Json

ADVICE = "Gemini CLI starts MCP servers only in a folder that you have trusted."

_SYNTAX = Json(comments=True)
# The host takes the status of a missing program, 127, as an order to block every prompt.
_NEVER_BLOCK = "" if os.name == "nt" else " || exit 1"
_HOOKS = Hooks("gemini-cli", EVENTS, timeout=30_000, suffix=_NEVER_BLOCK)
_SERVER = Server("mcpServers")


def to_install(*, mcp: bool, max_calls: int | None) -> list[Change]:
    return edited(_file(), _SYNTAX, partial(_HOOKS.add, max_calls=max_calls), *[_SERVER.add] * mcp)


def to_uninstall() -> list[Change]:
    return edited(_file(), _SYNTAX, _HOOKS.remove, _SERVER.remove)


def wiring() -> Wiring:
    settings, to_do = table_in(_file(), _SYNTAX), ""
    match settings:
        case {"hooksConfig": {"enabled": False}}:
            to_do = "The setting hooksConfig.enabled turns it off."
    return Wiring(_HOOKS.python(settings), _SERVER.is_in(settings), to_do)


def _file() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini" / "settings.json"
