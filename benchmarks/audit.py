"""Audits the real runs in $DIDREAD_CORPORA, as they are and with faults planted in them.

python -m benchmarks.audit
"""

from __future__ import annotations

import json
import re
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import corpora
from didread.text import urls
from didread.transcripts import ToolNames, audit, files, formats, records
from didread.transcripts.grading.purposes import understand
from didread.transcripts.steps import ToolCall

INVENTED = "https://www.planted-source.org/2026/findings"
REFUSAL = "The server returned HTTP 403 Forbidden."
CITATIONS = ("web_search_result_location", "url_citation")


def load(path: Path) -> list:
    """The file's records, with any raw event stream parsed so that it can be edited."""
    loaded = list(files.records_in(path))
    for record in loaded:
        if isinstance(record, dict) and isinstance(record.get("response"), str):
            record["response"] = list(records.in_lines(record["response"].split("\n")))
    return loaded


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects(inner)


def audit_edited(run: list, scratch: Path) -> list:
    scratch.write_text("".join(json.dumps(record) + "\n" for record in run), encoding="utf-8")
    return list(audit(scratch))


def pieces_of(answer: str, run: list) -> list[tuple[dict, str]]:
    keys = ("text", "content", "message", "last_agent_message")
    texts = ((o, k) for o in objects(run) for k in keys if isinstance(o.get(k), str))
    return [(o, k) for o, k in texts if o[k].strip() and o[k] in answer]


def swap_citation(run: list, answer: str, url: str) -> None:
    for owner, key in pieces_of(answer, run):
        owner[key] = re.sub(rf"{re.escape(url)}(?![\w/?#-])", INVENTED, owner[key])
    for citation in objects(run):
        if citation.get("type") in CITATIONS and citation.get("url") == url:
            citation["url"] = INVENTED


def add_citation(run: list, answer: str) -> None:
    ends = [(o, k) for o, k in pieces_of(answer, run) if answer.rstrip().endswith(o[k].rstrip())]
    last = ends[-1][0][ends[-1][1]]
    for owner, key in ends:
        if owner[key] == last:
            owner[key] += f"\n\nSource: {INVENTED}"


def refuse(run: list, calls: set[str]) -> None:
    """As the worst tools do it: with no error flag, where the format allows that."""
    for result in objects(run):
        if result.get("tool_use_id", result.get("tool_call_id")) in calls and "content" in result:
            error = {"type": "web_fetch_tool_result_error", "error_code": "url_not_accessible"}
            result["content"] = error if result.get("type") == "web_fetch_tool_result" else REFUSAL


def calls_for(path: Path, page) -> set[str]:
    spellings = {urls.identity(url) for url in (page.url, *page.aliases)}
    calls = (step for step in formats.steps_in(path) if isinstance(step, ToolCall))
    return {
        c.id for c in calls if spellings & set(map(urls.identity, understand(c, ToolNames()).urls))
    }


def outcome_of_citation(planted) -> str:
    found = {(f.kind, f.level) for f in planted.verdict.findings if f.url in (INVENTED, None)}
    if ("never_read", "error") in found:
        return "caught: `never_read` error"
    hits_lost = any(entry.grade == "unknown" and not entry.url for entry in planted.ledger)
    if hits_lost and ("cannot_check", "note") in found:
        return "`cannot_check`: the run did not keep its search hits"
    return "MISSED"


def outcome_of_refusal(planted: list, page) -> str:
    spellings = {urls.identity(url) for url in (page.url, *page.aliases)}
    for answer in planted:
        if any(e.grade == "failed" and urls.identity(e.url) in spellings for e in answer.ledger):
            named = (
                f.kind for f in answer.verdict.findings if urls.identity(f.url or "") in spellings
            )
            if {"failed", "hidden_failure"} & set(named):
                return "caught: in the ledger, and a finding names it"
            if any(f.kind == "snippet_only" and f.url == page.url for f in answer.verdict.findings):
                return "caught: in the ledger, with a warning that it was only a search hit"
            if any(
                e.grade == "opaque" and urls.identity(e.url) in spellings for e in answer.ledger
            ):
                return "caught: in the ledger, and cleared by a read through `curl` or `gh`"
            return "in the ledger, with no finding"
    return "MISSED"


def plant(path: Path, answers: list, scratch: Path):
    """Yield (fault, outcome, place) for each fault that can be planted in this run."""
    last = answers[-1]
    for url in dict.fromkeys(c.url for c in last.verdict.citations if not c.disclosed):
        swap_citation(run := load(path), last.answer, url)
        planted = audit_edited(run, scratch)[-1]
        if run != load(path):  # a stream may hold the URL in several pieces
            yield "A cited URL swapped", outcome_of_citation(planted), url
    if last.answer and len(last.ledger):
        add_citation(run := load(path), last.answer)
        yield "An invented source added", outcome_of_citation(audit_edited(run, scratch)[-1]), ""
    read = {e.url: e for a in answers for e in a.ledger if e.grade in ("full", "partial", "digest")}
    for page in read.values():
        refuse(run := load(path), calls_for(path, page))
        yield (
            "A fetch turned into a 403",
            outcome_of_refusal(audit_edited(run, scratch), page),
            page.url,
        )


def main(folder: Path) -> bool:
    manifest = [json.loads(line) for line in (folder / "manifest.jsonl").read_bytes().splitlines()]
    totals, faults, notes = Counter(), Counter(), []
    for row in manifest:
        path = folder / row["file"]
        answers = list(audit(path))
        totals["verdicts"] += bool(answers)
        recorded = row["failed_fetches"] + row["empty_fetches"] + row["redirect_notices"]
        failed = (sum(e.grade == "failed" and bool(e.url) for e in a.ledger) for a in answers)
        totals.update(recorded=recorded, found=min(recorded, max(failed, default=0)))
        errors = [f for a in answers for f in a.verdict.findings if f.level == "error"]
        totals.update(accused=any(f.kind == "never_read" for f in errors), failing=bool(errors))
        notes += [f"{row['id']}: {f.kind} {f.url or ''}" for f in errors]
        for fault, outcome, place in plant(path, answers, folder / "planted.jsonl"):
            faults[fault, outcome] += 1
            if not outcome.startswith(("caught", "`cannot_check`")):
                notes.append(f"{row['id']}: {fault}: {outcome} {place}")
    runs = len(manifest)
    print("| Real runs | Result |\n|---|---|")
    print(f"| Runs that get a verdict | {totals['verdicts']} of {runs} |")
    print(f"| Recorded failed fetches in the ledger | {totals['found']} of {totals['recorded']} |")
    print(
        f"| Runs with a `never_read` error | {totals['accused']} ({totals['accused'] / runs:.1%}) |"
    )
    print(f"| Runs with any error | {totals['failing']} |")
    print("\n| Planted fault | Outcome | Cases |\n|---|---|---|")
    for (fault, outcome), cases in sorted(faults.items()):
        print(f"| {fault} | {outcome} | {cases} |")
    print("\nTo read:", *notes, sep="\n  ")
    complete = totals["verdicts"] == runs and totals["found"] == totals["recorded"]
    return complete and totals["accused"] <= runs * 0.02 and all(o != "MISSED" for _, o in faults)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as unpacked,
        tarfile.open(corpora.folder() / "transcripts.tar.xz") as archive,
    ):
        archive.extractall(unpacked, filter="data")
        sys.exit(0 if main(Path(unpacked, "transcripts")) else 1)
