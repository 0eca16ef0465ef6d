from __future__ import annotations

import asyncio
import gc
import signal
from typing import Any

import click

from didread.cli import options

_FOR_HTTP = ("host", "port", "public_hosts", "tenants", "max_requests")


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
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp, in place of stdio.")
@click.option("--host", metavar="ADDRESS", help="Listen here (127.0.0.1). Others need tokens.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Listen here (8000).")
@click.option(
    "--public-host",
    "public_hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which clients reach the server. Repeatable.",
)
@click.option("--tenants", metavar="FILE", help="A TOML file of tenants, tokens and limits.")
@click.option(
    "--max-requests", type=click.IntRange(1), metavar="N", help="Shed more than this at once (256)."
)
def mcp(
    no_check: bool, idle: float | None, task_name: str | None, http: bool, **given: Any
) -> None:
    """Serve web_search, web_read and check_answer to an MCP host, over stdio or HTTP."""
    gc.disable()  # importing the SDK builds many objects, none of them garbage
    from didread.server.mcp import IDLE_SECONDS

    gc.freeze()
    gc.enable()
    settings = {name: value for name, value in given.items() if name not in _FOR_HTTP}
    for_http = {name: given[name] for name in _FOR_HTTP if given[name] not in (None, ())}
    common: dict[str, Any] = {
        "check": not no_check,
        "idle": idle or IDLE_SECONDS,
        "task_name": task_name,
    }
    if for_http and not http:
        raise click.UsageError(
            "--host, --port, --public-host, --tenants and --max-requests need --http."
        )
    asyncio.run(
        _over_http(settings, **common, **for_http) if http else _over_stdio(settings, **common)
    )


async def _over_stdio(
    settings: dict[str, Any], check: bool, idle: float, task_name: str | None
) -> None:
    from didread.server.mcp import OneCaller, build_server, serve_stdio

    # The SDK's wait for input cannot be cancelled. Everything shown is on record already.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    async with options.open_web(**settings) as web:
        if task_name is not None:
            options.open_task(web, task_name, settings)  # stores the caps that were typed
        await serve_stdio(build_server(web, OneCaller(web, task_name, idle=idle), check=check))


async def _over_http(settings: dict[str, Any], tenants: str | None = None, **chosen: Any) -> None:
    from didread.server import app
    from didread.server.options import ServerOptions
    from didread.server.tenants import Tenants
    from didread.values.budget import Budget

    async with options.open_web(**settings) as web:
        server = ServerOptions(
            tenants=Tenants.load(tenants, web.settings.max_usd_per_day),
            task_caps=Budget(calls=settings["max_calls"], usd=settings["max_usd"]),
            **chosen,
        )
        web.task(server.task_name)  # a bad name, like a bad store, should stop the start
        await web.store.run(lambda _: None)
        with app.listen(server) as listener:
            host = f"[{server.host}]" if ":" in server.host else server.host
            click.echo(f"Serving MCP at http://{host}:{listener.getsockname()[1]}/mcp", err=True)
            await app.serve(web, server, listener)
