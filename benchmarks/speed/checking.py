"""The check and the report, at the usual size and at ten times it."""

import tempfile
import time
from pathlib import Path
from statistics import median

import didread
from benchmarks import corpora
from benchmarks.speed.site import real_pages
from benchmarks.speed.timing import DIDREAD, command_seconds
from didread.report import Report

_PAGES_AN_ANSWER = 20


def _sizes():
    """Ten real reports of middling length, one by one and then joined, with pages for ledgers."""
    rows = [row for row in corpora.rows("answers") if not row["system"].startswith("expertqa")]
    middle = sorted(rows, key=lambda row: len(row["answer"]))[len(rows) // 2 - 5 :][:10]
    texts = (didread.parse(body, url="https://site.example/").text for body in real_pages())
    usual = []
    for number, row in enumerate(middle):
        spare = (f"https://site.example/{number}/{n}" for n in range(_PAGES_AN_ANSWER))
        cited = [*row["pages"], *spare][:_PAGES_AN_ANSWER]
        entries = [{"url": url, "grade": "full", "text": next(texts)} for url in cited]
        usual.append((row["answer"], entries))
    joined = "\n\n".join(answer for answer, _ in usual), [e for _, rows in usual for e in rows]
    return usual, joined


def _times(answer, entries, folder):
    ledger = didread.Ledger(entries)
    ledger.save(folder / "ledger")
    (folder / "answer").write_text(answer, encoding="utf-8")
    command = [*DIDREAD, "check", folder / "answer", "--ledger", folder / "ledger"]
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        verdict = didread.check(answer, ledger)
        checked = time.perf_counter()
        Report(answer=answer, verdict=verdict, ledger=ledger).html()
        reported = time.perf_counter()
        whole = command_seconds([*command, "--html", folder / "report.html"])
        runs.append((checked - started, reported - checked, whole))
    return [median(times) for times in zip(*runs, strict=True)]


def scaling(_origin):
    usual, joined = _sizes()
    with tempfile.TemporaryDirectory() as folder:
        each = [_times(*case, Path(folder)) for case in usual]
        large = _times(*joined, Path(folder))
    names = ("`check`", "The HTML report", "`didread check --html`, cold")
    for name, tenfold, singles in zip(names, large, zip(*each, strict=True), strict=True):
        single = sum(singles) / len(singles)
        said = [f"{1000 * seconds:.0f} ms" for seconds in (tenfold, single)]
        yield f"{name}, ten reports as one; one", *said, f"{tenfold / single:.1f} times as long"
