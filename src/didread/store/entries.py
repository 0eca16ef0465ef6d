"""A task's ledger. Entries are only ever added, or withdrawn if their result was not delivered."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from didread.errors import UsageError
from didread.store.database import Transaction
from didread.text.echoes import Echoes, redacted
from didread.text.spans import Span, gaps
from didread.text.words import printable
from didread.values.codes import Code
from didread.values.ledger import Entry, Grade, Ledger

# A source's id is its hash, so tasks share it. Earlier releases kept one for each task.
_SHARED_SOURCE = "sources WHERE task = '' AND id = ?"
_NOT_WITHDRAWN = "number NOT IN (SELECT number FROM withdrawals WHERE task = ?)"


class Row(NamedTuple):
    number: int
    source: str | None
    entry: Entry | None  # None if it was withdrawn


def append(
    tx: Transaction,
    task: str,
    entry: Entry,
    delivery: str = "",
    source: str | None = None,
    spans: Sequence[Span] = (),
) -> None:
    echoes = Echoes(entry.url, *entry.aliases)
    facts = entry.to_json()
    facts.pop("text", None)
    for name in facts.keys() & {"url", "query", "title", "sought"}:
        facts[name] = redacted(facts[name])
    if entry.aliases:
        facts["aliases"] = [*map(redacted, entry.aliases)]
    tx.execute(
        "INSERT INTO entries (task, source, entry, text, delivery, spans)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        task,
        source,
        echoes.redacted(json.dumps(facts)),
        echoes.redacted(entry.text if source else printable(entry.text)),
        delivery,
        json.dumps(spans) if source else None,
    )


def mark_seen(
    tx: Transaction,
    task: str,
    source: str,
    length: int,
    seen: Sequence[Span],
    text: Callable[[], str],
) -> tuple[list[Span], list[Span]]:
    """Note which parts of a page's text are now shown. Returns the others, before and after."""
    before = _gaps(tx, task, source)
    unseen = [(0, length)] if before is None else before
    missing = gaps([*gaps(unseen, length), *seen], length)
    if missing and before is None and not tx.execute(f"SELECT 1 FROM {_SHARED_SOURCE}", source):
        tx.execute("INSERT INTO sources VALUES ('', ?, ?) ON CONFLICT DO NOTHING", source, text())
    if missing != before:
        _set_gaps(tx, task, source, missing)
    return unseen, missing


def _gaps(tx: Transaction, task: str, source: str) -> list[Span] | None:
    rows = tx.execute("SELECT spans FROM gaps WHERE task = ? AND source = ?", task, source)
    return _spans(rows[0][0]) if rows else None


def _spans(stored: str | None) -> list[Span]:
    return [(int(start), int(end)) for start, end in json.loads(stored or "[]")]


def _set_gaps(tx: Transaction, task: str, source: str, spans: list[Span]) -> None:
    tx.execute(
        "INSERT INTO gaps VALUES (?, ?, ?)"
        " ON CONFLICT (task, source) DO UPDATE SET spans = excluded.spans",
        task,
        source,
        json.dumps(spans),
    )


def withdraw(tx: Transaction, task: str, delivery: str) -> bool:
    """Take back the entries of one delivery, and say whether there were any left to take."""
    tx.lock(task)
    rows = tx.execute(
        f"SELECT number, source, spans FROM entries WHERE task = ? AND delivery = ?"
        f" AND {_NOT_WITHDRAWN}",
        task,
        delivery,
        task,
    )
    for number, source, spans in rows:
        tx.execute("INSERT INTO withdrawals VALUES (?, ?)", task, number)
        if source:
            _unsee(tx, task, source, _spans(spans))
    return bool(rows)


def _unsee(tx: Transaction, task: str, source: str, spans: list[Span]) -> None:
    others = tx.execute(
        f"SELECT number, entry, spans FROM entries WHERE task = ? AND source = ?"
        f" AND {_NOT_WITHDRAWN}",
        task,
        source,
        task,
    )
    if not others:
        tx.execute("DELETE FROM gaps WHERE task = ? AND source = ?", task, source)
        return
    doubtful = [*(_gaps(tx, task, source) or ()), *spans]
    reach = max((end for _, end in doubtful), default=0)
    seen = [*gaps(doubtful, reach), *(span for *_, shown in others for span in _spans(shown))]
    missing = gaps([(min(start, reach), end) for start, end in seen], reach)
    _set_gaps(tx, task, source, missing)
    for number, stored, _ in others if missing else ():
        if (facts := json.loads(stored))["grade"] == Grade.FULL:  # it counted on what is withdrawn
            partial = json.dumps(facts | {"grade": Grade.PARTIAL, "code": Code.TRUNCATED})
            tx.execute("UPDATE entries SET entry = ? WHERE number = ?", partial, number)


def withdrawn(tx: Transaction, task: str) -> frozenset[int]:
    return frozenset(
        n for (n,) in tx.execute("SELECT number FROM withdrawals WHERE task = ?", task)
    )


def has(tx: Transaction, task: str, number: int) -> bool:
    return bool(tx.execute("SELECT 1 FROM entries WHERE task = ? AND number = ?", task, number))


def rows(tx: Transaction, task: str, after: int = -1) -> list[Row]:
    gone = withdrawn(tx, task)
    found = tx.execute(
        "SELECT number, source, entry, text FROM entries WHERE task = ? AND number > ?"
        " ORDER BY number",
        task,
        after,
    )
    try:
        return [
            Row(
                n,
                source,
                None if n in gone else Entry.from_json(json.loads(facts) | {"text": text}),
            )
            for n, source, facts, text in found
        ]
    except UsageError as error:
        raise ValueError(error) from None  # a damaged row is not the caller's doing


def unseen(tx: Transaction, task: str, source: str) -> str:
    """The parts of a page that the task has yet to be shown."""
    return _unseen_and_length(tx, task, source)[0]


def _unseen_and_length(tx: Transaction, task: str, source: str) -> tuple[str, int]:
    if not (spans := _gaps(tx, task, source)):
        return "", 0
    texts = tx.execute(
        "SELECT text FROM sources WHERE task IN (?, '') AND id = ? LIMIT 1", task, source
    )
    rest = "\n\n".join(text[start:end] for (text,) in texts for start, end in spans)
    return rest, len(texts[0][0]) if rest else 0


def sweep(tx: Transaction) -> None:
    """Delete the sources that no task has any use for."""
    tx.execute(
        "DELETE FROM sources WHERE task = ''"
        " AND NOT EXISTS (SELECT 1 FROM gaps WHERE source = sources.id)"
    )


def with_unseen(tx: Transaction, task: str) -> list[Entry | None]:
    """Each row's entry, with what is still unseen of a page on the last entry for it."""
    stored = rows(tx, task)
    last = {row.source: row.number for row in stored if row.entry}
    return [
        _with_rest(tx, task, source, entry)
        if entry and source and last[source] == number and entry.grade is Grade.PARTIAL
        else entry
        for number, source, entry in stored
    ]


def _with_rest(tx: Transaction, task: str, source: str, entry: Entry) -> Entry:
    rest, length = _unseen_and_length(tx, task, source)
    return replace(entry, unseen=rest, length=length) if rest else entry


def ledger(tx: Transaction, task: str) -> Ledger:
    return Ledger(filter(None, with_unseen(tx, task)))
