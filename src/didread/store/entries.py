"""A task's ledger. Entries are only ever added."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from didread.store.database import Transaction
from didread.text import urls
from didread.text.spans import Span, gaps
from didread.text.words import printable
from didread.values.ledger import Entry, Grade, Ledger


def append(tx: Transaction, task: str, entry: Entry, source: str | None = None) -> None:
    facts = entry.to_json()
    facts.pop("text", None)
    facts |= {"url": urls.redact(entry.url), "aliases": [*map(urls.redact, entry.aliases)]}
    tx.execute(
        "INSERT INTO entries (task, source, entry, text) VALUES (?, ?, ?, ?)",
        task,
        source,
        json.dumps(facts),
        entry.text if source else printable(entry.text),
    )


def mark_seen(
    tx: Transaction, task: str, source: str, text: str, seen: Sequence[Span]
) -> list[Span]:
    """Note which parts of a page's text are now shown, and return those that never were."""
    rows = tx.execute("SELECT spans FROM gaps WHERE task = ? AND source = ?", task, source)
    before = [(start, end) for start, end in json.loads(rows[0][0])] if rows else [(0, len(text))]
    missing = gaps([*gaps(before, len(text)), *seen], len(text))
    if rows and missing == before:
        return missing
    if missing and not rows:
        tx.execute("INSERT INTO sources VALUES (?, ?, ?)", task, source, text)
    tx.execute(
        "INSERT INTO gaps VALUES (?, ?, ?)"
        " ON CONFLICT (task, source) DO UPDATE SET spans = excluded.spans",
        task,
        source,
        json.dumps(missing),
    )
    return missing


def ledger(tx: Transaction, task: str) -> Ledger:
    """Every entry, with what is still unseen of a page on the last entry for it."""
    rows = tx.execute(
        "SELECT source, entry, text FROM entries WHERE task = ? ORDER BY number", task
    )
    entries = [Entry.from_json(json.loads(facts) | {"text": text}) for _, facts, text in rows]
    last = {source: index for index, (source, _, _) in enumerate(rows)}
    for source, spans, text in tx.execute(
        "SELECT source, spans, text FROM gaps JOIN sources ON sources.task = gaps.task"
        " AND sources.id = source WHERE gaps.task = ? AND spans <> '[]'",
        task,
    ):
        if source in last and entries[last[source]].grade is Grade.PARTIAL:
            unseen = "\n\n".join(text[start:end] for start, end in json.loads(spans))
            entries[last[source]] = replace(entries[last[source]], unseen=unseen)
    return Ledger(entries)
