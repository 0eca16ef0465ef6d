"""Adding the hook and the MCP server to a host's settings, and taking them out again."""

from __future__ import annotations

import contextlib
import copy
import difflib
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from didread import shallow_json
from didread.errors import UsageError
from didread.files import read_text
from didread.integrations.hooks.claude_code import EVENTS

Table = dict[str, Any]

_HOST = "claude-code"
# -P keeps the current folder, which may be a stranger's checkout, off the import path.
_OURSELVES = ["-P", "-m", "didread"]
_SERVE = [*_OURSELVES, "mcp", "--no-check"]
_OUR_HOOK = re.compile(rf"""(?:^|[\s/\\'"])didread(?:\.exe)?['"]? hook {_HOST}\b(?P<flags>.*)""")
_HOOK_SECONDS = 30


@dataclass(frozen=True)
class Change:
    path: Path
    before: Table
    after: Table
    text: str  # the file as it was; empty if there was none

    def diff(self) -> str:
        """With no lines of context: the settings around ours may hold secrets."""
        old, new = (json.dumps(t, indent=2).splitlines() for t in (self.before, self.after))
        # A line that only gains or loses its comma has not changed.
        was, now = ([line.rstrip(",") for line in lines] for lines in (old, new))
        shown = []
        for change, i, j, m, n in difflib.SequenceMatcher(None, was, now).get_opcodes():
            if change != "equal":
                shown += [*(f"-{line}" for line in old[i:j]), *(f"+{line}" for line in new[m:n])]
        return "\n".join(shown)

    def apply(self) -> None:
        """Replace the file in one step, keeping its mode, its layout and any link to it."""
        target = self.path.resolve()
        indent = re.search(r"^[ \t]+(?=\")", self.text, re.MULTILINE)
        text = json.dumps(self.after, indent=indent[0] if indent else 2, ensure_ascii=False)
        text += "\n" if self.text.endswith("\n") or not self.text else ""
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".didread-") as scratch:
                draft = Path(scratch, target.name)
                draft.touch(0o600)
                crlf = target.exists() and b"\r\n" in target.read_bytes()
                # Half a surrogate pair goes back to being the escape that it was read from.
                draft.write_text(text, "utf-8", "backslashreplace", "\r\n" if crlf else "\n")
                with contextlib.suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                draft.replace(target)
        except OSError as error:
            raise UsageError(f"Cannot write {self.path}: {error.strerror}.") from None


def to_install(*, mcp: bool = True, max_calls: int | None = None) -> list[Change]:
    """What would change. Both files are read before either is written."""
    settings, servers = _files()
    changes = [_change(settings, lambda table: _add_hooks(table, max_calls))]
    changes += [_change(servers, _add_server)] if mcp else []
    return [change for change in changes if change.after != change.before]


def to_uninstall() -> list[Change]:
    settings, servers = _files()
    changes = [_change(settings, _remove_hooks), _change(servers, _remove_server)]
    return [change for change in changes if change.after != change.before]


def _files() -> tuple[Path, Path]:
    if named := os.environ.get("CLAUDE_CONFIG_DIR"):
        folder = Path(named).expanduser()
        return folder / "settings.json", folder / ".claude.json"
    return Path.home() / ".claude" / "settings.json", Path.home() / ".claude.json"


def _change(path: Path, edit: Callable[[Table], None]) -> Change:
    text = read_text(path, "settings") if path.exists() else ""
    try:
        before = shallow_json.loads(text) if text.strip() else {}
        after = _expect(copy.deepcopy(before), dict, "the file")
        edit(after)
    except ValueError as error:
        cause = f"it is not valid JSON ({error})" if type(error) is json.JSONDecodeError else error
        raise UsageError(f"Nothing was changed. Mend {path} first: {cause}.") from None
    return Change(path, before, after, text)


def _expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {'a list' if kind is list else 'an object'}")
    return value


def _our_hooks(table: Table) -> Iterator[tuple[str, Table, Table]]:
    """Each with its event and its group."""
    for event, groups in _expect(table.get("hooks", {}), dict, "hooks").items():
        for group in _expect(groups, list, f"hooks.{event}"):
            for hook in _expect(
                _expect(group, dict, "a group of hooks").get("hooks", []), list, "hooks"
            ):
                if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command"))):
                    yield event, group, hook


def _add_hooks(table: Table, max_calls: int | None) -> None:
    present = list(_our_hooks(table))
    # The host runs hooks through a POSIX shell, on Windows too.
    command = shlex.join([Path(sys.executable).as_posix(), *_OURSELVES, "hook", _HOST])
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
    match _expect(table.get("mcpServers", {}), dict, "mcpServers"):
        case {"didread": {"args": list(arguments)}}:
            return arguments[: len(_SERVE)] == _SERVE
    return False


def _add_server(table: Table) -> None:
    if _server_is_ours(table):
        table["mcpServers"]["didread"]["command"] = sys.executable
    else:
        server = {"type": "stdio", "command": sys.executable, "args": _SERVE}
        table.setdefault("mcpServers", {}).setdefault("didread", server)


def _remove_server(table: Table) -> None:
    if _server_is_ours(table):
        del table["mcpServers"]["didread"]
        if not table["mcpServers"]:
            del table["mcpServers"]
