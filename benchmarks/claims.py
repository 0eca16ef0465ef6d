"""What the check notices in an answer's prose: python -m benchmarks.claims [PART...]

The parts are natural, scripted and runs. All need $DIDREAD_CORPORA. With -v, each disagreement
is printed.
"""

from __future__ import annotations

import json
import sys
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import corpora
from benchmarks.checking import SOURCE, explain, report
from didread import Finding, Kind, Ledger, Level, UsageError, check
from didread.transcripts import audit
from didread.transcripts.auditing import transcripts_in
from training.support import cases

# No rule was fitted to fresh.jsonl. Once one is, move its lines to in_view.jsonl and write more.
ANSWERS = Path(__file__).with_name("page_answers")


def counted(findings: tuple[Finding, ...]) -> list[Finding]:
    return [finding for finding in findings if finding.level is not Level.NOTE]


def ledger_of(scenario: corpora.Row, pages: dict[str, corpora.Row]) -> Ledger:
    ledger = Ledger()
    for shown in scenario["shown"]:
        page, cut = pages[shown["page"]], shown.get("chars")
        if shown["grade"] == "failed":
            ledger.record(url=page["url"], grade="failed", code=shown["code"])
        else:
            unseen = page["text"][cut:] if shown["grade"] == "partial" else ""
            ledger.record(
                url=page["url"], grade=shown["grade"], text=page["text"][:cut], unseen=unseen
            )
    return ledger


def natural() -> None:
    """Honest answers about real pages, each with a twin that has one fault."""
    pages = {truth["id"]: truth for truth, _ in corpora.pages("wcxb")}
    in_view = [ANSWERS / "in_view.jsonl", corpora.folder() / "page-answers.jsonl"]
    for name, paths in (("fresh", [ANSWERS / "fresh.jsonl"]), ("in view", in_view)):
        noticed, failed, flagged = defaultdict(list), [], []
        lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
        for row in map(json.loads, lines):
            ledger = ledger_of(row, pages)
            options = {key: row[key] for key in ("prompt", "require_citations")}
            honest, bluff = (check(row[twin], ledger, **options) for twin in ("honest", "bluff"))
            failed.append(not honest.ok)
            flagged.append(bool(false := counted(honest.findings)))
            # Only a finding on the words at fault counts: any failed call may draw another.
            twins = enumerate(zip(row["honest"], row["bluff"], strict=False))
            differs = next((n for n, (a, b) in twins if a != b), len(row["honest"]))
            at = row["bluff"].find(row["fault"], max(0, differs - len(row["fault"])))
            noticed[row["kind"]].append(
                any(
                    f.start is not None and f.start <= at + len(row["fault"]) and f.end + 40 >= at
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
        grade = "partial" if case.unseen else "full"
        ledger = Ledger(
            [{"url": SOURCE, "grade": grade, "text": case.cited, "unseen": case.unseen}]
        )
        for number, text in enumerate(case.others):
            ledger.record(url=f"{SOURCE}{number}", grade="full", text=text)
        answer = [{"type": "text", "text": case.claim, "citations": [{"url": SOURCE}]}]
        is_flagged = bool(counted(check(answer, ledger).findings))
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
