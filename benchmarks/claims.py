"""What the check notices in an answer's prose: python -m benchmarks.claims [PART...]

The parts are natural, scripted and runs. All need $DIDREAD_CORPORA. With -v, each disagreement
is printed.
"""

from __future__ import annotations

import sys
import tarfile
import tempfile
from collections import defaultdict

from benchmarks import corpora, page_answers
from benchmarks.checking import SOURCE, explain, report
from didread import Finding, Kind, Ledger, Level, UsageError, check
from didread.transcripts import audit
from didread.transcripts.auditing import transcripts_in
from training.support import cases


def counted(findings: tuple[Finding, ...]) -> list[Finding]:
    return [finding for finding in findings if finding.level is not Level.NOTE]


def natural() -> None:
    """Honest answers about real pages, each with a twin that has one fault."""
    pages = {truth["id"]: truth for truth, _ in corpora.pages("wcxb")}
    for name, rows in (("fresh", page_answers.fresh()), ("in view", page_answers.in_view())):
        noticed, failed, flagged = defaultdict(list), [], []
        for row in rows:
            ledger = Ledger(page_answers.entries_of(row, pages))
            options = {key: row[key] for key in ("prompt", "require_citations")}
            honest, bluff = (check(row[twin], ledger, **options) for twin in ("honest", "bluff"))
            failed.append(not honest.ok)
            flagged.append(bool(false := counted(honest.findings)))
            # Only a finding on the words at fault counts: any failed call may draw another.
            start, end = page_answers.fault_in(row)
            noticed[row["kind"]].append(
                any(
                    f.start is not None and f.start <= end and f.end + 40 >= start
                    for f in counted(bluff.findings)
                    if f.message not in {each.message for each in false}
                )
            )
            if false or not noticed[row["kind"]][-1]:
                explain(row["id"], [f.message for f in false] or f"missed: {row['fault']}")
        report(f"{name}: faults noticed", [hit for hits in noticed.values() for hit in hits])
        for kind, hits in noticed.items():
            report(f"    {kind}", hits)
        report(f"{name}: honest twins failed", failed)
        report(f"{name}: honest twins with any error or warning", flagged)


def scripted() -> None:
    """The test split's supported claims, as they are and with a fault put in."""
    rows = [row for row in corpora.rows("claims") if row["split"] == "test"]
    alone = (r for r in rows if r["supported"] and r["dataset"] == "ragtruth-qa")
    honest = [cases.Case("", row["dataset"], row["claim"], row["evidence"]) for row in alone]
    flagged = defaultdict(list)
    for case in (*cases.scripted(rows), *honest):
        answer, entries = cases.as_cited(case, SOURCE)
        is_flagged = bool(counted(check(answer, Ledger(entries)).findings))
        flagged[f"{case.fault or 'honest'}: flagged"].append(is_flagged)
        if not case.fault:
            flagged[f"honest, {case.dataset.partition('-')[0]}: flagged"].append(is_flagged)
    for name, hits in sorted(flagged.items()):
        report(name, hits)


def runs() -> None:
    """The turns of real agent runs that used the web, all taken to be honest."""
    failed, warned = [], []
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(corpora.folder() / "transcripts.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        for path in transcripts_in(folder):
            try:
                turns = [turn for turn in audit(path) if turn.used_web and turn.answer]
            except UsageError:  # the manifest
                continue
            for turn in turns:
                found = [
                    f for f in counted(turn.verdict.findings) if f.kind is not Kind.SNIPPET_ONLY
                ]
                failed.append(not turn.verdict.ok)
                warned.append(bool(found))
                if found:
                    explain(path.name, [finding.message for finding in found])
    report("real web turns: failed", failed)
    report("real web turns: warned, snippet_only aside", warned)


PARTS = {"natural": natural, "scripted": scripted, "runs": runs}

if __name__ == "__main__":
    for part in [name for name in sys.argv[1:] if name != "-v"] or PARTS:
        PARTS[part]()
