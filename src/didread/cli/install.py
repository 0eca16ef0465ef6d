from __future__ import annotations

from typing import TYPE_CHECKING

import click

from didread.hosts import registry

if TYPE_CHECKING:
    from didread.hosts.settings.changes import Change

host = click.argument("host", type=click.Choice(registry.HOSTS))
dry_run = click.option(
    "--dry-run", is_flag=True, help="Show what would change, and change nothing."
)


@click.command()
@host
@click.option("--no-mcp", is_flag=True, help="Add the hook alone, without the MCP server.")
@click.option(
    "--max-calls",
    type=click.IntRange(0),
    metavar="N",
    help="Cap the host's own fetches and searches, for each prompt.",
)
@dry_run
def install(host: str, no_mcp: bool, max_calls: int | None, dry_run: bool) -> None:
    """Add the hook and the MCP server to a coding agent's settings."""
    setup = registry.setup(host)
    changes = setup.to_install(mcp=not no_mcp, max_calls=max_calls)
    carry_out(changes, dry_run, f"didread is already installed in {host}.")
    if changes and not dry_run:
        click.echo(f"Start a new session to use it. To undo this: didread uninstall {host}")
    if setup.ADVICE:
        click.echo(setup.ADVICE)


def carry_out(changes: list[Change], dry_run: bool, otherwise: str) -> None:
    for change in changes:
        if dry_run:
            click.echo(f"Would change {change.path}:\n{change.diff}")
        else:
            change.apply()
            click.echo(f"{'Removed' if change.text is None else 'Changed'} {change.path}")
    if not changes:
        click.echo(otherwise)
