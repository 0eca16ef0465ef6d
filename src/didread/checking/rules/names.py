"""Names that are in nothing that the model was shown."""

from __future__ import annotations

import re
from collections.abc import Iterator

from didread.checking.answer.layout import Span
from didread.checking.attribution.claims import Basis, Claim
from didread.checking.case import Case
from didread.checking.evidence.sources import Source, printed
from didread.checking.evidence.terms import is_common, is_ordinary, terms_in, weights_of
from didread.checking.verdict import Finding, Kind, finding
from didread.text import words

_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]{1,40}+"
_NAME = re.compile(
    rf"(?<![\w'’./@#-]){_CAPITALISED}(?:(?:['’]s)?[ -]{_CAPITALISED}){{0,6}}+(?![\w@])"
)
_WORD = re.compile(_CAPITALISED)
_IN_A_CLAUSE = re.compile(r"[\w,%)]\0*+ (?:\*\*|\*)?$")
_SPEAKS = re.compile(r"['’]s\b| (?:says|said|notes|wrote|writes)\b")
_ENDS_A_LABEL = re.compile(r"[^.,*:\n]{0,40}+(?::\*|\*\*:)")
# Nationalities, creeds and schools of thought, which writers derive for themselves.
_DERIVED = re.compile(r"(?:[ie]an|ican|ese|ish|ist|ism|ic)s?$")
_CAPITALISES_NOUNS = ("de", "other")
_TELLING = 0.5


def check_names(case: Case) -> Iterator[Finding]:
    reported: set[str] = set()
    for claim in case.claims:
        if not all(page.was_read for page in claim.pages):
            continue
        for start, end in _missing_names(claim, case):
            name = case.document.text[start:end]
            if name not in reported and case.is_from_the_pages(claim):
                reported.add(name)
                yield not_found(case, (start, end), claim.pages or claim.compared)


def not_found(case: Case, place: Span, pages: list[Source]) -> Finding:
    name = words.one_line(case.document.text[slice(*place)], 40)
    cut = [page for page in pages if page.is_cut and words.fold(name) in page.unseen.folded]
    problem = "is in nothing that was shown"
    problem += f": it is in the unseen part of {printed(cut[0].url)}" if cut else ""
    url = pages[0].url if pages else None
    return finding(Kind.NAME_NOT_FOUND, name, problem, url=url, place=place)


def _missing_names(claim: Claim, case: Case) -> Iterator[Span]:
    sentence = claim.sentence
    if claim.language in _CAPITALISES_NOUNS or not claim.shares_a_language:
        return
    text = case.document.without_labels(sentence)
    for name in _NAME.finditer(text):
        parts = [
            word for word in _WORD.finditer(text, *name.span()) if _may_be_a_name(word[0], case)
        ]
        if not _IN_A_CLAUSE.search(text[max(0, name.start() - 12) : name.start()]):
            is_a_subject = " " in name[0] or _SPEAKS.match(text, name.end())
            parts = [word for word in parts if is_a_subject and not is_ordinary(word[0])]
        if _ENDS_A_LABEL.match(text, name.end()):  # whose capitals are for show
            continue
        if claim.basis < Basis.NAMED and all(is_ordinary(word[0]) for word in parts):
            continue
        missing = [word for word in parts if not _is_shown(word[0], claim, case)]
        if missing and _is_another_name(missing, parts):
            yield sentence.start + parts[0].start(), sentence.start + name.end()


def _is_another_name(missing: list[re.Match[str]], parts: list[re.Match[str]]) -> bool:
    """A writer may add a first name or a title, but the last telling word says who is meant."""
    if max(weights_of(terms_in(" ".join(word[0] for word in missing))).values()) < _TELLING:
        return False  # such as a country, which any writer may add
    if proper := [word for word in parts if not is_ordinary(word[0])]:
        return proper[-1] in missing
    return 2 * len(missing) > len(parts)


def _may_be_a_name(word: str, case: Case) -> bool:
    return not (
        word.rstrip("s").isupper()
        or len(word) < 3
        or not words.terms(word)
        or (_DERIVED.search(word) and is_common(word))
        or case.document.wording.says("not_a_name", word.lower())
    )


def _is_shown(word: str, claim: Claim, case: Case) -> bool:
    """In some form: "Libya" will do for "Libyan"."""
    if any(page.shown.vocabulary.issuperset(terms_in(word)) for page in claim.pages):
        return True
    stem = re.escape(words.fold(word)[: max(4, len(word) - (3 if _DERIVED.search(word) else 1))])
    starts_a_word = re.compile(rf"{stem}(?<![a-z]{stem})").search
    return case.shelf.mentions(word) or any(starts_a_word(p.shown.folded) for p in claim.compared)
