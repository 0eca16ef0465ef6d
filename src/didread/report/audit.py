"""An audit as it runs: progress, the answers worth a look, and totals."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from didread.checking import Level
from didread.report import Report
from didread.report.totals import Totals, problems
from didread.text.words import count, one_line

if TYPE_CHECKING:
    from rich.console import Console

    from didread.transcripts import Audited

_SECONDS_BETWEEN_LINES = 3
_STYLES = {Level.ERROR: "bold red", Level.WARNING: "yellow", Level.NOTE: "dim"}


class AuditView:
    """Keeps counts and not answers, unless it is to write them to a page."""

    def __init__(self, *, quiet: bool, show_passed: bool, html_file: str | None) -> None:
        self._quiet, self._show_passed, self._html_file = quiet, show_passed, html_file
        self._reports: list[Report] = []
        self._unread: list[str] = []
        self._warned: list[str] = []  # a line for each answer that passed with warnings
        self._answers = self._used_web = self._not_passed = 0
        self.totals = Totals()

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console

        return Console(markup=False, highlight=False, emoji=False)

    def progress(self, files: Sequence[str]) -> Iterator[str]:
        # A bar can share a terminal only with what goes through its own console.
        shared = sys.stdout.isatty()
        if len(files) == 1 or not sys.stderr.isatty() or (shared and self._quiet):
            yield from _with_progress_lines(files)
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
        self._not_passed += not verdict.ok
        self.totals.add(verdict)
        if not (audited.used_web or problems(verdict)):
            return
        title = ", ".join(filter(None, (file, audited.conversation, f"turn {audited.turn}")))
        if verdict.ok and problems(verdict) and not self._show_passed:
            kinds = dict.fromkeys(f.kind for f in verdict.findings if f.level is Level.WARNING)
            self._warned.append(f"{one_line(title, 500)}: {', '.join(kinds)}")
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
        self._unread.append(reason)
        print(f"didread: {one_line(reason, 1000)}", file=sys.stderr)

    def finish(self, name: str, files: int) -> None:
        """`files` counts those that were audited."""
        if self._html_file:
            from didread.report import html

            html.write(
                self._html_file, html.audit_page(self._reports, name=name, unread=self._unread)
            )
        if self._quiet or not (files or self._answers):
            return
        if self._warned:
            self._console.print("Passed with warnings (--all shows them):", style="yellow")
            self._console.print("".join(f"  {line}\n" for line in self._warned), soft_wrap=True)
        unread = f" {count(len(self._unread), 'file')} not audited." if self._unread else ""
        self._console.print(
            f"{count(self._answers, 'answer')} in {count(files, 'transcript')}:"
            f" {self._used_web:,} used the web, {self._not_passed:,} did not pass.{unread}",
            style="bold",
        )
        for level, style in _STYLES.items():
            if totals := self.totals.in_words(level).values():
                self._console.print(f"{level.title()}s: {', '.join(totals)}.", style=style)


def _with_progress_lines(files: Sequence[str]) -> Iterator[str]:
    """For where a bar cannot be drawn, such as the log of a CI job."""
    said = time.monotonic()
    for done, file in enumerate(files):
        if time.monotonic() - said >= _SECONDS_BETWEEN_LINES:
            print(f"didread: audited {done:,} of {len(files):,} files", file=sys.stderr)
            said = time.monotonic()
        yield file
