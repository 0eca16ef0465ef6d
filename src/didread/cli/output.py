"""Printing. Other people's text reaches the terminal with no control character in it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from didread.cli.pipes import await_the_reader
from didread.text.words import printable

if TYPE_CHECKING:
    from didread.values.results import Result


def print_json(value: object) -> None:
    click.echo(json.dumps(value, default=str))


def print_result(result: Result, as_json: bool) -> None:
    """Raises `BrokenPipeError` if the reader of the output leaves without any of it."""
    text = json.dumps(result.to_json(), default=str) if as_json else printable(result.for_model())
    click.echo(text)
    await_the_reader(len(text.encode(errors="replace")) + 1)
