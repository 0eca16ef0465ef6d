"""Names that are in nothing that the model was shown, or that stand where another belongs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from didread.checking.answer.layout import Span
from didread.checking.attribution.claims import Basis, Claim
from didread.checking.attribution.manner import is_sourced, manner_of
from didread.checking.case import Case
from didread.checking.evidence import details
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.sources import printed
from didread.checking.evidence.terms import is_common, is_ordinary, terms_in, weights_of
from didread.checking.rules.suspects import Suspect, reported
from didread.checking.verdict import Finding, Kind, finding
from didread.text import words

_CAPITALISED = r"[a-z]{0,5}+[A-ZÀ-ÖØ-Þ][^\W_]{1,40}+"  # or as in "iPad" and "Quad9"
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
_TELLING, _RARE = 0.5, 0.85  # weights of a term
_COGNATE = 4  # letters with which a name starts in most languages
_LONGEST_CLAIM = 1500


def check_names(case: Case) -> Iterator[Finding]:
    return reported(suspect_names(case), case)


def suspect_names(case: Case) -> Iterator[Suspect]:
    names = _Names(case)
    for claim in case.claims:
        sentence = claim.sentence
        is_an_admission = claim.basis is not Basis.CITED and sentence in case.disclosures.failures
        if not is_an_admission and all(page.was_read for page in claim.pages):
            found = _NAME.finditer(case.document.without_labels(sentence))
            yield from filter(None, (names.suspect(_Name.of(each, case), claim) for each in found))


def not_found(case: Case, place: Span, claim: Claim) -> Finding:
    pages = claim.pages or claim.compared
    name = words.one_line(case.document.text[slice(*place)], 40)
    cut = [page for page in pages if page.is_cut and words.fold(name) in page.unseen.folded]
    problem = "is in nothing that was shown"
    problem += f": it is in the unseen part of {printed(cut[0].url)}" if cut else ""
    url = pages[0].url if pages else None
    return finding(Kind.NAME_NOT_FOUND, name, problem, url=url, place=place)


class _Name(NamedTuple):
    match: re.Match[str]
    parts: list[re.Match[str]]  # its words that may say who is meant
    proper: list[re.Match[str]]  # those of them that are no ordinary words
    is_a_label: bool  # whose capitals are for show
    is_within: bool  # a clause, where a capital means something
    speaks: bool

    @classmethod
    def of(cls, match: re.Match[str], case: Case) -> _Name:
        text, (start, end) = match.string, match.span()
        parts = [word for word in _WORD.finditer(text, start, end) if _may_be_a_name(word[0], case)]
        proper = [word for word in parts if not is_ordinary(word[0])]
        is_a_label = bool(_ENDS_A_LABEL.match(text, end))
        is_within = not is_a_label and bool(_IN_A_CLAUSE.search(text[max(0, start - 12) : start]))
        return cls(match, parts, proper, is_a_label, is_within, bool(_SPEAKS.match(text, end)))


class _Names:
    def __init__(self, case: Case) -> None:
        self._case = case

    def suspect(self, name: _Name, claim: Claim) -> Suspect | None:
        if _DERIVED.search(name.match[0]) and " " not in name.match[0]:
            return None
        if not (name.proper or (name.parts and (name.is_within or name.speaks))):
            return None
        case, at = self._case, claim.sentence.start
        missing = [word for word in name.parts if not _is_shown(word[0], claim, case)]
        if missing and (self._is_a_source(name) or _is_abbreviated(name, claim)):
            return None
        place = at + name.parts[0].start(), at + name.match.end()
        report = partial(not_found if missing else _misplaced, case, place, claim)
        is_plain = _is_plainly_missing(name, missing, claim)
        if is_plain and is_sourced(claim, place[0], case.document):
            return Suspect("name", place, {}, report, is_plain=True)
        if len(name.match.string) > _LONGEST_CLAIM or not case.may_be_from_the_pages(claim):
            return None
        if not (features := self._features(name, missing, claim)):
            return None
        is_stated = not (claim.is_own or features["own_work"]) and features["is_from_the_pages"]
        is_rare = features["rarity"] >= _RARE or claim.basis is Basis.CITED
        return Suspect("name", place, features, report, bool(is_plain and is_stated and is_rare))

    def _features(self, name: _Name, missing: list[re.Match[str]], claim: Claim) -> Features | None:
        case, text, pages = self._case, name.match.string, claim.likeliest
        telling = ([word for word in name.proper if word in missing] or name.proper or name.parts)[
            -1
        ]
        span = telling.span() if name.proper else (name.parts[0].start(), name.match.end())
        terms = set(terms_in(text[slice(*span)]))
        if not pages or not (missing or claim.aligned):
            return None
        alike = partial(_alike, terms, set(terms_in(text)), self._used)
        if not (fit := details.fit(span, fold_in_place(text), claim.aligned, alike)):
            return None
        return {
            **fit,
            **manner_of(claim, case.setting),
            "is_missing": telling in missing,
            "share_missing": len(missing) / len(name.parts),
            "unshown_in_all": len(self._unshown) - len(self._unshown & terms),
            "is_on_its_page": any(terms <= page.shown.vocabulary for page in claim.pages or pages),
            "is_unseen": any(p.is_cut and words.fold(telling[0]) in p.unseen.folded for p in pages),
            "is_asked": terms <= case.record.prompt.vocabulary,
            "is_a_source": self._is_a_source(name),
            "is_from_the_pages": case.is_from_the_pages(claim),
            "words": len(name.parts),
            "rarity": max(weights_of(terms).values()),
            "is_proper": bool(name.proper),
            "has_cognate": any(
                words.fold(telling[0][:_COGNATE]).title() in p.shown.text for p in pages
            ),
            "follows_in": text.endswith((" in ", ", "), 0, name.match.start()),
            "is_accented": not name.match[0].isascii(),
            "is_within": name.is_within,
            "is_a_label": name.is_a_label,
            "is_translated": not claim.shares_a_language,
            "has_capital_nouns": claim.language in _CAPITALISES_NOUNS,
        }

    def _is_a_source(self, name: _Name) -> bool:
        namings, last = self._case.names.in_text(name.match.string), name.parts[-1].start()
        return any(naming.start <= last < naming.end for naming in namings)

    @cached_property
    def _used(self) -> set[str]:
        return set(terms_in(self._case.document.prose))

    @cached_property
    def _unshown(self) -> set[str]:
        """The answer's rare capitalised terms that are in nothing shown."""
        weights = weights_of(terms_in(" ".join(_WORD.findall(self._case.document.prose))))
        return {
            t for t, weight in weights.items() if weight == 1 and not self._case.shelf.has_term(t)
        }


