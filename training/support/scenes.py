"""Answers beside their ledgers: honest ones, their twins, and twins made by putting a fault in."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from benchmarks import corpora, page_answers
from didread import Ledger
from didread.checking.answer.layout import Span
from didread.checking.answer.structured import Answer
from didread.checking.attribution.claims import Claim
from didread.checking.case import Case
from didread.checking.evidence.sources import Record
from didread.checking.evidence.terms import is_ordinary
from training.support import cases

SOURCE = "https://source.org/page"
FAULTS = {  # of the model that should notice each kind
    "from_memory": "unsupported",
    "wrong_page": "elsewhere",
    "unseen_part": "elsewhere",
    "wrong_figure": "figure",
    "wrong_name": "name",
    "invented_code": "identifier",
    "wrong page": "elsewhere",
    "unseen part": "elsewhere",
}
_FOLLOWS = 0.35
_OF_EACH_KIND = 4  # twins of one answer

_NUMBER = re.compile(r"(?<![\w.,/\[^-])\d+(?:[.,]\d+)*(?![\w\]])")
_IDENTIFIER = re.compile(
    r"(?<![\w/-])(?:--[a-z][a-z-]+|[a-z]+(?:[A-Z][a-z]+)+|[A-Za-z]+(?:_[A-Za-z]+)+)"
)
_NAME = re.compile(r"(?<![\w/\[-])[A-Z][A-Za-z]{2,}(?: [A-Z][A-Za-z]{2,}){0,2}(?![\w/])")
_DETAILS = {"figure": _NUMBER, "name": _NAME, "identifier": _IDENTIFIER}

Swap = tuple[Span, str]  # a place, and the words to put there


@dataclass(frozen=True)
class Scene:
    group: str  # "written", "made" from a written one, or "scripted" from a labelled claim
    answer: Answer
    entries: list[corpora.Row]
    prompt: str = ""
    require_citations: bool = True
    fault: str = ""
    places: tuple[Span, ...] = ()

    def case(self) -> Case:
        return Case(
            self.answer, Record(Ledger(self.entries), self.prompt, None), self.require_citations
        )


def honest(row: corpora.Row, pages: dict[str, corpora.Row]) -> Scene:
    entries = page_answers.entries_of(row, pages)
    return Scene("written", row["honest"], entries, row["prompt"], row["require_citations"])


def twins(row: corpora.Row, scene: Scene, others: list[Scene]) -> Iterator[Scene]:
    """`others` lend their names and their pages."""
    if fault := FAULTS.get(row["kind"]):
        yield replace(scene, answer=row["bluff"], fault=fault, places=(page_answers.fault_in(row),))
    chance, made = random.Random(row["id"]), replace(scene, group="made")
    case = scene.case()
    claims = case.claims
    backed = [c for c in claims if c.is_comparable and c.support(c.compared) >= _FOLLOWS]
    parts = (part for claim in backed for part in case.parts_of(claim) if part.is_comparable)
    backed_parts = [part for part in parts if part.support(part.compared) >= _FOLLOWS]
    for claim in (*_some(backed, chance), *_some(backed_parts, chance)[:2]):
        yield from _without_evidence(made, claim, chance.choice(others), chance)
    for fault in _DETAILS:
        swaps = list(_swaps(scene, fault, claims, others, chance))
        for swap in _some(swaps, chance):
            yield _rewritten(made, fault, [swap])
        if swaps[1:]:  # or a model would learn that many faults are none
            yield _rewritten(made, fault, _some(swaps, chance))


def _swaps(
    scene: Scene, fault: str, claims: list[Claim], others: list[Scene], chance: random.Random
) -> Iterator[Swap]:
    """A wrong detail for each that the answer has from a page. Some are the page's own."""
    read = "\n".join(entry.get("text", "") for entry in scene.entries)
    texts = [(claim.sentence.start, claim.sentence.statement) for claim in claims]
    found = [
        (start + match.start(), match[0])
        for start, text in ([(0, str(scene.answer))] if fault == "identifier" else texts)
        for match in _DETAILS[fault].finditer(text)
        if match[0] in read and match[0] not in scene.prompt and _is_telling(match[0])
    ]
    for start, old in _some(found, chance):
        lender = read if chance.random() < 0.3 else ""
        if fault == "identifier":
            new = _misremembered(old, read, chance)
        elif fault == "name":
            new = _like(old, _NAME.findall(lender or str(chance.choice(others).answer)), chance)
        else:
            new = _like(old, _NUMBER.findall(lender), chance) or _altered(old, chance)
        if new:
            yield (start, start + len(old)), new


