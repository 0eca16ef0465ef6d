from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

import click

from didread.cli import options
from didread.cli.output import print_result
from didread.text.words import count, one_line

if TYPE_CHECKING:
    from didread.values.results import Result


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@options.as_json
@click.option("--pages", type=click.IntRange(1), default=3, metavar="N", help="Read this many (3).")
@click.option("--max-chars", metavar="N", help="Show at most this much of each page (8000).")
@click.option("--site", metavar="URL", help="Search only the pages at or under this URL.")
@click.option("--quiet", is_flag=True, help="Print no progress on standard error.")
@options.searchers
@options.task
@options.budget
@options.reading
def gather(
    words: tuple[str, ...],
    as_json: bool,
    pages: int,
    site: str | None,
    quiet: bool,
    task_name: str | None,
    **settings: Any,
) -> None:
    """Search, and show the matching passages of the first hits that can be read."""

    async def run() -> bool:
        from didread.engine.delivery import Delivery

        async with options.open_web(**settings) as web, Delivery():
            task = options.open_task(web, task_name, settings)
            progress = None if quiet else _print_step
            result = await task.gather(" ".join(words), pages=pages, site=site, progress=progress)
            print_result(result, as_json)
        return result.is_error

    raise SystemExit(int(asyncio.run(run())))


def _print_step(result: Result) -> None:
    url = one_line(result.requested_url)
    if not url:
        step = f"search: {result.code or count(len(getattr(result, 'hits', ())), 'hit')}"
    else:
        step = f"passed over {url}: {result.code}" if result.is_error else f"read {url}"
    click.secho(step, fg="yellow" if result.is_error else "green", err=True)
