from __future__ import annotations

import asyncio

import click


@click.command()
def demo() -> None:
    """Catch a bluffing answer, on a local site that misbehaves. Needs no network."""
    from rich.console import Console

    from didread.testing.demo import play

    asyncio.run(play(Console(highlight=False)))
