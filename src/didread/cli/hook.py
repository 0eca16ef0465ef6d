from __future__ import annotations

import click

from didread.hosts.hook import main


# `__main__` runs a hook without loading click. This declares it for --help and for embedders.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="HOST")
def hook(arguments: tuple[str, ...]) -> None:
    """Answer one event of a coding agent, given on standard input.

    HOST is claude-code, codex, gemini-cli or opencode. `didread install HOST` sets this up. The
    exit status is 0, or 1 if nothing could be checked; it is never 2, which would block the agent.

    \b
    --max-calls N  Cap the host's own fetches and searches, for each prompt.
    --rounds N     How often an answer may be sent back (2).
    """
    raise SystemExit(main(list(arguments)))
