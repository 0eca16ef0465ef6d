"""The check and the report, at the usual size and at ten times it."""

import tempfile
import time
from pathlib import Path
from statistics import mean

import didread
from benchmarks import corpora
from benchmarks.speed.site import real_pages
from benchmarks.speed.timing import DIDREAD, command_seconds
from didread.report import Report

_PAGES_AN_ANSWER = 20
_MIXED = "`check`, ten unlike reports in two languages as one", 0


def _reports():
    """Ten real reports of middling length."""
    rows = [row for row in corpora.rows("answers") if not row["system"].startswith("expertqa")]
    return sorted(rows, key=lambda row: len(row["answer"]))[len(rows) // 2 - 5 :][:10]


def _joined(rows, texts):
    """One answer and its ledger. Each report cites hosts of its own, and has pages of its own."""
    answers, entries, unused = [], [], iter(texts)
    for number, row in enumerate(rows):
        answers.append(row["answer"].replace("://", f"://r{number}."))
        spare = (f"https://site.example/{n}" for n in range(_PAGES_AN_ANSWER))
        for url in [*row["pages"], *spare][:_PAGES_AN_ANSWER]:
            own = url.replace("://", f"://r{number}.")
            entries.append({"url": own, "grade": "full", "text": next(unused)})
    return "\n\n".join(answers), entries


def _times(answer, entries, folder):
    ledger = didread.Ledger(entries)
    ledger.save(folder / "ledger")
    (folder / "answer").write_text(answer, encoding="utf-8")
    command = [*DIDREAD, "check", folder / "answer", "--ledger", folder / "ledger"]
    didread.check(answer, ledger)  # the first call loads the wording of the answer's language
    started = time.perf_counter()
    verdict = didread.check(answer, ledger)
    checked = time.perf_counter()
    Report(answer=answer, verdict=verdict, ledger=ledger).html()
    reported = time.perf_counter()
    whole = command_seconds([*command, "--html", folder / "report.html"])
    return checked - started, reported - checked, whole


def scaling(_origin):
    rows = _reports()
    texts = [didread.parse(body, url="https://site.example/").text for body in real_pages()]
    pages = [texts[n * _PAGES_AN_ANSWER :] for n in range(10)]
    with tempfile.TemporaryDirectory() as folder:

        def mean_times(cases):
            times = [_times(*_joined(*case), Path(folder)) for case in cases]
            return [mean(column) for column in zip(*times, strict=True)]

        usual = mean_times(zip(([row] for row in rows), pages, strict=True))
        tenfold = mean_times(([row] * 10, texts) for row in rows)
        mixed = mean_times([(rows, texts)])
    names = ("`check`", "The HTML report", "`didread check --html`, cold")
    large = [(f"{name}, at ten times the size", at) for at, name in enumerate(names)]
    for (name, at), times in [*((each, tenfold) for each in large), (_MIXED, mixed)]:
        said = [f"{1000 * seconds:.0f} ms" for seconds in (times[at], usual[at])]
        yield f"{name}; the usual size", *said, f"{times[at] / usual[at]:.1f} times as long"