def _misplaced(case: Case, place: Span, claim: Claim) -> Finding:
    name, url = words.one_line(case.document.text[slice(*place)], 40), claim.likeliest[0].url
    problem = f"is not in the passage of {printed(url)} that the claim follows"
    return finding(Kind.NAME_NOT_FOUND, name, problem, url=url, place=place)


def _alike(
    own: set[str], in_claim: set[str], used: set[str], page: Shown, place: Span
) -> Iterator[details.Mention]:
    for name in _NAME.finditer(page.text, *place):
        terms = set(terms_in(name[0]))
        if terms >= own:
            yield details.Mention(name.span(), is_same=True)
        elif not terms <= in_claim and (" " in name[0] or not is_ordinary(name[0])):
            commonness = 1 - max(weights_of(terms - in_claim).values())
            yield details.Mention(name.span(), False, terms <= used, commonness)


def _is_plainly_missing(name: _Name, missing: list[re.Match[str]], claim: Claim) -> bool:
    """A writer may add a first name or a title, but the last telling word says who is meant."""
    if not missing or claim.language in _CAPITALISES_NOUNS or not claim.shares_a_language:
        return False
    is_a_subject = not name.is_a_label and (" " in name.match[0] or name.speaks)
    parts = name.parts if name.is_within else name.proper if is_a_subject else []
    missing = [word for word in missing if word in parts]
    weights = weights_of(terms_in(" ".join(word[0] for word in missing)))
    if max(weights.values(), default=0) < _TELLING:
        return False  # such as a country, which any writer may add
    if proper := [word for word in parts if word in name.proper]:
        return proper[-1] in missing
    return claim.basis >= Basis.NAMED and 2 * len(missing) > len(parts)


def _is_abbreviated(name: _Name, claim: Claim) -> bool:
    """A writer may spell out the "NJ" or the "IL" of an address."""
    *firsts, last = _WORD.findall(name.match[0].upper())
    short = f"{firsts[-1][0]}{last[0]}" if firsts else f", {last[0]}[{last[1:]}]"
    return any(re.search(rf"{short}\b(?<!\w{{3}})", page.shown.text) for page in claim.likeliest)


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
    if case.shelf.mentions(word):
        return True
    stem = words.fold(word)[: max(4, len(word) - (3 if _DERIVED.search(word) else 1))]
    in_some_form = re.compile(rf"{re.escape(stem)}(?<![a-z].{{{len(stem)}}})[a-z]{{0,3}}\b").search
    return any(in_some_form(p.shown.folded) for p in claim.compared)
