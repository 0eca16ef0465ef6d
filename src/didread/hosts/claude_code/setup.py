"""Adding the hook and the MCP server to Claude Code's settings, and taking them out again."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from didread.hosts.claude_code.events import EVENTS
from didread.hosts.settings.changes import Change, edited, table_in
from didread.hosts.settings.entries import Hooks, Server, Wiring
from didread.hosts.settings.json_syntax import Json

ADVICE = ""

_HOOKS = Hooks("claude-code", EVENTS, timeout=30, outdated={"PreToolUse": "WebFetch|WebSearch"})
_SERVER = Server("mcpServers", {"type": "stdio"})


def to_install(*, mcp: bool, max_calls: int | None) -> list[Change]:
    settings, servers = _files()
    changes = edited(settings, Json(), partial(_HOOKS.add, max_calls=max_calls))
    return changes + edited(servers, Json(), _SERVER.add) if mcp else changes


def to_uninstall() -> list[Change]:
    settings, servers = _files()
    return edited(settings, Json(), _HOOKS.remove) + edited(servers, Json(), _SERVER.remove)


def wiring() -> Wiring:
    settings, servers = (table_in(path, Json()) for path in _files())
    is_off = "The setting disableAllHooks turns it off." * bool(settings.get("disableAllHooks"))
    return Wiring(_HOOKS.python(settings), _SERVER.is_in(servers), is_off)


def _files() -> tuple[Path, Path]:
    if named := os.environ.get("CLAUDE_CONFIG_DIR"):
        folder = Path(named).expanduser()
        return folder / "settings.json", folder / ".claude.json"
    return Path.home() / ".claude" / "settings.json", Path.home() / ".claude.json"
