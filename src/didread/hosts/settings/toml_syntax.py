"""TOML, edited in place."""

from __future__ import annotations

import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from didread.hosts.settings.changes import Table


class Toml:
    def loads(self, text: str) -> Any:
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is not valid TOML ({error})") from None

    def dumps(self, table: Table) -> str:
        return tomlkit.dumps(table)

    def rewritten(self, text: str, before: Table, after: Table) -> str:
        """Adds and removes whole tables as text where it can, which moves no other line."""
        for attempt in (_appended, _without_tables):
            if (result := attempt(text, before, after)) and self._gives(result, after):
                return result
        document = tomlkit.parse(text)
        _update(document, before, after)
        return tomlkit.dumps(document)

    def _gives(self, text: str, table: Table) -> bool:
        try:
            return bool(self.loads(text) == table)
        except ValueError:
            return False


def _only_in(table: Table, other: Table) -> Table:
    found = {key: value for key, value in table.items() if key not in other}
    for key, value in table.items():
        shared = isinstance(value, dict) and isinstance(other.get(key), dict)
        if shared and (inner := _only_in(value, other[key])):
            found[key] = inner
    return found


def _appended(text: str, before: Table, after: Table) -> str:
    return text.removesuffix("\n") + "\n\n" + tomlkit.dumps(_only_in(after, before))


def _without_tables(text: str, before: Table, after: Table) -> str:
    """Drops the header and keys of each table that goes, and keeps its comments."""
    kept: list[str] = []
    is_going = False
    for line in text.splitlines(keepends=True):
        if header := _header(line):
            is_going = not _holds(after, header)
            if is_going and kept[-1:] == ["\n"]:
                kept.pop()
        if not is_going or line.lstrip()[:1] in ("", "#"):
            kept.append(line)
    return "".join(kept) or "\n"


def _header(line: str) -> Table:
    try:
        return tomllib.loads(line) if line.lstrip().startswith("[") else {}
    except ValueError:
        return {}


def _holds(table: Any, header: Any) -> bool:
    if not (isinstance(header, dict) and isinstance(table, dict)):
        return True
    return all(key in table and _holds(table[key], inner) for key, inner in header.items())


def _update(item: Any, before: Table, after: Table) -> None:
    for key in before.keys() - after.keys():
        del item[key]
    for key, value in after.items():
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            _update(item[key], before[key], value)
        elif isinstance(value, dict) and isinstance(item, InlineTable):
            item[key] = tomlkit.inline_table()
            item[key].update(value)
        elif before.get(key) != value:
            item[key] = value
