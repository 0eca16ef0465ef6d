"""SQLite: a private file that processes share, or memory for a task with no name."""

from __future__ import annotations

import contextlib
import functools
import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Concatenate

from didread.errors import StoreError
from didread.store.backends import schema
from didread.store.backends.threaded import NO_ANSWER, TIMEOUT, ThreadedDatabase, Wait
from didread.store.database import P, Row, T, Transaction, storable

_TYPES = {"serial": "INTEGER PRIMARY KEY", "blob": "BLOB"}
_BUSY_TIMEOUT = 0.02  # short, as SQLite's own pauses grow until busier processes take every turn
_FAILED_WRITES = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


class _Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def execute(self, sql: str, *values: object) -> list[Row]:
        return self._connection.execute(sql, [*map(storable, values)]).fetchall()

    def lock(self, name: str) -> None:
        """BEGIN IMMEDIATE has locked everything already."""


def _connect(target: Path | str) -> sqlite3.Connection:
    # RETURNING came in 3.35. `deserialize` is built in from 3.36, and unnamed tasks need it.
    if sqlite3.sqlite_version_info < (3, 36):
        raise StoreError(
            f"didread needs SQLite 3.36 or later, and this Python has {sqlite3.sqlite_version}."
        )
    return sqlite3.connect(
        target, timeout=_BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
    )


def _when_free(connection: sqlite3.Connection, sql: str, wait: Wait) -> None:
    """Run a statement that needs a lock which another process may hold."""
    while True:
        try:
            connection.execute(sql)
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or wait.left <= 0:
                raise
            time.sleep(0.002)


class SqliteDatabase(ThreadedDatabase):
    is_remote = False

    def __init__(self, path: Path, timeout: float = TIMEOUT) -> None:
        super().__init__(1, timeout)
        self.path = path
        _files.add(self)

    def _start(self) -> None:
        super()._start()
        self._connection: sqlite3.Connection | None = None
        self._one_at_a_time = threading.Lock()

    @contextlib.contextmanager
    def _transaction(self, wait: Wait) -> Iterator[Transaction]:
        if not self._one_at_a_time.acquire(timeout=max(0, wait.left)):
            raise self._error(NO_ANSWER)
        try:
            connection = self._connection = self._connection or self._open(wait)
            _when_free(connection, "BEGIN IMMEDIATE", wait)
            with connection:
                yield _Transaction(connection)
        except OSError as error:
            raise self._error(error.strerror or str(error)) from error
        except UnicodeDecodeError as error:  # SQLite's own message quoted a damaged schema
            raise self._error("it is damaged") from error
        except sqlite3.Error as error:
            no_room = getattr(error, "sqlite_errorname", "") in _FAILED_WRITES
            raise self._error("its disk is full or failing" if no_room else str(error)) from error
        finally:
            self._one_at_a_time.release()

    def _error(self, reason: str) -> StoreError:
        return StoreError(
            f"Cannot use the store {self.path} ({reason}): DIDREAD_HOME names its folder."
        )

    def _open(self, wait: Wait) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)  # SQLite's side files take this mode too
        with contextlib.ExitStack() as on_error:
            connection = on_error.enter_context(contextlib.closing(_connect(self.path)))
            for sql in ("PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = FAST"):
                _when_free(connection, sql, wait)
            _when_free(connection, "BEGIN EXCLUSIVE", wait)
            with connection:
                schema.migrate(_Transaction(connection), _TYPES)
            _when_free(connection, "PRAGMA journal_mode = WAL", wait)
            on_error.pop_all()
        return connection

    def _disconnect(self) -> None:
        with self._one_at_a_time:
            self._close_connection()

    def _close_connection(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


_files: weakref.WeakSet[SqliteDatabase] = weakref.WeakSet()
_forking = threading.local()


def _close_for_a_fork() -> None:
    """A child that inherits an open file believes that it holds its locks, and may corrupt it."""
    _forking.held = held = contextlib.ExitStack()
    for database in list(_files):
        if database._one_at_a_time.acquire(timeout=TIMEOUT):
            held.callback(database._one_at_a_time.release)
            database._close_connection()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_for_a_fork, after_in_parent=lambda: _forking.held.close())


class MemoryDatabase:
    """Never waits and never fails, so it runs on the caller's thread."""

    is_remote = False

    def __init__(self) -> None:
        self._connection = _connect(":memory:")
        self._connection.deserialize(_empty_store())
        self._one_at_a_time = threading.Lock()
        weakref.finalize(self, self._connection.close)

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return self.run_blocking(work, *args, **kwargs)

    def run_blocking(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._one_at_a_time, self._connection:
            self._connection.execute("BEGIN")
            return work(_Transaction(self._connection), *args, **kwargs)

    async def run_or_retry_later(self, work: Callable[[Transaction], object]) -> None:
        self.run_blocking(work)

    def close(self) -> None:
        """Its ledger stays readable for as long as anyone holds the task."""


@functools.cache
def _empty_store() -> bytes:
    with contextlib.closing(_connect(":memory:")) as connection:
        schema.migrate(_Transaction(connection), _TYPES)
        return connection.serialize()
