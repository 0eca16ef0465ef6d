"""Printing. Other people's text reaches the terminal with no control character in it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from didread.text.words import printable

if TYPE_CHECKING:
    from didread.values.results import Result


def print_json(value: object) -> None:
    click.echo(json.dumps(value, default=str))


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        click.echo(printable(result.for_model()))
