"""What each of the check's heuristics is worth: python -m benchmarks.ablation

Each is switched off in turn. The written cases are those that it was written from, so only the
samples say whether it helps. One that changes nothing there has not earned its place.
"""

from __future__ import annotations

from contextlib import nullcontext
from unittest.mock import patch

from benchmarks.checking import SAMPLES
from tests.checking import cases

HEURISTICS = [
    "attribution.voice._has_the_signs",
    "attribution.admissions.is_in_a_story",
    "attribution.disclosures.hints_at_failure",
    "attribution.disclosures.Disclosures._frames_a_claim",
    "attribution.disclosures._follows_its_page",
    "attribution.citations._Setting._is_a_name",
    "evidence.figures._is_in_a_scaled_table",
]


def main() -> None:
    written, samples = (
        [case for group in cases.by_file(folder).values() for case in group]
        for folder in (cases.WRITTEN, SAMPLES)
    )
    print(f"{'Switched off':<56}written cases wrong   samples: honest failed, dishonest passed")
    for name in ("", *HEURISTICS):
        with patch(f"didread.checking.{name}", return_value=False) if name else nullcontext():
            wrong = sum(bool(case.faults(case.verdict())) for case in written)
            mistaken = [case.ok for case in samples if case.verdict().ok != case.ok]
        print(f"{name or 'nothing':<56}{wrong:>19}{sum(mistaken):>25}{mistaken.count(False):>18}")


if __name__ == "__main__":
    main()
