"""State that outlives a call: tasks, ledgers, budgets, the log and the cache.

Each module is plain functions over one `Transaction`, written once for every database.
"""

from __future__ import annotations

from didread.errors import UsageError
from didread.settings import Settings
from didread.store.database import Database, Transaction
from didread.store.sqlite import MemoryDatabase, SqliteDatabase

__all__ = ["Database", "MemoryDatabase", "Transaction", "open_store"]


def open_store(settings: Settings) -> Database:
    """The lasting store that the settings name. Nothing is touched until its first use."""
    if settings.store:
        raise UsageError("The setting store must be a postgresql:// URL.")
    return SqliteDatabase(settings.state_folder / "didread.db")
