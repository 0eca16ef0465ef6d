"""State that outlives a call: tasks, ledgers, budgets, the log and the cache.

Each module is plain functions over one `Transaction`, written once for every database.
"""

from __future__ import annotations

import re

from didread.errors import UsageError
from didread.settings import Settings
from didread.store.database import Database, Transaction
from didread.store.sqlite import MemoryDatabase, SqliteDatabase
from didread.store.threaded import PATIENCE, waiting_until

__all__ = ["Database", "MemoryDatabase", "Transaction", "open_store", "waiting_until"]

_POSTGRES_SCHEME = re.compile(r"\Apostgres(?:ql)?(?:\+\w+)?://")  # SQLAlchemy's adds a driver


def open_store(settings: Settings, patience: float = PATIENCE) -> Database:
    """The lasting store that the settings name. Nothing is touched until its first use."""
    if not settings.store:
        return SqliteDatabase(settings.state_folder / "didread.db", patience)
    url, is_postgres = _POSTGRES_SCHEME.subn("postgresql://", settings.store.strip())
    if not is_postgres:
        raise UsageError("The setting store must be a postgresql:// URL.")
    from didread.store.postgres import PostgresDatabase

    return PostgresDatabase(url, patience)
