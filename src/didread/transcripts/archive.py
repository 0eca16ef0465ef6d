"""What a conversation has put behind it, kept on disk so that a long one takes no more memory."""

from __future__ import annotations

import json
import sqlite3
from collections import deque
from collections.abc import Iterable, Sequence

from didread.text import urls
from didread.text.words import printable
from didread.values.ledger import Entry, Grade

_SCHEMA = """
CREATE TABLE entries (id INTEGER PRIMARY KEY, grade TEXT, json TEXT);
CREATE INDEX by_grade ON entries (grade);
CREATE TABLE pages (page TEXT, digest INTEGER, entry INTEGER, PRIMARY KEY (page, digest));
CREATE TABLE passed (page TEXT, how TEXT, PRIMARY KEY (page, how)) WITHOUT ROWID;
"""
_RECENT = 20  # entries of earlier turns that every check gets, whatever the answer names
_MOST_MATCHES = 20
_SEARCHED_BACK = 1_000_000  # characters: about what a model's context holds

Found = dict[int, Entry]  # by their order in the conversation


class Archive:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a private file, which SQLite deletes
        self._db.executescript(_SCHEMA)
        self._size = 0  # in characters; an entry's id is the size once it is in
        self._recent: deque[tuple[int, Entry]] = deque(maxlen=_RECENT)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            grade = entry.grade if entry.url else f"{entry.grade} search"
            row = json.dumps(entry.to_json())
            self._size += len(row)
            self._recent.append((self._size, entry))
            self._db.execute("INSERT INTO entries VALUES (?, ?, ?)", (self._size, grade, row))
            # The same thing shown again takes the earlier one's place.
            digest = hash((entry.grade, entry.text))
            pages = [(_key(url), digest, self._size) for url in (entry.url, *entry.aliases) if url]
            self._db.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", pages)

    def note(self, links: Iterable[str], how: str) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO passed VALUES (?, ?)", ((_key(url), how) for url in links)
        )

    def noted(self, url: str, how: str) -> bool:
        query = "SELECT 1 FROM passed WHERE page = ? AND how = ?"
        return self._db.execute(query, (_key(url), how)).fetchone() is not None

    def about(self, url: str) -> Found:
        return self._select("id IN (SELECT entry FROM pages WHERE page = ?)", [_key(url)])

    def latest(self) -> Found:
        return dict(self._recent)

    def last_gap(self) -> Found:
        """The latest search whose hits were not kept."""
        return self._select("grade = ?", [f"{Grade.UNKNOWN} search"], 1)

    def holding(self, words: Sequence[str]) -> Found:
        """The latest entries that have all these words in them."""
        if not words:
            return {}
        patterns = [f"%{json.dumps(word)[1:-1]}%" for word in words]
        condition = f"id > {self._size - _SEARCHED_BACK}" + " AND json LIKE ?" * len(words)
        return self._select(condition, patterns, _MOST_MATCHES)

    def close(self) -> None:
        self._db.close()

    def _select(self, condition: str, values: Sequence[str], limit: int = -1) -> Found:
        query = f"SELECT id, json FROM entries WHERE {condition} ORDER BY id DESC LIMIT {limit}"
        rows = self._db.execute(query, values)
        return {number: Entry.from_json(json.loads(row)) for number, row in rows}


def _key(url: str) -> str:
    return urls.identity(printable(url))
