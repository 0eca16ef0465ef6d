"""An audit as it runs: progress, the answers worth a look, and totals."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from didread.checking import Kind, Level
from didread.checking.verdict import MEANINGS
from didread.report import Report
from didread.text.words import count, one_line

if TYPE_CHECKING:
    from rich.console import Console

    from didread.transcripts import Audited

_STYLES = {Level.ERROR: "bold red", Level.WARNING: "yellow", Level.NOTE: "dim"}


class AuditView:
    """Keeps counts and not answers, unless it is to write them to a page."""

    def __init__(self, *, quiet: bool, show_passed: bool, html_file: str | None) -> None:
        self._quiet, self._show_passed, self._html_file = quiet, show_passed, html_file
        self._reports: list[Report] = []
        self._findings: Counter[tuple[Level, Kind]] = Counter()
        self._answers = self._used_web = self._refused = self.not_passed = 0

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console

        return Console(markup=False, highlight=False, emoji=False)

    def progress(self, files: Sequence[str]) -> Iterator[str]:
        # A bar can share a terminal only with what goes through its own console.
        shared = sys.stdout.isatty()
        if len(files) == 1 or not sys.stderr.isatty() or (shared and self._quiet):
            yield from files
            return
        from rich.console import Console
        from rich.progress import Progress

        console = self._console if shared else Console(stderr=True)
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            yield from bar.track(files, description="Auditing")

    def add(self, file: str, audited: Audited) -> None:
        verdict = audited.verdict
        self._answers += 1
        self._used_web += audited.used_web
        self.not_passed += not verdict.ok
        self._findings.update((finding.level, finding.kind) for finding in verdict.findings)
        if verdict.ok and not audited.used_web:
            return
        title = f"{file}, turn {audited.turn}"
        if self._html_file:
            self._reports.append(
                Report(
                    answer=audited.answer,
                    verdict=verdict,
                    ledger=audited.ledger,
                    prompt=audited.prompt,
                    title=title,
                )
            )
        if not self._quiet and (self._show_passed or not verdict.ok):
            from didread.report.terminal import print_verdict

            self._console.print(one_line(title, 500), style="bold", soft_wrap=True)
            if audited.prompt:
                self._console.print(f"> {one_line(audited.prompt, 76)}", style="dim")
            print_verdict(verdict, self._console, audited.answer)
            self._console.print()

    def refuse(self, reason: str) -> None:
        self._refused += 1
        print(f"didread: {one_line(reason, 1000)}", file=sys.stderr)

    def finish(self, files: int) -> None:
        if self._html_file and files:
            from didread.report.html import write_html

            write_html(self._html_file, self._reports)
        if self._quiet or not files:
            return
        skipped = f" {count(self._refused, 'file')} skipped." if self._refused else ""
        self._console.print(
            f"{count(self._answers, 'answer')} in {count(files, 'transcript')}:"
            f" {self._used_web:,} used the web, {self.not_passed:,} did not pass.{skipped}",
            style="bold",
        )
        for level, style in _STYLES.items():
            totals = [
                f"{count(number, meaning.counted_as[0])} {meaning.counted_as[1]}"
                for kind, meaning in MEANINGS.items()
                if (number := self._findings[level, kind])
            ]
            if totals:
                self._console.print(f"{level.title()}s: {', '.join(totals)}.", style=style)
