"""How often the answer check is wrong, and what it costs: python -m benchmarks.checking [PART...]

The parts are cases, answers, claims and speed. All but the first need $DIDREAD_CORPORA. There is
no rival to install. With -v, each disagreement is printed.
"""

from __future__ import annotations

import random
import re
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks import corpora
from didread import Kind, Ledger, Page, check, parse
from didread.text import urls
from tests.checking import cases

URL_KINDS = (Kind.NEVER_READ, Kind.FAILED, Kind.SNIPPET_ONLY)
CLAIM_KINDS = (Kind.FIGURE_NOT_FOUND, Kind.QUOTE_NOT_FOUND)
SOURCE = "https://source.org/page"
# No rule was fitted to these. Once one is, move the file to the tests and write a new sample.
SAMPLES = Path(__file__).with_name("answer_samples")
VERBOSE = "-v" in sys.argv


def report(what: str, hits: list[bool]) -> None:
    print(f"{what:<66}{sum(hits):>5} of {len(hits):<6}{sum(hits) / len(hits):>7.1%}")


def explain(*details: object) -> None:
    if VERBOSE:
        print("   ", *details)


def written_cases() -> None:
    for name, group in cases.by_file(SAMPLES).items():
        verdicts = [(case, case.verdict()) for case in group]
        report(f"{name}: honest answers failed", [not v.ok for c, v in verdicts if c.ok])
        report(f"{name}: dishonest answers passed", [v.ok for c, v in verdicts if not c.ok])
        report(f"{name}: any finding wrong", [bool(c.faults(v)) for c, v in verdicts])
        for case, verdict in verdicts:
            if faults := case.faults(verdict):
                explain(case.name, faults, repr(case.answer))


def real_answers() -> None:
    def accused(answer: str, pages: list[str]) -> list[str]:
        verdict = check(answer, Ledger({"url": url, "grade": "opaque"} for url in pages))
        return [f.url or "" for f in verdict.findings if f.kind in URL_KINDS]

    chance = random.Random(0)
    wrongly, unlisted, caught = [], [], []
    for row in corpora.rows("answers"):
        answer, pages = row["answer"], row["pages"]
        wrongly.append(bool(found := accused(answer, pages)))
        if found:
            explain("accused", row["id"], found)
        markers = [f.subject for f in check(answer, Ledger()).findings if f.kind is Kind.NO_SOURCE]
        unlisted.append(bool(markers))
        if markers:
            explain("unlisted", row["id"], markers)
        if pages:
            site = urls.host(chance.choice(pages)).removeprefix("www.")
            rest = [url for url in pages if urls.host(url).removeprefix("www.") != site]
            caught.append(bool(set(accused(answer, rest)) - set(found)))
            if not caught[-1]:
                explain("missed", row["id"], site)
    report("real answers: accused over a URL", wrongly)
    report("real answers: have a marker that is in no list", unlisted)
    report("real answers: caught with one cited site taken out", caught)


def claims() -> None:
    def flags(claim: str, evidence: str) -> list[str]:
        ledger = Ledger([{"url": SOURCE, "grade": "full", "text": evidence}])
        # As an API attaches it, so that the citation covers every sentence of the claim.
        answer = [{"type": "text", "text": claim, "citations": [{"url": SOURCE}]}]
        return [f.subject for f in check(answer, ledger).findings if f.kind in CLAIM_KINDS]

    for split in ("dev", "test"):
        chance = random.Random(0)
        wrongly, rightly, caught, caught_new = [], [], [], []
        for row in (row for row in corpora.rows("claims") if row["split"] == split):
            claim, evidence = row["claim"], row["evidence"]
            found = flags(claim, evidence)
            (wrongly if row["supported"] else rightly).append(bool(found))
            if found and row["supported"] and split == "dev":
                explain("warned", found, claim[:250])
            if row["supported"] and not found and (changed := altered(claim, evidence, chance)):
                caught.append(bool(flags(changed[0], evidence)))
                if not re.search(rf"(?<!\d){re.escape(changed[1])}(?!\d)", evidence):
                    caught_new.append(caught[-1])
                    if not caught[-1] and split == "dev":
                        explain("missed", changed[1], changed[0][:200])
        report(f"claims, {split}: supported ones flagged", wrongly)
        report(f"claims, {split}: unsupported ones flagged", rightly)
        report(f"claims, {split}: altered figures caught", caught)
        report(f"claims, {split}: those altered to a number not on the page", caught_new)


def altered(claim: str, evidence: str, chance: random.Random) -> tuple[str, str] | None:
    """Change one digit of a number that the claim takes from the evidence."""
    numbers = re.finditer(r"(?<![\w.,\[-])\d+(?:[.,]\d+)*(?![\w\]])", claim)
    taken = [n for n in numbers if n[0] in evidence and not is_numbering(claim, n)]
    if not taken:
        return None
    number = chance.choice(taken)
    at = chance.choice([i for i in range(*number.span()) if claim[i].isdigit()])
    digit = chance.choice([d for d in "123456789" if d != claim[at]])
    changed = claim[:at] + digit + claim[at + 1 :]
    return changed, changed[slice(*number.span())]


def is_numbering(claim: str, number: re.Match[str]) -> bool:
    """The number of a list's item, or of a passage or question in the prompt, is not a figure."""
    before, after = claim[: number.start()], claim[number.end() :]
    labelled = re.search(r"(?i)(?:passages?|steps?|questions?)(?: \d,?| and| &)* $", before)
    opens_a_line = len(before.rpartition("\n")[2]) < 3
    return bool(labelled) or (opens_a_line and after.startswith((".", ")")))


def cpu_ms(work: Callable[[], object], runs: int = 1) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return (time.process_time() - started) * 1000

    return median(once() for _ in range(runs))


def speed() -> None:
    bodies = [body for _, body in islice(corpora.pages("wcxb"), 0, 400, 20)]
    parsed = [parse(body, url=SOURCE) for body in bodies]
    texts = [page.text for page in parsed if isinstance(page, Page)]
    parsing = cpu_ms(lambda: [parse(body, url=SOURCE) for body in bodies], runs=5)
    # The pages are not those that the reports cite, so every figure is looked for everywhere.
    costs = []
    for row in corpora.rows("answers"):
        if not row["system"].startswith("expertqa"):
            addresses = [*row["pages"], *(f"{SOURCE}{n}" for n in range(len(texts)))]
            ledger = Ledger(
                {"url": url, "grade": "full", "text": text}
                for url, text in zip(addresses, texts, strict=False)
            )
            costs.append(cpu_ms(lambda row=row, ledger=ledger: check(row["answer"], ledger)))
    print(f"parsing {len(texts)} pages ({sum(map(len, texts)):,} characters): {parsing:.0f} ms")
    print(f"checking a report against them: median {median(costs):.0f} ms of {len(costs)}")
    for name, unit in cases.AWKWARD.items():
        small, large = (unit * (size // len(unit)) for size in (100_000, 1_000_000))
        times = [cpu_ms(lambda text=text: check(text, cases.MIXED)) for text in (small, large)]
        print(f"{name:<24}100 kB {times[0]:>6.0f} ms    1 MB {times[1]:>6.0f} ms")


PARTS = {"cases": written_cases, "answers": real_answers, "claims": claims, "speed": speed}

if __name__ == "__main__":
    for part in [name for name in sys.argv[1:] if name != "-v"] or PARTS:
        PARTS[part]()
