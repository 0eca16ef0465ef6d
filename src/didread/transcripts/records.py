"""Text as a stream of JSON values: JSON Lines, server-sent events, or whole documents."""

from __future__ import annotations

import contextlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, TextIO

from didread.errors import UsageError
from didread.text import untrusted_json

LARGEST_RECORD = 256_000_000  # characters

DAMAGED = object()  # stands for a line that is not JSON, unless it may be half written

# Not the framing of a stream, nor what a program printed between its records.
_MEANT_AS_A_RECORD = re.compile(r'^\W*\{|":')
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def in_stream(stream: IO[bytes]) -> Iterator[object]:
    """Lines are read one at a time. A document that spans lines is held whole."""
    # A last line may be cut inside a character.
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace") as file:
        lines = _lines(file)
        first = next((line for line in lines if line.strip()), "")
        if "\0" in first[:100]:
            raise UsageError("it is not UTF-8 text")
        if first.startswith("Exporting session"):  # opencode's standard error, saved with the rest
            first = next(lines, "")
        if first.lstrip().startswith(("{", "[")) and _parsed(first) is DAMAGED:
            yield from _documents(_within_limit(first + file.read(LARGEST_RECORD)))
        else:
            yield from in_lines(chain([first], lines))


def in_lines(lines: Iterable[str]) -> Iterator[object]:
    record, line = None, ""
    for line in filter(_MEANT_AS_A_RECORD.search, lines):
        if record is DAMAGED:
            yield DAMAGED
        if (record := _parsed(line.removeprefix("data:"))) is not DAMAGED:
            yield record
    if record is DAMAGED and line.endswith("}\n"):
        yield DAMAGED


def _lines(file: TextIO) -> Iterator[str]:
    return map(_within_limit, iter(partial(file.readline, LARGEST_RECORD + 1), ""))


def _within_limit(text: str) -> str:
    if len(text) > LARGEST_RECORD:
        raise UsageError(f"it holds a JSON value of over {LARGEST_RECORD:,} characters")
    return text


def _parsed(line: str) -> object:
    try:
        # Files joined end to end keep their marks, and lines cut from a list their commas.
        return untrusted_json.loads(line.lstrip("\ufeff").rstrip(", \t\r\n"), strict=False)
    except ValueError:
        return DAMAGED


def _documents(text: str) -> Iterator[object]:
    at = 0
    with contextlib.suppress(ValueError):
        untrusted_json.refuse_deep(text)
        while space := _SPACE.match(text, at):
            document, at = _DECODER.raw_decode(text, space.end())
            yield document
    if not at:
        first, _, rest = text.partition("\n")
        if not rest.startswith("{") or _parsed(rest.partition("\n")[0]) is DAMAGED:
            raise UsageError("it is not valid JSON: it may have been cut short")
        yield from in_lines([first, *rest.split("\n")])
