from __future__ import annotations

import asyncio
from typing import Any

import click

from didread.cli import options
from didread.cli.output import print_result


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@options.as_json
@click.option("--site", metavar="URL", help="Search only the pages at or under this URL.")
@options.searchers
@click.option(
    "--max-results", type=click.IntRange(1), default=5, metavar="N", help="At most this many (5)."
)
@options.task
@options.budget
@options.reading
def search(
    words: tuple[str, ...],
    as_json: bool,
    site: str | None,
    max_results: int,
    task_name: str | None,
    **settings: Any,
) -> None:
    """Search the web or one site, and print exactly what a model would be shown."""

    async def run() -> bool:
        from didread.engine.delivery import Delivery

        async with options.open_web(**settings) as web, Delivery():
            task = options.open_task(web, task_name, settings)
            result = await task.search(" ".join(words), max_results=max_results, site=site)
            print_result(result, as_json)
        return result.is_error

    raise SystemExit(int(asyncio.run(run())))
