"""The ordered steps that build the schema. A released step is never edited: add another."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from didread.errors import StoreError
from didread.store.database import Transaction


@functools.cache
def steps() -> list[str]:
    files = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
    return [file.read_text(encoding="utf-8") for file in files]


def migrate(tx: Transaction, types: Mapping[str, str]) -> None:
    """Bring the schema up to date. `types` spells `{serial}` and `{blob}` for this database."""
    tx.lock("schema")
    tx.execute("CREATE TABLE IF NOT EXISTS schema_steps (step INTEGER PRIMARY KEY)")
    [(done,)] = tx.execute("SELECT COALESCE(MAX(step), 0) FROM schema_steps")
    if done > len(steps()):
        raise StoreError("The store was written by a newer didread: upgrade to open it.")
    for number, script in enumerate(steps()[done:], done + 1):
        for statement in filter(str.strip, script.format_map(types).split(";\n")):
            tx.execute(statement)
        tx.execute("INSERT INTO schema_steps VALUES (?)", number)