def _rewritten(scene: Scene, fault: str, swaps: list[Swap]) -> Scene:
    old, answer, places, done = str(scene.answer), "", [], 0
    for (start, end), new in sorted(swaps):
        answer += old[done:start] + new
        places.append((len(answer) - len(new), len(answer)))
        done = end
    return replace(scene, answer=answer + old[done:], fault=fault, places=tuple(places))


def scripted(rows: list[corpora.Row]) -> Iterator[Scene]:
    alone = (row for row in rows if row["supported"] and row["dataset"] == "ragtruth-qa")
    plain = (cases.Case("", row["dataset"], row["claim"], row["evidence"]) for row in alone)
    for case in (*cases.scripted(rows), *plain):
        if case.fault != "foreign name":
            answer, entries = cases.as_cited(case, SOURCE)
            fault = FAULTS.get(case.fault, "")
            yield Scene("scripted", answer, entries, fault=fault, places=((0, len(case.claim)),))


def _some(items: list, chance: random.Random) -> list:
    return chance.sample(items, min(len(items), _OF_EACH_KIND))


def _is_telling(detail: str) -> bool:
    return not (detail.isalpha() and is_ordinary(detail))


def _like(old: str, choices: list[str], chance: random.Random) -> str:
    """Another detail of the same shape."""
    shape = re.sub(r"\d", "0", re.sub(r"[A-Za-z]+", "a", old))
    alike = [
        new
        for new in choices
        if re.sub(r"\d", "0", re.sub(r"[A-Za-z]+", "a", new)) == shape
        and _is_telling(new)
        and not set(new.split()) & set(old.split())
    ]
    return chance.choice(alike) if alike else ""


def _altered(number: str, chance: random.Random) -> str:
    """In one of its last two significant digits, so that a round number stays round."""
    digits = [at for at, character in enumerate(number.rstrip("0,.") or "0") if character.isdigit()]
    at = chance.choice(digits[-2:])
    digit = chance.choice([d for d in "123456789" if d != number[at]])
    return number[:at] + digit + number[at + 1 :]


def _misremembered(identifier: str, page: str, chance: random.Random) -> str:
    """With another of the page's words for its last part."""
    last = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", identifier)[-1]
    word = chance.choice(re.findall(r"\b[a-z]{4,9}\b", page) or ["other"])
    word = word.upper() if last.isupper() else word.title() if last.istitle() else word
    return word.join(identifier.rsplit(last, 1))


def _without_evidence(
    scene: Scene, claim: Claim, other: Scene, chance: random.Random
) -> Iterator[Scene]:
    """The passages that a claim follows are taken out, left unseen, or put on another page."""
    page = claim.best_of(claim.compared)
    index, wanted = page.shown.index, claim.wanted
    held = {n: wanted.weight_in(index.terms(n)) for n in index.ranked(wanted, 4)}
    close = {n + step for n in held if held[n] >= 0.55 * max(held.values()) for step in (-1, 0, 1)}
    kept, taken = (
        "\n".join(page.shown.passage(n) for n in range(len(index)) if (n in close) == is_close)
        for is_close in (False, True)
    )
    rest = [entry for entry in scene.entries if entry["url"] != page.url]
    own = next(entry for entry in scene.entries if entry["url"] == page.url) | {"text": kept}
    faulty = replace(scene, places=(claim.part or (claim.sentence.start, claim.sentence.end),))
    if not kept.strip():
        return
    yield replace(faulty, entries=[*rest, own], fault="unsupported")
    yield replace(faulty, entries=[*rest, own], fault=chance.choice(["figure", "name"]))
    read = [entry for entry in (*rest, *other.entries) if entry.get("text")]
    if read and chance.random() < 0.6:
        moved = read[0] | {"text": f"{read[0]['text']}\n{taken}"}
        entries = [*(entry for entry in rest if entry is not read[0]), moved, own]
    else:
        entries = [*rest, own | {"grade": "partial", "unseen": f"{own.get('unseen', '')}\n{taken}"}]
    yield replace(faulty, entries=entries, fault="elsewhere")
