"""Fitting the linear models that score a text."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from didread.content.walls import features, prose
from didread.content.walls.wording import BITS, KINDS, Wording, hashed
from didread.values.codes import Code
from training.walls.examples import BANNERS, SEED, Example, made_up_words, phrases

# The sentences of real pages that are likeliest to be taken for a notice's.
_LOOKALIKE = re.compile(
    r"(?i)error|not found|denied|block|forbid|log ?in|sign in|password|unavailable|maintenance"
    r"|robot|captcha|domain|\b[45]0\d\b|loading|sorry|no longer|not exist|permission|verif|browser"
    r"|fehler|nicht gefunden|gesperrt|zugriff|leider|erreur|accès|acceso|błąd|ошибк|错误"
)
_OF_THE_TRADE = re.compile(r"(?i)error|not found|denied|exception|\b[45]0\d\b|captcha|fehler")
_IN_EVERY_FOLD = -1
_PASSES = 15
_STEP = 0.25  # weights are multiples of this, so most are 0
_STRENGTH = {"opening": 40, "first": 10, "notice": 40, "explaining": 10, "kind": 20}


class Row(NamedTuple):
    text: str
    fold: int
    is_notice: bool
    code: Code | None = None
    weight: float = 1
    explains: bool = False
    is_furniture: bool = False  # a short line of a real page, which may be a notice all the same
    wall: int = -1  # for a sentence that may or may not be the notice: which wall it is from


class Table:
    """Rows of text, hashed once."""

    def __init__(self, rows: Sequence[Row]) -> None:
        slots, starts, norms = hashed([row.text for row in rows])
        owner = np.repeat(np.arange(len(rows)), np.diff([*starts, slots.shape[1]]))
        owners, slots = np.tile(owner, 3), slots.ravel()
        used = slots > 0
        cells = norms[owners[used]].astype(float), (owners[used], slots[used])
        self.inputs = sparse.csr_matrix(cells, shape=(len(rows), 1 << BITS))
        self.fold = np.array([row.fold for row in rows])
        self.is_notice = np.array([row.is_notice for row in rows])
        self.kind = np.array([KINDS.index(row.code) if row.code else -1 for row in rows])
        self.weight = np.array([row.weight for row in rows])
        self.explains = np.array([row.explains for row in rows])
        self.is_furniture = np.array([row.is_furniture for row in rows])
        self.wall = np.array([row.wall for row in rows])


class Lessons:
    """All that the linear models learn from."""

    def __init__(self, examples: Sequence[Example]) -> None:
        originals = [e for e in examples if not e.is_a_copy and e.code is not Code.PAYWALL]
        stock = list(_stock_phrases())
        faint = [row._replace(weight=row.weight / 10) for row in stock]
        self._openings = Table([*_openings(originals), *faint])
        self._sentences = Table([*_sentences(originals), *stock])

    def fit(self, without: Sequence[int] = ()) -> Wording:
        """Learn from every fold but those named."""
        openings, sentences = self._openings, self._sentences
        known = ~np.isin(openings.fold, without)
        opening = _logistic(openings, known, openings.is_notice, "opening")
        known = ~np.isin(sentences.fold, without)
        first = _logistic(sentences, known & (sentences.wall < 0), sentences.is_notice, "first")
        chosen = known & _are_sure(sentences, first, opening)
        columns = [
            opening,
            _logistic(sentences, chosen, sentences.is_notice, "notice"),
            _logistic(sentences, chosen, sentences.explains, "explaining"),
        ]
        of_a_kind = chosen & (sentences.kind >= 0)
        for kind in range(len(KINDS)):
            columns.append(_logistic(sentences, of_a_kind, sentences.kind == kind, "kind"))
        weights = np.stack([weights for weights, _ in columns], 1)
        scale = np.full(len(columns), _STEP, np.float32)
        scale[2:] *= 2
        bias = np.array([bias for _, bias in columns], np.float32)
        return Wording(np.clip(np.rint(weights / scale), -127, 127).astype(np.int8), scale, bias)


def _logistic(table: Table, rows: np.ndarray, labels: np.ndarray, name: str) -> tuple:
    model = LogisticRegression(
        C=_STRENGTH[name], solver="liblinear", dual=True, max_iter=_PASSES, random_state=SEED
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(table.inputs[rows], labels[rows], table.weight[rows])
    return model.coef_[0], model.intercept_[0]


def _are_sure(sentences: Table, first: tuple, opening: tuple) -> np.ndarray:
    """A page's label is not each sentence's: walls have menus, and real pages a "Loading…".

    The first model, which saw no captured wall, tells which sentences to leave out.
    """
    scores, as_opening = (sentences.inputs @ weights + bias for weights, bias in (first, opening))
    sure = (sentences.wall < 0) & ~(sentences.is_furniture & (scores > -1))
    ranks = scores + as_opening / 2
    for wall in np.unique(sentences.wall[sentences.wall >= 0]):
        own = np.flatnonzero(sentences.wall == wall)
        best = own[np.argsort(-ranks[own], kind="stable")[:6]]
        sure[best[ranks[best] > 0]] = True
        sure[best[0]] |= ranks[best[0]] > -2.5
    return sure


def _openings(examples: Sequence[Example]) -> Iterator[Row]:
    for each in examples:
        whole, main, _ = features.openings(each.texts)
        weight = 0.5 if each.origin == "assembled" else 1
        yield Row(whole, each.fold, bool(each.code), weight=weight)
        yield Row(main, each.fold, bool(each.code), weight=weight / 2)


def _sentences(examples: Sequence[Example]) -> Iterator[Row]:
    random = Random(SEED)
    seen: set[tuple[str, int, bool]] = set()
    for number, each in enumerate(examples):
        for row in _of_a_wall(each, number) if each.code else _of_a_page(each, random):
            # What many pages of a fold repeat counts once.
            if (key := (row.text, row.fold, row.is_notice)) not in seen or row.wall >= 0:
                seen.add(key)
                yield row._replace(text=prose.unquoted(row.text[:240]))


def _of_a_wall(example: Example, number: int) -> Iterator[Row]:
    texts = example.texts
    if example.origin == "capture":
        said = [*texts.title_parts, *(each.text for each in features.scored_sentences(texts))]
        for text in dict.fromkeys(said):
            yield Row(text, example.fold, True, example.code, 2, wall=number)
        return
    for text in _own_sentences(example):
        weight = 0.5 if example.origin == "assembled" or len(text) < prose.LABEL else 1
        yield Row(text, example.fold, True, example.code, weight)


def _of_a_page(example: Example, random: Random) -> Iterator[Row]:
    texts, fold = example.texts, example.fold
    if example.origin in ("about", "plain", "message"):
        explains = example.origin == "about"
        for text in _own_sentences(example):
            # Such a page may be headed exactly as a notice is.
            if not (explains and text in texts.title):
                of_errors = example.origin == "message" and bool(_LOOKALIKE.search(text))
                yield Row(text, fold, False, weight=2, explains=explains or of_errors)
        return
    said = list(dict.fromkeys(each.text for each in texts.whole.sentences))
    alike = [e.text for e in texts.main.sentences if not e.is_label and _LOOKALIKE.search(e.text)]
    # A language that is met mostly in notices would itself come to sound like one.
    is_common = (example.page.language or "en")[:2] in ("en", "de")
    count = 15 if example.origin == "ordinary" and is_common else 100
    for text in (*texts.title_parts, *random.sample(said, min(count, len(said))), *alike[:10]):
        code = next((code for code, banner in BANNERS.items() if banner.match(text)), None)
        explains = not code and len(text) > 50 and bool(_OF_THE_TRADE.search(text))
        yield Row(text, fold, bool(code), code, 0.5, explains, not code and len(text) < 80)


def _own_sentences(example: Example) -> list[str]:
    """Without the furniture that a written page was given."""
    said = [each.text for each in example.texts.whole.sentences]
    is_dressed = example.origin != "assembled"
    return [text for text in said if not is_dressed or text[:12] in example.family]


def _stock_phrases() -> Iterator[Row]:
    """With nonsense beside them, so that a word which was never met is no sign of a wall."""
    random = Random(SEED)
    yield from (Row(made_up_words(random), _IN_EVERY_FOLD, False, weight=3) for _ in range(1500))
    for section, _, spellings in phrases():
        name, _, strength = section.partition(" ")
        code = Code(name) if strength else None
        weight = (1 if strength in ("says", "titles") else 0.4) * 4 / len(spellings) ** 0.5
        is_notice = bool(code) or name == "notice"
        for text in spellings:
            yield Row(text, _IN_EVERY_FOLD, is_notice, code, weight, name == "explaining")
