"""Rebuild the shipped scorer from WCXB and the development split of the labelled claims."""

from __future__ import annotations

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import corpora
from didread.checking.evidence import scorer, terms
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown
from training.support import cases, vocabulary

CREDIT = (
    "Word counts from the development split of the Web Content Extraction Benchmark by Murrough"
    " Foley (CC BY 4.0). Fitted to WiCE, ExpertQA and RAGTruth, as labelled by their annotators."
)
PATH = Path(terms.__file__).with_name("scorer.json")
PENALTY = 0.5

Example = tuple[str, list[float], bool]  # its group, features and label
shown = cache(Shown)


def support_examples(rows: list[corpora.Row], pages: list[str]) -> Iterator[Example]:
    """Single claims and runs of them. Half stand among unrelated text, as in a long page."""
    chance = random.Random(0)
    padding = [page[:12_000] for page in chance.sample(pages, 40)]
    runs = defaultdict(list)
    for row in rows:
        runs[row["id"].rpartition("-")[0], row["evidence"], row["supported"]].append(row["claim"])
    pairs = [(row["dataset"], row["claim"], row["evidence"], row["supported"]) for row in rows]
    pairs += [("run", " ".join(c[:3]), e, ok) for (_, e, ok), c in runs.items() if len(c) > 1]
    wrong = (case for case in cases.scripted(rows) if case.fault in ("wrong page", "unseen part"))
    pairs += [("misplaced", case.claim, case.cited, False) for case in wrong]
    for group, claim, text, label in pairs:
        if (wanted := Wanted(claim)).total:
            page = (
                Shown(f"{text}\n{chance.choice(padding)}") if chance.random() < 0.5 else shown(text)
            )
            yield group, scorer.support_features(wanted, page.index.overlap(wanted)), label


def elsewhere_examples(rows: list[corpora.Row], pages: list[str]) -> Iterator[Example]:
    chance = random.Random(0)
    padding = [page[:12_000] for page in chance.sample(pages, 40)]
    for case in cases.scripted(rows):
        wanted, others = Wanted(case.claim), list(filter(None, [*case.others, case.unseen]))
        for is_padded in (False, True) if others and wanted.total else ():
            texts = [
                f"{t}\n{chance.choice(padding)}" if is_padded else t for t in (case.cited, *others)
            ]
            cited, *rest = (Shown(text).index.overlap(wanted) for text in texts)
            other = max(rest, key=lambda overlap: overlap.chosen)
            if other.chosen > cited.chosen:
                yield "", scorer.elsewhere_features(wanted, cited, other), bool(case.fault)


def fit(examples: list[Example]) -> list[float]:
    """By Newton's method. Each label, and each group within it, counts equally."""
    sizes = Counter((group, label) for group, _, label in examples)
    x = np.array([[1, *features] for _, features, _ in examples])
    y = np.array([label for *_, label in examples], dtype=float)
    counts = np.array([1 / sizes[group, label] for group, _, label in examples])
    for label in (0, 1):
        counts[y == label] *= len(y) / 2 / counts[y == label].sum()
    weights, ridge = np.zeros(x.shape[1]), PENALTY * np.eye(x.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * counts * chance * (1 - chance)) @ x + ridge
        weights -= np.linalg.solve(curvature, x.T @ (counts * (chance - y)) + ridge @ weights)
    return [round(float(weight), 3) for weight in weights]


def main() -> None:
    pages = [truth["text"] for truth, _ in corpora.pages("wcxb")]
    rows = [row for row in corpora.rows("claims") if row["split"] == "dev"]
    arrays = {
        "credit": CREDIT,
        "term_weights": vocabulary.term_weights(pages, rows),
        "ordinary_words": vocabulary.ordinary_words(pages),
    }
    PATH.write_text(json.dumps(arrays))  # the features are weighted by it
    arrays["support"] = fit(list(support_examples(rows, pages)))
    arrays["elsewhere"] = fit(list(elsewhere_examples(rows, pages)))
    PATH.write_text(json.dumps(arrays, indent=1) + "\n")
    print(f"Wrote {PATH.stat().st_size:,} bytes to {PATH}, from {len(rows):,} claims.")


if __name__ == "__main__":
    main()
