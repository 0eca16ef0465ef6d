"""Views of a verdict for people: in the terminal, and as one HTML page.

A view shows the problems first, and never says more than the verdict does. A page has no script,
loads nothing, and escapes all that it shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from didread.values.ledger import Grade, Ledger

if TYPE_CHECKING:
    from didread.checking import Verdict
    from didread.values.attempts import Attempt

# A sign, so that colour is never the only cue; a label; and a tone.
GRADES: dict[Grade | None, tuple[str, str, str]] = {
    Grade.FULL: ("✓", "read", "good"),
    Grade.PARTIAL: ("◐", "read in part", "good"),
    Grade.DIGEST: ("≈", "summary only", "unsure"),
    Grade.OPAQUE: ("○", "read, text not kept", "unsure"),
    Grade.UNKNOWN: ("?", "cannot be checked", "unsure"),
    Grade.SNIPPET: ("…", "snippet only", "weak"),
    Grade.FAILED: ("✗", "read failed", "bad"),
    None: ("!", "never opened", "bad"),
}


@dataclass(frozen=True, kw_only=True)
class Report:
    """One checked answer, with what stands behind it."""

    answer: str
    verdict: Verdict
    ledger: Ledger
    prompt: str = ""
    attempts: Sequence[Attempt] = ()
    title: str = ""

    def html(self) -> str:
        """One self-contained page."""
        from didread.report.html import answer_page

        return answer_page(self)
