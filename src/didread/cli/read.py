from __future__ import annotations

import asyncio
from typing import Any

import click

from didread.cli import options
from didread.cli.output import print_result
from didread.errors import UsageError
from didread.net.browser import WAIT_UNTIL

_VIEW_OPTIONS = ("find", "query", "outline", "offset", "whole", "refresh", "wait_until", "selector")


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@options.as_json
@click.option("--find", metavar="TEXT", help="Show where these exact words stand.")
@click.option("--query", metavar="TEXT", help="Show the passages closest to this.")
@click.option("--outline", is_flag=True, help="Show the headings, with their offsets.")
@click.option("--offset", type=click.IntRange(0), metavar="N", help="Start at this character.")
@click.option("--max-chars", metavar="N", help="Show at most this many characters (8000).")
@click.option("--whole", is_flag=True, help="Keep menus, comments and all other visible text.")
@click.option("--refresh", is_flag=True, help="Fetch again, even if the page is cached.")
@click.option("--wait-until", type=click.Choice(WAIT_UNTIL), help="Render, and wait for this.")
@click.option("--selector", metavar="CSS", help="Render, and wait for this element.")
@options.task
@options.budget
@options.reading
def read(urls: tuple[str, ...], as_json: bool, task_name: str | None, **settings: Any) -> None:
    """Read pages, and print exactly what a model would be shown."""
    view = {name: settings.pop(name) for name in _VIEW_OPTIONS}
    if sum(bool(view[name]) for name in ("find", "query", "outline")) > 1:
        raise UsageError("Give only one of --find, --query and --outline.")
    if settings["render"] is False and (view["wait_until"] or view["selector"]):
        raise UsageError("--wait-until and --selector need a browser, which --no-render forbids.")

    async def read_all() -> bool:
        failed = False
        async with options.open_web(**settings) as web:
            task = options.open_task(web, task_name, settings)
            reads = [asyncio.create_task(task.read(url, **view)) for url in urls]
            for number, pending in enumerate(reads):
                result = await pending
                if number and not as_json:
                    click.echo()
                print_result(result, as_json)
                failed |= result.is_error
        return failed

    raise SystemExit(int(asyncio.run(read_all())))
