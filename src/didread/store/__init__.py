"""State that outlives a call: tasks, ledgers, budgets, the log and the cache.

Each module is plain functions over one `Transaction`, written once for every database.
"""

from __future__ import annotations

import re

from didread.config.settings import Settings
from didread.errors import UsageError
from didread.store.backends.sqlite import MemoryDatabase, SqliteDatabase
from didread.store.backends.threaded import TIMEOUT, waiting_until
from didread.store.database import Database, Transaction

__all__ = ["Database", "MemoryDatabase", "Transaction", "open_store", "waiting_until"]

_POSTGRES_SCHEME = re.compile(r"\Apostgres(?:ql)?(?:\+\w+)?://")  # SQLAlchemy's adds a driver


def open_store(settings: Settings, timeout: float = TIMEOUT) -> Database:
    """The lasting store that the settings name. Nothing is touched until its first use."""
    if not settings.store:
        return SqliteDatabase(settings.state_folder / "didread.db", timeout)
    url, is_postgres = _POSTGRES_SCHEME.subn("postgresql://", settings.store.strip())
    if not is_postgres:
        raise UsageError("The setting store must be a postgresql:// URL.")
    from didread.store.backends.postgres import PostgresDatabase

    return PostgresDatabase(url, timeout)
