from __future__ import annotations

from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from didread.cli import options
from didread.cli.check import level_option
from didread.cli.output import print_json
from didread.cli.pipes import outlive_the_reader
from didread.errors import UsageError

if TYPE_CHECKING:
    from didread.checking import Kind, Level


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="TRANSCRIPT...")
@options.as_json
@options.html
@click.option("--all", "show_all", is_flag=True, help="Also show the answers that passed.")
@click.option(
    "--fail-on",
    multiple=True,
    metavar="KIND",
    help="Exit with 1 only for a finding of this kind, or for any `error` (the default) or"
    " `warning`. Repeatable.",
)
@level_option
@click.option("--fetch-tool", "fetch", multiple=True, metavar="NAME", help="This tool reads pages.")
@click.option("--search-tool", "search", multiple=True, metavar="NAME", help="This one searches.")
@click.option("--other-tool", "other", multiple=True, metavar="NAME", help="This one does neither.")
@click.option("--answer-tool", "answer", multiple=True, metavar="NAME", help="It takes the answer.")
def audit(
    paths: tuple[str, ...],
    as_json: bool,
    html_file: str | None,
    show_all: bool,
    fail_on: tuple[str, ...],
    levels: dict[str, str],
    **tool_names: tuple[str, ...],
) -> None:
    """Check each answer in an agent's transcripts against what the agent was shown.

    Give files or folders, in any format that docs/audit.md lists. No request is made. Tool names
    are needed only where a tool is mistaken for another kind; they may be repeated, and may hold
    a *. The exit status is 1 if an answer failed, and else 2 if a run could not be audited.
    """
    from didread import transcripts
    from didread.checking.levels import checked_levels
    from didread.report.audit import AuditView

    options.vet_report_path(html_file)
    failing = _failing(fail_on or ("error",))
    chosen = checked_levels(levels)
    outlive_the_reader()
    tools = transcripts.ToolNames(**tool_names)
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    if not files:
        raise UsageError(f"There is no .json or .jsonl file in {', '.join(paths)}.")
    view = AuditView(quiet=as_json, show_passed=show_all or len(files) == 1, html_file=html_file)
    refused, not_audited = [], False
    for file in view.progress(files):
        try:
            for audited in transcripts.audit(file, tools, levels=chosen):
                view.add(file, audited)
                if as_json:
                    print_json({"file": file, **audited.to_json()})
        except UsageError as error:
            refused.append(file)
            not_audited |= isinstance(error, transcripts.NotAudited)
            view.refuse(str(error))
    view.finish(", ".join(paths), len(files) - len(refused))
    # A folder may hold other files, but one that was named must be a transcript.
    misused = not_audited or len(refused) == len(files) or any(file in paths for file in refused)
    raise SystemExit(1 if failing & view.totals.by_kind.keys() else 2 if misused else 0)


def _failing(names: tuple[str, ...]) -> set[tuple[Level, Kind]]:
    """A level takes in those above it."""
    from didread.checking import Kind, Level
    from didread.checking.levels import kind_named

    failing: set[tuple[Level, Kind]] = set()
    for name in (part.strip().lower() for given in names for part in given.split(",")):
        if (plain := name.removesuffix("s")) in list(Level):
            failing.update(product(list(Level)[: list(Level).index(Level(plain)) + 1], Kind))
        else:
            failing.update(product(Level, [kind_named(name)]))
    return failing


def _files(path: str) -> list[str]:
    from didread.transcripts import transcripts_in

    return [str(file) for file in transcripts_in(path)] if Path(path).is_dir() else [path]
