"""What a host reported in one session: a private folder, with a file for each event.

Nothing is shared between writers, so concurrent hooks need no lock and cannot lose an event.
"""

# pathlib takes longer to import than the rest of an event takes to run.
# ruff: noqa: PTH103, PTH105, PTH112, PTH118, PTH123, PTH208

from __future__ import annotations

import json
import os
import re
import time

from didread.config import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

PROMPT, WEB, OTHER, SENT_BACK = "prompt", "web", "other", "sent-back"
KEPT_FOR_DAYS = 14

_EVENT_FILE = re.compile(rf"(\d+)-\d+\.({PROMPT}|{WEB}|{OTHER}|{SENT_BACK})")


class Journal:
    def __init__(self, host: str, session: object) -> None:
        if not (isinstance(session, str) and session):
            raise ValueError("the event names no session")
        name = re.sub(r"[^a-z0-9-]", lambda other: f"_{ord(other[0]):x}_", session)
        self._home = sources.state_folder(sources.one_setting("home"))
        self._sessions = os.path.join(self._home, "hooks")
        self._folder = os.path.join(self._sessions, f"{host}-{name[-200:]}")

    def add(self, kind: str, event: dict[str, Any]) -> None:
        self._make_folder()
        # Later than all that is there, even if the clock is coarse or has been set back.
        moment = max([time.time_ns(), *(at + 1 for at, _, _ in self._files()[-1:])])
        path = os.path.join(self._folder, f"{moment}-{os.getpid()}.{kind}")
        with open(f"{path}.part", "w", encoding="ascii", opener=_privately) as file:
            file.write(json.dumps(event))
        os.replace(f"{path}.part", path)

    def in_this_turn(self, kind: str) -> int:
        """How many events of this kind have come since the last prompt."""
        return sum(found == kind for _, found, _ in self._this_turn())

    def has_any(self, kind: str) -> bool:
        return any(found == kind for _, found, _ in self._files())

    def events(self, *, this_turn: bool = False) -> Iterator[dict[str, Any]]:
        for _, _, name in self._this_turn() if this_turn else self._files():
            with open(os.path.join(self._folder, name), encoding="ascii") as file:
                yield json.load(file)

    def take_call(self, cap: int) -> bool:
        """Take one of this turn's calls, if any is left. Only one process can create a file."""
        self._make_folder()
        turn = next((at for at, kind, _ in self._this_turn() if kind == PROMPT), 0)
        for number in range(cap):
            try:
                open(
                    os.path.join(self._folder, f"call-{turn}-{number}"), "x", opener=_privately
                ).close()
            except FileExistsError:
                continue
            return True
        return False

    def _files(self) -> list[tuple[int, str, str]]:
        try:
            found = map(_EVENT_FILE.fullmatch, os.listdir(self._folder))
        except FileNotFoundError:
            return []
        return sorted((int(name[1]), name[2], name[0]) for name in found if name)

    def _this_turn(self) -> list[tuple[int, str, str]]:
        files = self._files()
        return files[max((i for i, file in enumerate(files) if file[1] == PROMPT), default=0) :]

    def _make_folder(self) -> None:
        if not os.path.isdir(self._folder):
            for folder in (self._home, self._sessions, self._folder):
                os.makedirs(folder, 0o700, exist_ok=True)
            self._forget_idle_sessions()

    def _forget_idle_sessions(self) -> None:
        oldest = time.time() - KEPT_FOR_DAYS * 86400
        for session in list(os.scandir(self._sessions)):
            try:
                if session.stat().st_mtime < oldest:
                    import shutil

                    shutil.rmtree(session.path)
            except OSError:
                continue  # another hook is at it too


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
