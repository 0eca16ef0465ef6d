from __future__ import annotations

import time
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from didread.cli import options
from didread.cli.output import print_json
from didread.words import count, printable

if TYPE_CHECKING:
    from didread.history import History, StoredTask

_TASKS_LISTED = 50


@click.command()
@click.argument("name", required=False)
@click.option("--task", "task_name", metavar="NAME", help="The same as giving NAME.")
@click.option("--ledger", "export", is_flag=True, help="Print the task's ledger as JSON Lines.")
@click.option(
    "--prune", type=click.FloatRange(0), metavar="DAYS", help="Delete tasks unused for this long."
)
@options.as_json
@options.config
def log(
    name: str | None,
    task_name: str | None,
    export: bool,
    prune: float | None,
    as_json: bool,
    config: str | None,
) -> None:
    """List named tasks, or print every attempt that the task NAME made."""
    from didread.history import open_history

    name = name or task_name
    if export and not name:
        raise click.UsageError("--ledger needs a task's name.")
    if name and prune is not None:
        raise click.UsageError("--prune goes by age, and takes no task's name.")
    with open_history(config) as history:
        if prune is not None:
            click.echo(f"Deleted {count(history.prune(prune), 'task')}.")
        elif not name:
            _print_tasks(history, as_json)
        elif export:
            click.echo(history.task(name).ledger.dumps(), nl=False)
        else:
            _print_trace(history.task(name), as_json)


def _print_tasks(history: History, as_json: bool) -> None:
    recent = history.recent(_TASKS_LISTED)
    for task, spent in recent:
        if as_json:
            print_json(
                {"name": task.name, "used": task.used, "calls": spent.calls, "usd": spent.usd}
            )
        else:
            click.echo(f"{_clock(task.used)}  {spent.calls:>5} calls  ${spent.usd:<7} {task.name}")
    if not recent and not as_json:
        click.echo("There are no named tasks yet: start one with --task NAME.")


def _print_trace(task: StoredTask, as_json: bool) -> None:
    for attempt in task.attempts:
        if as_json:
            print_json(asdict(attempt))
            continue
        facts = [
            f"status {attempt.upstream_status}" if attempt.upstream_status else "",
            f"{attempt.seconds * 1000:.0f} ms",
            "counted" if attempt.counted else "not counted",
            f"${attempt.cost}" if attempt.cost else "",
            "retryable" if attempt.retryable else "",
            f"request {attempt.request_id}" if attempt.request_id else "",
            attempt.detail,
        ]
        what = f"{attempt.provider:<9} {attempt.code or 'ok':<16} {attempt.target}"
        click.echo(printable(f"{_clock(attempt.at)}  {what}  ({', '.join(filter(None, facts))})"))
    if not as_json:
        spent = task.spent
        click.echo(f"{count(spent.calls, 'call')}, ${spent.usd}, {spent.chars:,} characters shown")


def _clock(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))
