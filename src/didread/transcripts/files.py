"""The records in a file, which may be compressed, an Inspect archive or opencode's database."""

from __future__ import annotations

import gzip
import io
import sqlite3
import sys
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, cast

from didread.errors import UsageError
from didread.transcripts import records
from didread.transcripts.outputs import decoded, fields_of

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

_TEXT = (".json", ".jsonl", ".ndjson", ".sse")
_DAMAGE = (EOFError, zlib.error, zstd.ZstdError, gzip.BadGzipFile, zipfile.BadZipFile)


class NotAudited(UsageError):
    """The file records a run, but some of it cannot be read. It has not passed."""


def may_be_a_transcript(name: str) -> bool:
    plain = name.lower().removesuffix(".zst").removesuffix(".gz")
    return plain.endswith((*_TEXT, ".eval")) or name == "opencode.db"


def records_in(path: Path) -> Iterator[object]:
    try:
        with path.open("rb") as file:
            opening = file.peek(16)
            if opening.startswith(b"SQLite format 3"):
                yield from _opencode_sessions(path)
            elif opening.startswith(b"PK\x03\x04"):
                yield from _inspect_samples(file)
            else:
                yield from records.in_stream(_decompressed(file, opening))
    except _DAMAGE:
        raise NotAudited("its compressed data is damaged or cut short") from None
    except OSError as error:
        raise UsageError(f"it cannot be read ({error.strerror})") from None


def _decompressed(file: io.BufferedReader, opening: bytes) -> IO[bytes]:
    if opening.startswith(b"\x28\xb5\x2f\xfd"):
        return cast(IO[bytes], zstd.ZstdFile(file))
    return cast(IO[bytes], gzip.GzipFile(fileobj=file)) if opening[:2] == b"\x1f\x8b" else file


def _inspect_samples(file: IO[bytes]) -> Iterator[object]:
    with zipfile.ZipFile(file) as archive:
        # A sample that was tried again is there twice, and a name gives the later one.
        for name in dict.fromkeys(archive.namelist()):
            if name.startswith("samples/") and name.endswith(".json"):
                try:
                    member = archive.open(name)
                except RuntimeError:
                    raise NotAudited("it is encrypted, or packed in an unknown way") from None
                yield from records.in_stream(member)


def _opencode_sessions(path: Path) -> Iterator[object]:
    """Each as `opencode export` gives it, with its sub-agents' as our plugin adds them."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            if not {"session", "message", "part"} <= tables:
                return
            sessions = db.execute("SELECT id, parent_id FROM session ORDER BY time_created")
            children: dict[str | None, list[str]] = {}
            for id, parent in sessions.fetchall():
                children.setdefault(parent, []).append(id)
            for id in children.pop(None, ()):
                family = [id]
                for member in family:
                    family += children.pop(member, ())
                agents = {child: _messages(db, child) for child in family[1:]}
                yield {"info": {"id": id}, "messages": _messages(db, id), "subagents": agents}
    except sqlite3.Error as error:
        raise NotAudited(f"the database cannot be read ({error})") from None


def _messages(db: sqlite3.Connection, session: str) -> list[object]:
    parts: dict[str, list[object]] = {}
    query = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id"
    for message, data in db.execute(query, [session]):
        parts.setdefault(message, []).append(decoded(data))
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    rows = db.execute(query, [session])
    return [{"info": fields_of(decoded(data)), "parts": parts.get(id, [])} for id, data in rows]
