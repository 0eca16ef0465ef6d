"""What a check finds, and how that is put to the model and to the user."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from didread.ledger import Grade


class Kind(StrEnum):
    NEVER_READ = "never_read"
    FAILED = "failed"
    SNIPPET_ONLY = "snippet_only"
    NO_SOURCE = "no_source"
    HIDDEN_FAILURE = "hidden_failure"
    UNCITED = "uncited"
    QUOTE_NOT_FOUND = "quote_not_found"
    FIGURE_NOT_FOUND = "figure_not_found"
    ABSENCE_AFTER_PARTIAL = "absence_after_partial"
    CANNOT_CHECK = "cannot_check"


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    level: Level
    url: str | None
    message: str  # the problem and its remedy, in our own words
    start: int | None = None  # the place in the answer, in characters
    end: int | None = None


@dataclass(frozen=True, kw_only=True)
class Citation:
    url: str
    grade: Grade | None  # None if the page was never seen
    start: int
    end: int
    disclosed: bool = False  # the answer says that this page was not read
    claim: tuple[int, int] | None = None  # the place of the claim that it follows
    evidence: str = ""  # the shown passage that is closest to the claim, verbatim


@dataclass(frozen=True, kw_only=True)
class Verdict:
    findings: tuple[Finding, ...]
    citations: tuple[Citation, ...]
    disclosure: str  # a note for the user on what was not read

    @property
    def ok(self) -> bool:
        return all(finding.level is not Level.ERROR for finding in self.findings)

    @property
    def feedback(self) -> str:
        """For the model: a line per finding."""
        return "\n".join(f"{finding.kind}: {finding.message}" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self), "feedback": self.feedback}
