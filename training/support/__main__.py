"""Rebuild the shipped scorer from WCXB, answers about its pages, and labelled claims."""

from __future__ import annotations

import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import corpora, page_answers
from didread.checking.attribution.manner import tokens_of
from didread.checking.evidence import scorer, terms
from didread.checking.evidence.overlap import Wanted
from didread.checking.evidence.passages import Shown
from training.support import boosting, cases, scenes, vocabulary

CREDIT = (
    "Word counts from the development split of the Web Content Extraction Benchmark by Murrough"
    " Foley (CC BY 4.0). Fitted to WiCE, ExpertQA and RAGTruth, as labelled by their annotators,"
    " and to model-written answers about that benchmark's pages."
)
PATH = Path(terms.__file__).with_name("scorer.json")
PENALTY, WORD_PENALTY = 0.5, 6
FEWEST_USES = 12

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


def retelling(written: list[scenes.Scene]) -> dict[str, float]:
    """From honest answers alone: which words go with a sentence that a page backs."""
    claims = [claim for scene in written for claim in scene.case().claims if claim.is_comparable]
    tokens = [tokens_of(claim.sentence.words) for claim in claims]
    counts = Counter(token for each in tokens for token in each)
    common = sorted(token for token, uses in counts.items() if uses >= FEWEST_USES)
    examples = [
        ("", [float(token in each) for token in common], claim.support(claim.compared) >= 0.4)
        for claim, each in zip(claims, tokens, strict=True)
    ]
    weights = zip(common, fit(examples, WORD_PENALTY)[1:], strict=True)
    return {token: round(weight, 2) for token, weight in weights if abs(weight) >= 0.05}


def fault_models(rows: list[corpora.Row], pages: dict[str, corpora.Row]) -> dict[str, Any]:
    """The answers about a page are in one fold, and are read with word weights from the rest."""
    pairs = page_answers.in_view()
    written = [scenes.honest(pair, pages) for pair in pairs]
    folds = [corpora.fold(pages[pair["shown"][0]["page"]]) for pair in pairs]
    examples, numbers = [], count()
    for fold in range(corpora.FOLDS):
        others = [scene for scene, its in zip(written, folds, strict=True) if its != fold]
        terms.learned()["retelling"] = retelling(others)
        own = (n for n, its in enumerate(folds) if its == fold)
        twins = (s for n in own for s in (written[n], *scenes.twins(pairs[n], written[n], others)))
        of_claims = [r for r in rows if _fold_of(r) == fold]
        for scene in chain(twins, scenes.scripted(of_claims)):
            examples += boosting.examples_in(scene, next(numbers), fold)
    return {
        "retelling": retelling(written),
        "faults": {f: boosting.model_of(f, examples, len(written)) for f in boosting.SUSPECTS},
    }


def _fold_of(row: corpora.Row) -> int:
    return zlib.crc32(row["id"].rpartition("-")[0].encode()) % corpora.FOLDS


def fit(examples: list[Example], penalty: float) -> list[float]:
    """By Newton's method. Each label, and each group within it, counts equally."""
    sizes = Counter((group, label) for group, _, label in examples)
    x = np.array([[1, *features] for _, features, _ in examples])
    y = np.array([label for *_, label in examples], dtype=float)
    counts = np.array([1 / sizes[group, label] for group, _, label in examples])
    for label in (0, 1):
        counts[y == label] *= len(y) / 2 / counts[y == label].sum()
    weights, ridge = np.zeros(x.shape[1]), penalty * np.eye(x.shape[1])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * counts * chance * (1 - chance)) @ x + ridge
        weights -= np.linalg.solve(curvature, x.T @ (counts * (chance - y)) + ridge @ weights)
    return [round(float(weight), 3) for weight in weights]


def main() -> None:
    by_id = {truth["id"]: truth for truth, _ in corpora.pages("wcxb")}
    pages = [truth["text"] for truth in by_id.values()]
    rows = [row for row in corpora.rows("claims") if row["split"] == "dev"]
    arrays = terms.learned()  # each step's features use what the steps before it learned
    arrays.clear()
    arrays["credit"] = CREDIT
    arrays["term_weights"] = vocabulary.term_weights(pages, rows)
    arrays["ordinary_words"] = vocabulary.ordinary_words(pages)
    arrays["verbs"] = vocabulary.verbs(pages)
    arrays["support"] = fit(list(support_examples(rows, pages)), PENALTY)
    arrays |= fault_models(rows, by_id)
    lines = (f"{json.dumps(k)}:{json.dumps(v, separators=(',', ':'))}" for k, v in arrays.items())
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Wrote {PATH.stat().st_size:,} bytes to {PATH}.")


if __name__ == "__main__":
    main()
