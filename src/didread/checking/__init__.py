"""An answer and a ledger to a verdict. Nothing here does I/O.

`answer` reads the answer and `evidence` the ledger. `attribution` joins them into a `case`, on
which the `rules` make findings. A finding's words are ours, and never hold a page's text.
"""

from didread.checking.answer.structured import Answer, answer_text
from didread.checking.checker import check
from didread.checking.judging import Doubt, Judge, Ruling
from didread.checking.verdict import Citation, Finding, Kind, Level, Verdict

__all__ = [
    "Answer",
    "Citation",
    "Doubt",
    "Finding",
    "Judge",
    "Kind",
    "Level",
    "Ruling",
    "Verdict",
    "answer_text",
    "check",
]
