"""A change to one file: worked out first, so that it can be shown, and then made in one step."""

from __future__ import annotations

import contextlib
import copy
import difflib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from didread.errors import UsageError
from didread.text.files import read_text

Table = dict[str, Any]


class Syntax(Protocol):
    def loads(self, text: str) -> Any:
        """Raises `ValueError` with words that go on from "Mend the file first:"."""

    def dumps(self, table: Table) -> str: ...

    def rewritten(self, text: str, before: Table, after: Table) -> str: ...


@dataclass(frozen=True)
class Change:
    path: Path
    text: str | None  # None to delete the file
    diff: str

    def apply(self) -> None:
        """Replace the file in one step, keeping its mode, its line endings and any link to it."""
        try:
            if self.text is None:
                self.path.unlink()
            else:
                _replace(self.path.resolve(), self.text)
        except OSError as error:
            raise UsageError(f"Cannot write {self.path}: {error.strerror}.") from None


def text_in(path: Path) -> str:
    return read_text(path, "settings") if path.exists() else ""


def table_in(path: Path, syntax: Syntax) -> Table:
    with _naming(path):
        return _table(text_in(path), syntax)


def edited(path: Path, syntax: Syntax, *edits: Callable[[Table], None]) -> list[Change]:
    """What these edits would change: one change, or none."""
    text = text_in(path)
    with _naming(path):
        before = _table(text, syntax)
        after = copy.deepcopy(before)
        for edit in edits:
            edit(after)
        if after == before:
            return []
        text = syntax.rewritten(text, before, after) if text.strip() else syntax.dumps(after)
        if _table(text, syntax) != after:
            raise ValueError("its layout cannot be kept")
    return [Change(path, text, _diff(syntax.dumps(before), syntax.dumps(after)))]


def replaced(path: Path, text: str | None) -> list[Change]:
    """For a file that is wholly ours."""
    old = text_in(path)
    return [] if old == (text or "") else [Change(path, text, _diff(old, text or ""))]


def expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {'a list' if kind is list else 'an object'}")
    return value


def _table(text: str, syntax: Syntax) -> Table:
    return dict(expect(syntax.loads(text), dict, "the file")) if text.strip() else {}


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except ValueError as error:
        raise UsageError(f"Nothing was changed. Mend {path} first: {error}.") from None


def _diff(before: str, after: str) -> str:
    """With no lines of context: the settings around ours may hold secrets."""
    old, new = before.splitlines(), after.splitlines()
    # A line that only gains or loses its comma has not changed.
    was, now = ([line.rstrip(",") for line in lines] for lines in (old, new))
    shown = []
    for change, i, j, m, n in difflib.SequenceMatcher(None, was, now).get_opcodes():
        if change != "equal":
            shown += [*(f"-{line}" for line in old[i:j]), *(f"+{line}" for line in new[m:n])]
    return "\n".join(shown)


def _replace(target: Path, text: str) -> None:
    old = target.read_bytes() if target.exists() else b""
    encoding = "utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8"
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".didread-") as scratch:
        draft = Path(scratch, target.name)
        draft.touch(0o600)
        draft.write_text(text, encoding, "backslashreplace", "\r\n" if b"\r\n" in old else "\n")
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
