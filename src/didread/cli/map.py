from __future__ import annotations

import asyncio
from typing import Any

import click

from didread.cli import options
from didread.cli.output import print_result


@click.command()
@click.argument("url")
@options.as_json
@click.option(
    "--max-results",
    type=click.IntRange(1),
    default=1000,
    metavar="N",
    help="At most this many (1000).",
)
@options.task
@options.budget
@options.reading
def map(url: str, as_json: bool, max_results: int, task_name: str | None, **settings: Any) -> None:
    """List the pages at or under a URL, from its llms.txt, its sitemaps and its links."""

    async def run() -> bool:
        from didread.engine.delivery import Delivery

        async with options.open_web(**settings) as web, Delivery():
            task = options.open_task(web, task_name, settings)
            result = await task.map(url, max_results=max_results)
            print_result(result, as_json)
        return result.is_error

    raise SystemExit(int(asyncio.run(run())))
