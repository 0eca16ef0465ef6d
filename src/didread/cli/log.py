from __future__ import annotations

import itertools
import time
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from didread.cli import options
from didread.cli.output import print_json
from didread.text.words import count, printable

if TYPE_CHECKING:
    from didread.store.history import History, StoredTask, Total

_TASKS_LISTED = 50
_ROWS_LISTED = 20


@click.command()
@click.argument("name", required=False)
@click.option("--task", "task_name", metavar="NAME", help="The same as giving NAME.")
@click.option("--tenant", metavar="NAME", help="Look at this tenant of an HTTP server.")
@click.option("--ledger", "export", is_flag=True, help="Print the task's ledger as JSON Lines.")
@click.option("--summary", is_flag=True, help="Total failures and spend by host, code, provider.")
@click.option("--days", type=float, metavar="DAYS", help="Summarise only this far back.")
@click.option("--prune", type=float, metavar="DAYS", help="Delete tasks unused for this long.")
@options.as_json
@options.config
def log(
    name: str | None,
    task_name: str | None,
    tenant: str | None,
    export: bool,
    summary: bool,
    days: float | None,
    prune: float | None,
    as_json: bool,
    config: str | None,
) -> None:
    """List named tasks, or print every attempt that the task NAME made."""
    from didread.store.history import open_history

    name = name or task_name
    if export + summary + (prune is not None) > 1:
        raise click.UsageError("Give only one of --ledger, --summary and --prune.")
    if export and not name:
        raise click.UsageError("--ledger needs a task's name.")
    if days is not None and not summary:
        raise click.UsageError("--days goes with --summary.")
    if prune is not None and (name or tenant is not None):
        raise click.UsageError("--prune goes by age, and takes no task or tenant.")
    with open_history(config) as history:
        task = history.task(name, tenant or "") if name else None
        if prune is not None:
            click.echo(f"Deleted {count(history.prune(prune), 'task')}.")
        elif summary:
            owner = (tenant or "") if name else tenant
            _print_summary(history.summary(days, tenant=owner, name=name), as_json)
        elif not task:
            _print_tasks(history, tenant, as_json)
        elif export:
            click.echo(task.ledger.dumps(), nl=False)
        else:
            _print_trace(task, as_json)


def _print_tasks(history: History, tenant: str | None, as_json: bool) -> None:
    recent = history.recent(_TASKS_LISTED, tenant)
    for task, spent in recent:
        if as_json:
            facts = {"name": task.name, "tenant": task.tenant, "used": task.used}
            print_json(facts | {"calls": spent.calls, "usd": spent.usd})
        else:
            name = printable(f"{task.name}  (tenant {task.tenant})" if task.tenant else task.name)
            click.echo(f"{_clock(task.used)}  {spent.calls:>5} calls  ${spent.usd:<7} {name}")
    if not recent and not as_json:
        click.echo("There are no named tasks yet: start one with --task NAME.")


def _print_summary(totals: list[Total], as_json: bool) -> None:
    if as_json:
        for total in totals:
            print_json(asdict(total))
        return
    whole, *parts = totals
    click.echo(
        f"{count(whole.attempts, 'attempt')}, {whole.failed:,} failed,"
        f" {count(whole.calls, 'call')}, ${whole.usd}"
    )
    for by, group in itertools.groupby(parts, lambda total: total.by):
        rows = list(group)
        click.echo(f"\n{'attempts':>9}{'failed':>9}{'calls':>9}{'spent':>12}  {by}")
        for row in rows[:_ROWS_LISTED]:
            value = printable(row.value) or ("ok" if by == "code" else "(no host)")
            click.echo(
                f"{row.attempts:>9,}{row.failed:>9,}{row.calls:>9,}{f'${row.usd}':>12}  {value}"
            )
        if len(rows) > _ROWS_LISTED:
            click.echo(f"{'':>41}and {len(rows) - _ROWS_LISTED:,} more: --json lists them all")


def _print_trace(task: StoredTask, as_json: bool) -> None:
    for attempt in task.attempts:
        if as_json:
            print_json(asdict(attempt))
            continue
        facts = [
            attempt.view,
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
