"""SQLite: a private file that processes share, or memory for a task with no name."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate

from didread.errors import StoreError
from didread.store import schema
from didread.store.database import P, Row, T, Transaction

_TYPES = {"serial": "INTEGER PRIMARY KEY", "blob": "BLOB"}
_PATIENCE = 5.0  # seconds to wait for another process's write


class _Transaction:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def execute(self, sql: str, *values: object) -> list[Row]:
        return self._connection.execute(sql, values).fetchall()

    def lock(self, name: str) -> None:
        """BEGIN IMMEDIATE has locked everything already."""


@contextlib.contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[Transaction]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield _Transaction(connection)


def _connect(target: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(target, _PATIENCE, isolation_level=None, check_same_thread=False)


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._one_at_a_time = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "didread-store")

    async def run(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        job = functools.partial(self.run_blocking, work, *args, **kwargs)
        return await asyncio.wrap_future(self._thread.submit(job))

    def run_blocking(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._one_at_a_time:
            try:
                self._connection = self._connection or self._open()
                with _transaction(self._connection) as tx:
                    return work(tx, *args, **kwargs)
            except (sqlite3.Error, OSError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                raise StoreError(
                    f"Cannot use the store {self.path} ({reason}): DIDREAD_HOME names its folder."
                ) from error

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)  # SQLite's side files take this mode too
        with contextlib.ExitStack() as on_error:
            connection = on_error.enter_context(contextlib.closing(_connect(self.path)))
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA secure_delete = FAST")
            with _transaction(connection) as tx:
                schema.migrate(tx, _TYPES)
            _use_write_ahead_log(connection)
            on_error.pop_all()
        return connection

    def close(self) -> None:
        """Finish what is queued and let go of the file. A later call opens it again."""
        self._thread.shutdown()
        self._thread = ThreadPoolExecutor(1, "didread-store")
        with self._one_at_a_time:
            if self._connection:
                self._connection.close()
                self._connection = None


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # SQLite does not wait for the lock that this needs, and processes do start together.
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


class MemoryDatabase:
    """Never waits and never fails, so it runs on the caller's thread."""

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
        with self._one_at_a_time, _transaction(self._connection) as tx:
            return work(tx, *args, **kwargs)

    def close(self) -> None:
        """Its ledger stays readable for as long as anyone holds the task."""


@functools.cache
def _empty_store() -> bytes:
    with contextlib.closing(_connect(":memory:")) as connection:
        with _transaction(connection) as tx:
            schema.migrate(tx, _TYPES)
        return connection.serialize()
