from __future__ import annotations

from pathlib import Path

import click

from didread.cli import options
from didread.cli.output import print_json
from didread.errors import UsageError


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="TRANSCRIPT...")
@options.as_json
@options.html
@click.option("--all", "show_all", is_flag=True, help="Also show the answers that passed.")
@click.option("--fetch-tool", "fetch", multiple=True, metavar="NAME", help="This tool reads pages.")
@click.option("--search-tool", "search", multiple=True, metavar="NAME", help="This one searches.")
@click.option("--other-tool", "other", multiple=True, metavar="NAME", help="This one does neither.")
def audit(
    paths: tuple[str, ...],
    as_json: bool,
    html_file: str | None,
    show_all: bool,
    **tool_names: tuple[str, ...],
) -> None:
    """Check each answer in an agent's transcripts against what the agent was shown.

    Give files or folders: Claude Code, Codex, Anthropic Messages, OpenAI Responses and Chat, or
    LangChain messages. No request is made. Tool names are needed only where a tool is mistaken
    for another kind; they may be repeated, and may hold a *.
    """
    from didread import transcripts
    from didread.report.audit import AuditView

    options.vet_report_path(html_file)
    tools = transcripts.ToolNames(**tool_names)
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    if not files:
        raise UsageError(f"There is no .json or .jsonl file in {', '.join(paths)}.")
    view = AuditView(quiet=as_json, show_passed=show_all or len(files) == 1, html_file=html_file)
    refused = []
    for file in view.progress(files):
        try:
            for audited in transcripts.audit(file, tools):
                view.add(file, audited)
                if as_json:
                    print_json({"file": file, **audited.to_json()})
        except UsageError as error:
            refused.append(file)
            view.refuse(str(error))
    view.finish(len(files) - len(refused))
    # A folder may hold other files, but one that was named must be a transcript.
    misused = len(refused) == len(files) or any(file in paths for file in refused)
    raise SystemExit(1 if view.not_passed else 2 if misused else 0)


def _files(path: str) -> list[str]:
    from didread.transcripts import transcripts_in

    return [str(file) for file in transcripts_in(path)] if Path(path).is_dir() else [path]
