"""Our entries in a host's settings: the hook's commands, and the MCP server."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from didread.hosts.settings.changes import Table, expect

# -P keeps the current folder, which may be a stranger's checkout, off the import path.
OURSELVES = ["-P", "-m", "didread"]
SERVE = [*OURSELVES, "mcp", "--no-check"]

_CAP = re.compile(r" --max-calls[ =]\d+")


class Wiring(NamedTuple):
    """What a host's settings have of ours."""

    python: (
        str | None
    )  # that the hook runs, if there is a hook; empty if the user wrote its command
    has_server: bool
    to_do: str = ""  # what the user must still do before the hook runs


@dataclass(frozen=True)
class Hooks:
    """`{"hooks": {EVENT: [{"matcher": …, "hooks": [{"command": …}]}]}}`, as three hosts have it."""

    host: str
    events: Mapping[str, str | None]  # each with the tools that it is wanted for
    timeout: int
    suffix: str = ""
    outdated: Mapping[str, str] = field(default_factory=dict)  # matchers that we once wrote

    def add(self, table: Table, max_calls: int | None) -> None:
        present = list(self._ours(table))
        cap = "" if max_calls is None else f" --max-calls {max_calls}"
        command = " ".join([_in_any_shell(sys.executable), *OURSELVES, "hook", self.host]) + cap
        for event, group, hook, found in present:
            hook["command"] = command + (_CAP.sub("", found["flags"]) if cap else found["flags"])
            if group["hooks"] == [hook] and group.get("matcher", 0) == self.outdated.get(event):
                group["matcher"] = self.events[event]
        for event, matcher in self.events.items():
            if all(event != installed for installed, *_ in present):
                hook = {
                    "type": "command",
                    "command": command + self.suffix,
                    "timeout": self.timeout,
                }
                group = ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}
                table.setdefault("hooks", {}).setdefault(event, []).append(group)

    def remove(self, table: Table) -> None:
        """What this leaves empty goes too."""
        for event, group, hook, _ in list(self._ours(table)):
            group["hooks"].remove(hook)
            if not group["hooks"]:
                table["hooks"][event].remove(group)
            if not table["hooks"][event]:
                del table["hooks"][event]
            if not table["hooks"]:
                del table["hooks"]

    def python(self, table: Table) -> str | None:
        for *_, found in self._ours(table):
            program, is_ours, _ = found.string.partition(f" {' '.join(OURSELVES)} ")
            return shlex.split(program)[-1] if is_ours else ""
        return None

    def _ours(self, table: Table) -> Iterator[tuple[str, Table, Table, re.Match[str]]]:
        ours = re.compile(
            rf"""(?:^|[\s/\\'"])didread(?:\.exe)?['"]? hook {self.host}\b(?P<flags>.*)"""
        )
        for event, groups in expect(table.get("hooks", {}), dict, "hooks").items():
            if event not in self.events and not isinstance(groups, list):
                continue  # a setting of the host's, such as `enabled`
            for group in expect(groups, list, f"hooks.{event}"):
                hooks = group.get("hooks", []) if isinstance(group, dict) else []
                for hook in expect(hooks, list, "hooks"):
                    if isinstance(hook, dict) and (found := ours.search(str(hook.get("command")))):
                        yield event, group, hook, found


@dataclass(frozen=True)
class Server:
    """A server that the user wrote under our name is theirs to keep."""

    key: str
    extras: Table = field(default_factory=dict)
    is_one_list: bool = False  # the program and its arguments are both in `command`

    def is_in(self, table: Table) -> bool:
        return isinstance(servers := table.get(self.key), dict) and "didread" in servers

    def add(self, table: Table) -> None:
        expect(table.get(self.key, {}), dict, self.key)
        if not self.is_in(table):
            program = {"command": sys.executable, "args": SERVE}
            started = {"command": [sys.executable, *SERVE]} if self.is_one_list else program
            table.setdefault(self.key, {})["didread"] = started | self.extras
        elif self._is_ours(table):
            entry = table[self.key]["didread"]
            entry["command"] = (
                [sys.executable, *entry["command"][1:]] if self.is_one_list else sys.executable
            )

    def remove(self, table: Table) -> None:
        expect(table.get(self.key, {}), dict, self.key)
        if self.is_in(table) and self._is_ours(table):
            del table[self.key]["didread"]
            if not table[self.key]:
                del table[self.key]

    def _is_ours(self, table: Table) -> bool:
        match table[self.key]["didread"]:
            case {"args": list(arguments)} | {"command": [_, *arguments]}:
                return arguments[: len(SERVE)] == SERVE
        return False


def _in_any_shell(program: str) -> str:
    """PowerShell takes a command that opens with a quotation mark for a string, so only the parts
    of the path that need it are quoted. A POSIX shell reads that the same way."""

    def quoted(part: str) -> str:
        if re.fullmatch(r"[\w.:+-]*", part):
            return part
        if not re.search(r'[$`"\\!]', part):
            return f'"{part}"'
        return "'" + part.replace("'", "'\"'\"'") + "'"

    return "/".join(map(quoted, Path(program).as_posix().split("/")))
