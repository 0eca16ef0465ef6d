"""`python -m didread.testing [PORT]` serves the misbehaving site for an hour."""

from __future__ import annotations

import asyncio
import contextlib

import click

from didread.testing import CASES, BadWeb


@click.command()
@click.argument("port", type=click.IntRange(0, 65535), default=0)
def main(port: int) -> None:
    """Serve the misbehaving site on 127.0.0.1, and list its cases."""

    async def serve() -> None:
        async with BadWeb(port) as site:
            for entry in CASES:
                click.echo(f"{entry.expect:<12}{site.url(entry)}")
            await asyncio.sleep(3600)

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())


if __name__ == "__main__":
    main()
