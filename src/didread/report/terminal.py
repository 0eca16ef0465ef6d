"""A verdict in the terminal."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from didread.checking import Level, Verdict
from didread.words import count, one_line

_STYLES = {Level.ERROR: "bold red", Level.WARNING: "yellow", Level.NOTE: "dim"}


def print_verdict(verdict: Verdict, console: Console) -> None:
    outcome = ("PASSED", "bold green") if verdict.ok else ("NOT PASSED", "bold red")
    console.print(Text.assemble(outcome, f"  {count(len(verdict.citations), 'citation')}"))
    for finding in verdict.findings:
        label = (f"{finding.level:<8}{finding.kind}", _STYLES[finding.level])
        console.print(Text.assemble("  ", label, "  ", one_line(finding.message, 2000)))
