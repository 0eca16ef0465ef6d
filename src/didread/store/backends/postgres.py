"""PostgreSQL: one store for many machines. Its tables are in a schema named didread."""

from __future__ import annotations

import contextlib
import hashlib
import re
import selectors
from collections import deque
from collections.abc import Iterator
from typing import Any

from didread.errors import MissingExtra, StoreError, UsageError
from didread.store.backends import schema
from didread.store.backends.threaded import NO_ANSWER, TIMEOUT, ThreadedDatabase, Wait
from didread.store.database import Row, T, Transaction, storable
from didread.text.words import one_line

try:
    import psycopg
    from psycopg.abc import PQGen
    from psycopg.conninfo import conninfo_to_dict
    from psycopg.types.numeric import IntLoader
except ImportError:
    raise MissingExtra("postgres") from None

CONNECTIONS = 8

_TYPES = {"serial": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "blob": "BYTEA"}
_UNLESS_IN_URL: dict[str, Any] = {
    "application_name": "didread",
    "connect_timeout": 3,
    "keepalives_idle": 30,
}
_GIVES_ROWS = re.compile(r"\A\s*(?:SELECT|WITH)\b|\bRETURNING\b")


class _Connection(psycopg.Connection[Row]):
    """Stops waiting for a server that is frozen or cut off, which no server-side timeout can."""

    wanted: Wait

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._while_wanted(gen), *args, **kwargs)

    def _while_wanted(self, gen: PQGen[T]) -> PQGen[T]:
        try:
            awaited = next(gen)
            while (ready := (yield awaited)) or self.wanted.left > 0:
                awaited = gen.send(ready)
        except StopIteration as finished:
            result: T = finished.value
            return result
        raise psycopg.OperationalError(NO_ANSWER)

    def was_dropped(self) -> bool:
        """All that a server says to an idle connection is goodbye."""
        with selectors.DefaultSelector() as selector:
            selector.register(self, selectors.EVENT_READ)
            return bool(selector.select(0))


class _Transaction:
    """Sends statements together, when rows are needed, so that locks span few round trips."""

    def __init__(self, connection: _Connection) -> None:
        self._cursor = psycopg.ClientCursor(connection)
        self._unsent: list[str] = []
        self._begun = False

    def execute(self, sql: str, *values: object) -> list[Row]:
        if not sql.startswith("SELECT"):  # until then there is nothing to commit or to hold
            self._begin()
        template = sql.replace("%", "%%").replace("?", "%s") if values else sql
        self._unsent.append(self._cursor.mogrify(template, [*map(storable, values)] or None))
        if not _GIVES_ROWS.search(sql):
            return []
        self._send()
        return self._cursor.set_result(-1).fetchall()

    def lock(self, name: str) -> None:
        digest = hashlib.sha256(f"didread {name!a}".encode()).digest()
        self._begin()
        self._unsent.append(f"SELECT pg_advisory_xact_lock({int.from_bytes(digest[:7])})")

    def commit(self) -> None:
        if self._begun:
            self._unsent.append("COMMIT")
            self._send()

    def _begin(self) -> None:
        if not self._begun:
            self._begun = True
            self._unsent.append("BEGIN")

    def _send(self) -> None:
        script, self._unsent = "\n;".join(self._unsent), []
        self._cursor.execute(script)


class PostgresDatabase(ThreadedDatabase):
    is_remote = True

    def __init__(self, url: str, timeout: float = TIMEOUT) -> None:
        super().__init__(CONNECTIONS, timeout)
        self._options = _UNLESS_IN_URL | _options_in(url)
        self._options["client_encoding"] = "UTF8"

    def _start(self) -> None:
        super()._start()
        self._idle: deque[_Connection] = deque()  # psycopg closes none that a parent opened

    @contextlib.contextmanager
    def _transaction(self, wait: Wait) -> Iterator[Transaction]:
        try:
            with self._connection(wait) as connection:
                tx = _Transaction(connection)
                yield tx
                tx.commit()
        except psycopg.Error as error:
            # Not chained: the driver's own message may quote a statement, page text and all.
            raise self._error(error.diag.message_primary or str(error).partition("\n")[0]) from None

    def _error(self, reason: str) -> StoreError:
        if password := self._options.get("password"):
            reason = reason.replace(str(password), "…")
        return StoreError(f"Cannot use the PostgreSQL store ({one_line(reason, 300)}).")

    @contextlib.contextmanager
    def _connection(self, wait: Wait) -> Iterator[_Connection]:
        connection = self._reused() or self._open(wait)
        connection.wanted = wait
        try:
            yield connection
        finally:
            if connection.info.transaction_status is psycopg.pq.TransactionStatus.INTRANS:
                with contextlib.suppress(psycopg.Error):
                    connection.rollback()
            if connection.info.transaction_status is psycopg.pq.TransactionStatus.IDLE:
                self._idle.append(connection)
            else:
                connection.close()

    def _reused(self) -> _Connection | None:
        with contextlib.suppress(IndexError):
            while (connection := self._idle.pop()).was_dropped():
                connection.close()
            return connection
        return None

    def _open(self, wait: Wait) -> _Connection:
        with contextlib.ExitStack() as on_error:
            connection = _Connection.connect(autocommit=True, **self._options)
            on_error.callback(connection.close)
            connection.wanted = wait
            connection.adapters.register_loader("numeric", IntLoader)  # SUM of whole numbers
            if connection.info.parameter_status("server_encoding") not in ("UTF8", "SQL_ASCII"):
                raise self._error("its database must have the encoding UTF8")
            tx = _Transaction(connection)
            self._set_up(tx)
            tx.commit()
            on_error.pop_all()
        return connection

    def _set_up(self, tx: Transaction) -> None:
        tx.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        for setting, value in {
            "search_path": "didread",
            # What is read after a lock is taken must be what the last holder wrote.
            "default_transaction_isolation": "read committed",
            "statement_timeout": f"{self._timeout * 1000:.0f}",
            # A replica that freezes must lose its locks before the others give up.
            "idle_in_transaction_session_timeout": f"{self._timeout * 800:.0f}",
        }.items():
            tx.execute(f"SET {setting} = ?", value)
        tx.lock("schema")
        # Asked first, as even IF NOT EXISTS needs the right to create schemas.
        if not tx.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'didread'"):
            tx.execute("CREATE SCHEMA didread")
        schema.migrate(tx, _TYPES)

    def _disconnect(self) -> None:
        while connection := self._reused():
            connection.close()


def _options_in(url: str) -> dict[str, Any]:
    # libpq would take the rest of a password with a bare @ or / for a host, and print that.
    if re.fullmatch(r"\w+://(?:[^@/]*@)?[^@]*", url):
        with contextlib.suppress(psycopg.Error, UnicodeError):
            return conninfo_to_dict(url)
    raise UsageError(
        "The setting store is not a valid postgresql:// URL."
        " In its password, write @ as %40, / as %2F, % as %25 and a space as %20."
    )
