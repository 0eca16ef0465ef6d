"""Options that several commands share. Those named after a setting pass straight to `Web`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from didread.errors import UsageError

if TYPE_CHECKING:
    from didread.engine.task import Task
    from didread.engine.web import Web

Command = Callable[..., Any]


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, an object a line.")
html = click.option("--html", "html_file", metavar="FILE", help="Also write a report to this file.")
config = click.option("--config", metavar="FILE", help="A TOML file of settings.")
task = click.option(
    "--task", "task_name", metavar="NAME", help="Share a ledger and a budget under this name."
)
budget = _together(
    click.option("--max-calls", type=click.IntRange(0), metavar="N", help="The cap on calls."),
    click.option("--max-usd", metavar="X", help="The cap on money, in dollars."),
)
searchers = click.option(
    "--searcher", "searchers", multiple=True, metavar="NAME", help="Search with this. Repeatable."
)
reading = _together(
    click.option("--timeout", metavar="SECONDS", help="The deadline of each call (20)."),
    click.option(
        "--no-render", "render", flag_value=False, default=None, help="Never start a browser."
    ),
    click.option(
        "--no-robots", "robots", flag_value=False, default=None, help="Ignore robots.txt."
    ),
    click.option(
        "--allow-host",
        "allow_hosts",
        multiple=True,
        metavar="HOST",
        help="Allow this private host, such as localhost. Repeatable.",
    ),
    click.option(
        "--reader", "readers", multiple=True, metavar="NAME", help="Read with this. Repeatable."
    ),
    config,
)


def vet_report_path(named: str | None, *inputs: str) -> None:
    """`--html *.jsonl`, typed as if it were a switch, must not cost the user a transcript."""
    if named and (path := Path(named)).is_file() and path.stat().st_size:
        is_an_input = any(path.resolve() == Path(given).resolve() for given in inputs)
        if is_an_input or path.suffix.lower() not in (".html", ".htm"):
            raise UsageError(f"The report would replace {named}: give --html a name of its own.")


def open_web(**settings: Any) -> Web:
    from didread.engine.web import Web

    return Web(**{name: value for name, value in settings.items() if value != ()})


def open_task(web: Web, name: str | None, settings: dict[str, Any]) -> Task:
    """The task, with the caps that were typed. A store that cannot be used raises here."""
    from didread.values.budget import Budget

    caps = Budget(calls=settings.get("max_calls"), usd=settings.get("max_usd"))
    opened = web.task(name, budget=caps)
    _ = opened.budget
    return opened
