"""Adding the plugin and the MCP server to opencode's settings, and taking them out again."""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path

from didread.errors import UsageError
from didread.hosts.settings.changes import Change, edited, replaced, table_in, text_in
from didread.hosts.settings.entries import OURSELVES, Server, Wiring
from didread.hosts.settings.json_syntax import Json

ADVICE = ""

_SYNTAX = Json(comments=True, trailing_commas=True)
_SERVER = Server("mcp", {"type": "local"}, is_one_list=True)
_SETTINGS = ("opencode.jsonc", "opencode.json", "config.json")
_COMMAND = re.compile(r"^const HOOK = (\[.*\])$", re.MULTILINE)
_NO_RETRIES = """\
# Written by `didread install`. With any plugin, opencode waits at each start for a package of
# its own. With no network, npm's retries would make that wait over a minute.
fetch-retries=0
"""


def to_install(*, mcp: bool, max_calls: int | None) -> list[Change]:
    flags = (_command() or [])[len(OURSELVES) + 3 :]
    if max_calls is not None:
        at = flags.index("--max-calls") if "--max-calls" in flags else len(flags)
        flags[at : at + 2] = ["--max-calls", str(max_calls)]
    if text_in(_plugin()) and not _command():
        raise UsageError(f"Nothing was changed: {_plugin()} is not didread's. Rename it first.")
    command = json.dumps([sys.executable, *OURSELVES, "hook", "opencode", *flags])
    template = Path(__file__).with_name("plugin.js").read_text("utf-8")
    changes = replaced(_plugin(), _COMMAND.sub(lambda _: f"const HOOK = {command}", template))
    if not any((_folder() / name).exists() for name in ("node_modules", ".npmrc")):
        changes += replaced(_folder() / ".npmrc", _NO_RETRIES)
    if mcp:
        files = _settings() or [_folder() / "opencode.json"]
        chosen = next(filter(_has_our_server, files), files[0])
        changes += edited(chosen, _SYNTAX, _SERVER.add)
    return changes


def to_uninstall() -> list[Change]:
    changes = replaced(_plugin(), None) if _command() else []
    if text_in(_folder() / ".npmrc") == _NO_RETRIES:
        changes += replaced(_folder() / ".npmrc", None)
    return changes + [c for file in _settings() for c in edited(file, _SYNTAX, _SERVER.remove)]


def wiring() -> Wiring:
    has_server = any(map(_has_our_server, _settings()))
    return Wiring(command[0] if (command := _command()) else None, has_server)


def _has_our_server(file: Path) -> bool:
    return _SERVER.is_in(table_in(file, _SYNTAX))


def _command() -> list[str] | None:
    """That of the plugin which is installed."""
    found = _COMMAND.search(text_in(_plugin()))
    try:
        return list(map(str, json.loads(found[1]))) if found else None
    except ValueError:
        return None


def _folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"


def _plugin() -> Path:
    return _folder() / "plugins" / "didread.js"


def _settings() -> list[Path]:
    return [file for name in _SETTINGS if (file := _folder() / name).exists()]
