"""Changing a host's settings file with care: whole or not at all, and keeping its layout."""

from __future__ import annotations

import contextlib
import copy
import difflib
import json
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from didread.errors import UsageError
from didread.text import untrusted_json
from didread.text.files import read_text

Table = dict[str, Any]
Edit = tuple[Path, Callable[[Table], None]]  # a settings file, and what to do to its contents

# -P keeps the current folder, which may be a stranger's checkout, off the import path.
OURSELVES = ["-P", "-m", "didread"]
SERVE = [*OURSELVES, "mcp", "--no-check"]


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


def changes_for(edits: list[Edit]) -> list[Change]:
    """What would change. Every file is read before any is written."""
    changes = [_change(path, edit) for path, edit in edits]
    return [change for change in changes if change.after != change.before]


def _change(path: Path, edit: Callable[[Table], None]) -> Change:
    text = read_text(path, "settings") if path.exists() else ""
    try:
        before = untrusted_json.loads(text) if text.strip() else {}
        after = expect(copy.deepcopy(before), dict, "the file")
        edit(after)
    except ValueError as error:
        cause = f"it is not valid JSON ({error})" if type(error) is json.JSONDecodeError else error
        raise UsageError(f"Nothing was changed. Mend {path} first: {cause}.") from None
    return Change(path, before, after, text)


def expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {'a list' if kind is list else 'an object'}")
    return value
