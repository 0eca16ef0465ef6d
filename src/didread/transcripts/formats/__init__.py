"""One reader for each format. Records are told apart by their shape, never by a file's name.

What no reader knows is passed over, unless it looks like a call: `unread` watches for those.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from didread.errors import UsageError
from didread.text.words import one_line
from didread.transcripts import files, records
from didread.transcripts.formats import (
    atif,
    claude_code,
    codex,
    exchanges,
    gemini_cli,
    inspect_ai,
    opencode,
    spans,
    streams,
    unread,
)
from didread.transcripts.steps import GAP, Restart, Step, Unread

_MOST_UNKNOWN = 2000  # records that may go by before the first that we know


class TranscriptFormat(NamedTuple):
    name: str
    # Makes one file's reader, which gives a record's steps, or None if the record is not its own.
    reader_for: Callable[[Path], Callable[[Any], list[Step] | None]]


FORMATS = (
    TranscriptFormat("Gemini CLI", lambda path: gemini_cli.Session(path).read),
    TranscriptFormat("Claude Code", lambda path: claude_code.Session(path).read),
    TranscriptFormat("Codex", lambda _: codex.Rollout().read),
    TranscriptFormat("opencode", lambda _: opencode.read),
    TranscriptFormat("Inspect", lambda _: inspect_ai.read),
    TranscriptFormat("ATIF", lambda path: atif.Trajectories(path).read),
    TranscriptFormat("OpenTelemetry spans", lambda _: spans.read),
    TranscriptFormat("the messages of the common APIs and frameworks", lambda _: exchanges.message),
)

logger = logging.getLogger("didread")


def steps_in(path: Path) -> Iterator[Step]:
    readers = [row.reader_for(path) for row in FORMATS]
    known = damaged = False
    last: list[Step] = []  # the conversation that the latest record held, if it held a whole one
    listed = _unlisted(files.records_in(path))
    for number, record in enumerate(spans.gathered(streams.assembled(listed))):
        if record is records.DAMAGED:
            damaged = True
        elif (steps := exchanges.first_reading(record, readers)) is not None:
            if damaged:
                logger.warning(
                    "didread: Passed over a line of %s that is not JSON.", one_line(str(path))
                )
            yield from (*last, *[GAP] * damaged, *steps)
            known, damaged, last = True, False, []
        elif whole := exchanges.conversation(record):
            # A log of requests repeats the conversation so far in each, so the longest will do.
            if last and not exchanges.continues(whole, last):
                yield from (*last, Restart())
            known, last = True, whole
        elif calls := (unread.calls_among_messages if known else unread.calls_in)(record):
            yield from (*last, *[Restart()] * bool(last), *calls)
            known, last = True, []
        if not known and number > _MOST_UNKNOWN:
            break
    if not known:
        names = ", ".join(row.name for row in FORMATS)
        raise UsageError(f"unknown format (those known are {names})")
    yield from last
    if damaged:
        yield Unread("a last line that is not JSON")


def _unlisted(found: Iterable[object]) -> Iterator[object]:
    """A list of messages is a conversation. Any other list is so many records."""
    for record in found:
        match record:
            case [{"type": "init"}, *_]:  # Gemini CLI's stream, some of whose events are messages
                yield from record
            case list() if not any(map(exchanges.message, record[:3])):
                yield from record
            case _:
                yield record
