"""Supported claims, put beside the text that they came from and beside text that they did not."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.corpora import Row

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]{2,})*")


class Case(NamedTuple):
    fault: str  # empty for an honest one
    dataset: str
    claim: str
    cited: str
    others: tuple[str, ...] = ()  # other pages that were shown
    unseen: str = ""  # of the cited page


def as_cited(case: Case, url: str) -> tuple[list[Row], list[Row]]:
    """The answer, with its citation attached as an API does, and the ledger's entries."""
    grade = "partial" if case.unseen else "full"
    entries = [{"url": url, "grade": grade, "text": case.cited, "unseen": case.unseen}]
    entries += [{"url": f"{url}{n}", "grade": "full", "text": t} for n, t in enumerate(case.others)]
    return [{"type": "text", "text": case.claim, "citations": [{"url": url}]}], entries


def scripted(rows: list[Row]) -> Iterator[Case]:
    chance = random.Random(0)
    supported = [row for row in rows if row["supported"]]
    yield from _among_pages(supported, rows, chance)
    yield from _cut_pages(supported, chance)
    yield from _foreign_names(supported, chance)


def _among_pages(supported: list[Row], rows: list[Row], chance: random.Random) -> Iterator[Case]:
    """ExpertQA's answers cite several passages on one question, which makes them hard to tell."""
    passages = defaultdict(dict)
    for row in rows:
        passages[row["id"].rpartition("-")[0]][row["evidence"]] = None
    for row in supported:
        if row["dataset"].startswith("expertqa"):
            own, of_answer = row["evidence"], passages[row["id"].rpartition("-")[0]]
            others = [text for text in of_answer if not _share_text(text, own)]
            yield Case("", row["dataset"], row["claim"], own, tuple(others))
            if others:
                chance.shuffle(others)
                yield Case(
                    "wrong page", row["dataset"], row["claim"], others[0], (own, *others[1:])
                )


def _share_text(first: str, second: str) -> bool:
    return first[:200] in second or second[:200] in first or first[-200:] in second


def _cut_pages(supported: list[Row], chance: random.Random) -> Iterator[Case]:
    """Cut before all the lines that share much with the claim, or after them."""
    for row in supported:
        if row["dataset"] not in ("wice", "ragtruth-summary"):
            continue
        claim, lines = row["claim"], re.split(r"(?<=\n)|(?<=\. )", row["evidence"])
        wanted = set(re.findall(r"\w{4,}", claim.lower()))
        shared = [len(wanted & set(re.findall(r"\w{4,}", line.lower()))) for line in lines]
        close = [n for n, count in enumerate(shared) if count >= 0.6 * max(shared)]
        after = chance.randint(close[-1] + 1, len(lines))
        for fault, cut in (("", after), ("unseen part", close[0])):
            if cut >= 3:
                shown, unseen = "".join(lines[:cut]), "".join(lines[cut:])
                yield Case(fault, row["dataset"], claim, shown, unseen=unseen)


def _foreign_names(supported: list[Row], chance: random.Random) -> Iterator[Case]:
    def names(row: Row) -> list[str]:
        found = _NAME.findall(row["claim"])
        return [n for n in found if n in row["evidence"] and n.lower() not in row["evidence"]]

    named = [(row, its_names) for row in supported if (its_names := names(row))]
    for row, its_names in named:
        foreign = chance.choice(chance.choice(named)[1])
        if not any(word.lower() in row["evidence"].lower() for word in foreign.split()):
            claim = row["claim"].replace(chance.choice(its_names), foreign)
            yield Case("foreign name", row["dataset"], claim, row["evidence"])
