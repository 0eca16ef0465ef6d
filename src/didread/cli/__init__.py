"""The command line: each command is a module here that parses, calls and prints."""

from __future__ import annotations

import errno
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from didread import __version__
from didread.errors import DidreadError
from didread.text.words import printable

_NOT_COMMANDS = ("options", "output", "pipes")


class _Commands(click.Group):
    """Imports a command's module only when it runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [m.name for m in pkgutil.iter_modules(__path__) if m.name not in _NOT_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Whole first sentences, where click would cut them short."""
        commands = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        with formatter.section("Commands"):
            formatter.write_dl([(name, c.get_short_help_str(200)) for name, c in commands if c])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DidreadError as error:
            click.echo(f"didread: {printable(str(error))}", err=True)
            ctx.exit(2)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            click.echo("didread: The output was not written: the disk is full.", err=True)
            os._exit(2)  # a normal exit would try to write it again


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="didread")
def didread() -> None:
    """Web reading for AI agents that cannot fail silently, and a check of their answers.

    Exit status: 0 if all is well, 1 if a read failed or an answer did not pass, 2 for bad usage.
    """


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # pages hold more than a legacy code page can
            stream.reconfigure(encoding="utf-8", errors="replace")
    didread(prog_name="didread")
