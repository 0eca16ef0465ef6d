"""An answer and a ledger to a verdict. Nothing here does I/O."""

from didread.checking.rules import check
from didread.checking.structured import Answer, answer_text
from didread.checking.verdict import Citation, Finding, Kind, Level, Verdict

__all__ = ["Answer", "Citation", "Finding", "Kind", "Level", "Verdict", "answer_text", "check"]
