from __future__ import annotations

import click

from didread.cli import install


@click.command()
@install.host
@install.dry_run
def uninstall(host: str, dry_run: bool) -> None:
    """Take the hook and the MCP server out of a coding agent's settings."""
    from didread.hosts import registry

    changes = registry.setup(host).to_uninstall()
    install.carry_out(changes, dry_run, f"didread is not installed in {host}.")
