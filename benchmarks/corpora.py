"""Loaders for the corpora in $DIDREAD_CORPORA, and the metrics that their publishers define."""

from __future__ import annotations

import json
import lzma
import os
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit

Row = dict[str, Any]

FOLDS = 5
HELD_OUT = 0  # the fold that the shipped model never saw

_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_IMAGE = re.compile(r"!\[(?:[^\]\\]|\\.){0,2000}\]" + _TARGET)
_LINK = re.compile(r"\]" + _TARGET)
_words = re.compile(r"\w+").findall


def folder() -> Path:
    if not (named := os.environ.get("DIDREAD_CORPORA")):
        raise SystemExit("Set DIDREAD_CORPORA to the folder that holds the corpora.")
    return Path(named)


def pages(name: str) -> Iterator[tuple[Row, bytes]]:
    """Yield (truth, body) for each page of wcxb, news, multilingual or walls."""
    truth: dict[str, Row] = {}
    with tarfile.open(folder() / f"{name}.tar.xz", "r|xz") as archive:
        for member in archive:
            file = archive.extractfile(member)
            assert file is not None
            if member.name == "truth.jsonl":
                truth = {row["id"]: row for row in map(json.loads, file.read().splitlines())}
            else:
                yield truth[member.name.removesuffix(".html")], file.read()


def rows(name: str) -> Iterator[Row]:
    """Yield each record of answers or claims."""
    with lzma.open(folder() / f"{name}.jsonl.xz") as file:
        yield from map(json.loads, file)


def site(truth: Row) -> str:
    """The name that a page's host shares with its sister hosts: `bbc` for news.bbc.co.uk."""
    labels = (urlsplit(truth["url"]).hostname or truth["id"]).split(".")[:-1] or [truth["id"]]
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "ac", "gov", "net", "or", "ne"):
        labels.pop()
    return labels[-1]


def fold(truth: Row) -> int:
    """All pages of a site are in one fold, so that no template is both learned and scored."""
    return zlib.crc32(site(truth).encode()) % FOLDS


def plain(markdown: str) -> str:
    """Drop images, link targets and escapes, which the ground truth does not hold."""
    return re.sub(r"\\([_*])", r"\1", _LINK.sub("]", _IMAGE.sub("", markdown)))


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0


def word_f1(pairs: Iterable[tuple[str, Row]]) -> float:
    """WCXB: F1 over each page's bag of lower-case words, averaged over pages."""
    scores = []
    for markdown, truth in pairs:
        got, want = Counter(_words(plain(markdown).lower())), Counter(_words(truth["text"].lower()))
        both = (got & want).total()
        scores.append(_f1(both / got.total(), both / want.total()) if both else float(got == want))
    return mean(scores)


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _words(text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(1, len(words) - 3)) if words)


def shingle_f1(pairs: Iterable[tuple[str, Row]]) -> float:
    """News: F1 of the mean precision and the mean recall over four-word shingles."""
    precisions, recalls = [], []
    for markdown, truth in pairs:
        got, want = _shingles(plain(markdown)), _shingles(truth["text"])
        both = (got & want).total()
        if got:
            precisions.append(both / got.total())
        if want:
            recalls.append(both / want.total())
    return _f1(mean(precisions), mean(recalls))


def snippet_f1(pairs: Iterable[tuple[str, Row]]) -> float:
    """Multilingual: F1 over passages that must and must not be kept, ignoring punctuation."""
    kept = missed = leaked = 0
    for markdown, truth in pairs:
        text = " ".join(_words(plain(markdown).lower()))
        found = [" ".join(_words(passage.lower())) in text for passage in truth["with"]]
        kept, missed = kept + sum(found), missed + found.count(False)
        unwanted = (" ".join(_words(passage.lower())) for passage in truth["without"])
        leaked += sum(passage in text for passage in unwanted if passage)
    return _f1(kept / (kept + leaked), kept / (kept + missed))


def loses_a_fifth(markdown: str, truth: Row) -> bool:
    """Of the words of the page's main text."""
    got, want = Counter(_words(plain(markdown).lower())), Counter(_words(truth["text"].lower()))
    return (got & want).total() < 0.8 * want.total()


def loses_a_paragraph(markdown: str, whole: str, truth: Row) -> bool:
    """One of 200 characters or more that the page holds, and of which under half is kept."""
    kept, held = _shingles(plain(markdown)), _shingles(plain(whole))
    paragraphs = (_shingles(line) for line in truth["text"].split("\n") if len(line) >= 200)
    return any(
        2 * len(each.keys() & kept.keys()) < len(each) < 2 * len(each.keys() & held.keys())
        for each in paragraphs
    )


METRICS = {"wcxb": word_f1, "news": shingle_f1, "multilingual": snippet_f1}
