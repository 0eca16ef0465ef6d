from __future__ import annotations

import asyncio
from typing import Any

import click

from didread.cli import options


@click.command()
@click.option(
    "--no-check", is_flag=True, help="Leave out check_answer, where a hook enforces the check."
)
@click.option(
    "--idle",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Start a new task after this long without a call (1800).",
)
@click.option("--max-chars", metavar="N", help="The size of a window (8000, at most 12000).")
@options.task
@options.budget
@options.searchers
@options.reading
def mcp(no_check: bool, idle: float | None, task_name: str | None, **settings: Any) -> None:
    """Serve web_search, web_read and check_answer to an MCP host, over stdio."""
    from didread.integrations.mcp import IDLE_SECONDS, OneCaller, build_server, serve_stdio

    async def serve() -> None:
        async with options.open_web(**settings) as web:
            if task_name is not None:
                options.open_task(web, task_name, settings)  # stores the caps that were typed
            task_for = OneCaller(web, task_name, idle=idle or IDLE_SECONDS)
            await serve_stdio(build_server(web, task_for, check=not no_check))

    asyncio.run(serve())
