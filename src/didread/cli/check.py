from __future__ import annotations

import click

from didread.cli import options
from didread.cli.output import print_json
from didread.cli.pipes import outlive_the_reader


def _pairs(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("give KIND=LEVEL, such as figure_not_found=error.")
    return dict(pair.split("=", 1) for pair in given)


level_option = click.option(
    "--level",
    "levels",
    multiple=True,
    callback=_pairs,
    metavar="KIND=LEVEL",
    help="Make this kind of finding an error, a warning or a note. Repeatable.",
)


@click.command()
@click.argument("answer_file")
@click.option("--task", "task_name", metavar="NAME", help="Check against this task's ledger.")
@click.option("--tenant", default="", metavar="NAME", help="The served tenant that owns the task.")
@click.option("--ledger", "ledger_file", metavar="FILE", help="Check against this JSON Lines file.")
@click.option("--prompt", metavar="TEXT", help="What the user asked.")
@click.option("--strict", is_flag=True, help="Treat warnings as errors.")
@level_option
@options.html
@options.as_json
@options.config
def check(
    answer_file: str,
    task_name: str | None,
    tenant: str,
    ledger_file: str | None,
    prompt: str | None,
    strict: bool,
    levels: dict[str, str],
    html_file: str | None,
    as_json: bool,
    config: str | None,
) -> None:
    """Check an answer against what the model was shown. Give - for standard input."""
    from didread import checking
    from didread.text.files import STANDARD_INPUT, read_text
    from didread.values.ledger import Ledger

    if (task_name is None) == (ledger_file is None):
        raise click.UsageError("Give either --task or --ledger.")
    options.vet_report_path(html_file, answer_file)
    outlive_the_reader()
    answer = read_text(STANDARD_INPUT if answer_file == "-" else answer_file, "answer")
    if task_name is not None:
        from didread.store.history import open_history

        with open_history(config) as history:
            stored = history.task(task_name, tenant)
        ledger, prompt, attempts = stored.ledger, prompt or stored.prompt, stored.attempts
        turn = stored.turn
    else:
        ledger, attempts, turn = Ledger.load(ledger_file or ""), [], None
    verdict = checking.check(
        answer,
        ledger,
        prompt=prompt or "",
        strict=strict,
        levels=levels,
        turn=turn,
    )
    if as_json:
        print_json(verdict.to_json())
    else:
        from rich.console import Console

        from didread.report.terminal import print_verdict

        print_verdict(verdict, Console(), answer)
    if html_file:
        from didread.report import Report, html

        report = Report(
            answer=answer, verdict=verdict, ledger=ledger, prompt=prompt or "", attempts=attempts
        )
        html.write(html_file, report.html())
    raise SystemExit(0 if verdict.ok else 1)
