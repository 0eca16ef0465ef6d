from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

import click

from didread.cli import options
from didread.cli.output import print_result
from didread.errors import UsageError
from didread.net.browser import WAIT_UNTIL

if TYPE_CHECKING:
    from didread.values.results import Result

_VIEW_OPTIONS = (
    "find",
    "query",
    "outline",
    "links",
    "offset",
    "whole",
    "refresh",
    "wait_until",
    "selector",
)


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@options.as_json
@click.option("--find", metavar="TEXT", help="Show each entry or paragraph with these exact words.")
@click.option("--query", metavar="TEXT", help="Show the passages closest to this.")
@click.option("--outline", is_flag=True, help="Show the headings, with their offsets.")
@click.option("--links", is_flag=True, help="List the links in full; --find chooses some.")
@click.option("--offset", type=click.IntRange(0), metavar="N", help="Start at this character.")
@click.option("--max-chars", metavar="N", help="Show at most this many characters (8000).")
@click.option("--whole", is_flag=True, help="Keep menus, comments and all other visible text.")
@click.option("--refresh", is_flag=True, help="Fetch again, even if the page is cached.")
@click.option("--render", "use_browser", is_flag=True, help="Use a browser outright.")
@click.option("--wait-until", type=click.Choice(WAIT_UNTIL), help="Render, and wait for this.")
@click.option("--selector", metavar="CSS", help="Render, and wait for this element.")
@options.task
@options.budget
@options.reading
def read(
    urls: tuple[str, ...], as_json: bool, use_browser: bool, task_name: str | None, **settings: Any
) -> None:
    """Read pages, and print exactly what a model would be shown.

    A URL with #section, #page=7 or #:~:text=words opens there.
    """
    view = {name: settings.pop(name) for name in _VIEW_OPTIONS}
    if sum(map(bool, (view["find"] or view["links"], view["query"], view["outline"]))) > 1:
        raise UsageError(
            "Give only one of --find, --query and --outline. --links goes only with --find."
        )
    if settings["render"] is False and (use_browser or view["wait_until"] or view["selector"]):
        raise UsageError(
            "--render, --wait-until and --selector need a browser, which --no-render forbids."
        )
    errors: list[bool] = []

    def deliver(result: Result) -> None:
        if errors and not as_json:
            click.echo()
        print_result(result, as_json)
        errors.append(result.is_error)

    async def read_all() -> None:
        async with options.open_web(**settings) as web:
            task = options.open_task(web, task_name, settings)
            await task.read_each(urls, deliver, render=use_browser or None, **view)

    asyncio.run(read_all())
    raise SystemExit(int(any(errors)))
