"""Adding the hook and the MCP server to Claude Code's settings, and taking them out again."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from didread.hosts.claude_code.events import EVENTS
from didread.hosts.install import OURSELVES, SERVE, Edit, Table, expect

_HOST = "claude-code"
_OUR_HOOK = re.compile(rf"""(?:^|[\s/\\'"])didread(?:\.exe)?['"]? hook {_HOST}\b(?P<flags>.*)""")
_HOOK_SECONDS = 30


def to_install(*, mcp: bool, max_calls: int | None) -> list[Edit]:
    settings, servers = _files()
    hooks: Edit = (settings, lambda table: _add_hooks(table, max_calls))
    return [hooks, (servers, _add_server)] if mcp else [hooks]


def to_uninstall() -> list[Edit]:
    settings, servers = _files()
    return [(settings, _remove_hooks), (servers, _remove_server)]


def _files() -> tuple[Path, Path]:
    if named := os.environ.get("CLAUDE_CONFIG_DIR"):
        folder = Path(named).expanduser()
        return folder / "settings.json", folder / ".claude.json"
    return Path.home() / ".claude" / "settings.json", Path.home() / ".claude.json"


def _our_hooks(table: Table) -> Iterator[tuple[str, Table, Table]]:
    """Each with its event and its group."""
    for event, groups in expect(table.get("hooks", {}), dict, "hooks").items():
        for group in expect(groups, list, f"hooks.{event}"):
            for hook in expect(
                expect(group, dict, "a group of hooks").get("hooks", []), list, "hooks"
            ):
                if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command"))):
                    yield event, group, hook


def _add_hooks(table: Table, max_calls: int | None) -> None:
    present = list(_our_hooks(table))
    # The host runs hooks through a POSIX shell, on Windows too.
    command = shlex.join([Path(sys.executable).as_posix(), *OURSELVES, "hook", _HOST])
    cap = "" if max_calls is None else f" --max-calls {max_calls}"
    for _, _, hook in present:
        flags = ours["flags"] if (ours := _OUR_HOOK.search(hook["command"])) else ""
        hook["command"] = (
            command + cap + (re.sub(r" --max-calls[ =]\d+", "", flags) if cap else flags)
        )
    for event, matcher in EVENTS.items():
        if all(event != installed for installed, _, _ in present):
            hook = {"type": "command", "command": command + cap, "timeout": _HOOK_SECONDS}
            group = ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}
            table.setdefault("hooks", {}).setdefault(event, []).append(group)


def _remove_hooks(table: Table) -> None:
    """What this leaves empty goes too."""
    for event, group, hook in list(_our_hooks(table)):
        group["hooks"].remove(hook)
        if not group["hooks"]:
            table["hooks"][event].remove(group)
        if not table["hooks"][event]:
            del table["hooks"][event]
        if not table["hooks"]:
            del table["hooks"]


def _server_is_ours(table: Table) -> bool:
    """One that the user wrote under our name is theirs to keep."""
    match expect(table.get("mcpServers", {}), dict, "mcpServers"):
        case {"didread": {"args": list(arguments)}}:
            return arguments[: len(SERVE)] == SERVE
    return False


def _add_server(table: Table) -> None:
    if _server_is_ours(table):
        table["mcpServers"]["didread"]["command"] = sys.executable
    else:
        server = {"type": "stdio", "command": sys.executable, "args": SERVE}
        table.setdefault("mcpServers", {}).setdefault("didread", server)


def _remove_server(table: Table) -> None:
    if _server_is_ours(table):
        del table["mcpServers"]["didread"]
        if not table["mcpServers"]:
            del table["mcpServers"]
