"""Honest answers about WCXB's pages, each with a twin that has one fault. All are model-written."""

from __future__ import annotations

import json
from pathlib import Path

from benchmarks import corpora

FOLDER = Path(__file__).parent


def fresh() -> list[corpora.Row]:
    """Nothing was fitted to these. Once anything is, move them to in_view.jsonl and write more."""
    return _rows(FOLDER / "fresh.jsonl")


def in_view() -> list[corpora.Row]:
    return _rows(FOLDER / "in_view.jsonl") + _rows(corpora.folder() / "page-answers.jsonl")


def _rows(path: Path) -> list[corpora.Row]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def entries_of(row: corpora.Row, pages: dict[str, corpora.Row]) -> list[corpora.Row]:
    entries = []
    for shown in row["shown"]:
        page, cut = pages[shown["page"]], shown.get("chars")
        entry = {"url": page["url"], "grade": shown["grade"]}
        if shown["grade"] == "failed":
            entries.append(entry | {"code": shown["code"]})
        else:
            unseen = page["text"][cut:] if shown["grade"] == "partial" else ""
            entries.append(entry | {"text": page["text"][:cut], "unseen": unseen})
    return entries


def fault_in(row: corpora.Row) -> tuple[int, int]:
    twins = enumerate(zip(row["honest"], row["bluff"], strict=False))
    differs = next((n for n, (a, b) in twins if a != b), len(row["honest"]))
    at = row["bluff"].find(row["fault"], max(0, differs - len(row["fault"])))
    return at, at + len(row["fault"])
