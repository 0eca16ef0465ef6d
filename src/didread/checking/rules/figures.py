"""The figures and dates of claims, looked for in the text that the model was shown."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise
from math import log

from didread.checking.answer.layout import Span
from didread.checking.attribution.claims import Basis, Claim
from didread.checking.attribution.manner import is_sourced, manner_of
from didread.checking.case import Case
from didread.checking.evidence import details
from didread.checking.evidence.figures import SMALL, Figure, figures_in
from didread.checking.evidence.numbers import Number, Numbers, Reading
from didread.checking.evidence.passages import Shown, fold_in_place
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.sources import Source, printed
from didread.checking.rules.sums import Sums
from didread.checking.rules.suspects import Suspect, reported
from didread.checking.verdict import Finding, Kind, finding
from didread.text import words

_NOT_STATED = ("is_own", "own_work", "is_an_addition", "is_shown", "is_small")
_AS_FACT = -1  # log-odds that the wording retells a page
_LONGEST_CLAIM = 1500  # characters; more than that follows no one passage
_A_LONGER_ANSWER = 5  # claims

_TO = re.compile(r"[%k]? ?(?:[-–—]|to) ?[$€£]?")
_DIGITS = re.compile(r"\d+(?:\.\d+)*")


def check_figures(case: Case) -> Iterator[Finding]:
    return reported(suspect_figures(case), case)


def suspect_figures(case: Case) -> Iterator[Suspect]:
    return _Figures(case).suspects()


class _Figures:
    def __init__(self, case: Case) -> None:
        self._case, self._says = case, case.document.wording.says
        self._sums = Sums(case.document, case.record.prompt.text)
        self._stated = {
            claim: list(figures_in(case.document.with_values(sentence), case.document.wording))
            for claim in case.claims
            for sentence in [claim.sentence]
            if claim.basis is Basis.CITED or sentence not in case.disclosures.failures  # "a 404"
            if not self._says("extent_read", sentence.words)
        }
        self._unshown = {
            claim: [figure for figure in figures if not _is_shown(figure, claim, case)]
            for claim, figures in self._stated.items()
        }

    def suspects(self) -> Iterator[Suspect]:
        for claim, figures in self._stated.items():
            for figure in figures:
                is_shown = figure not in self._unshown[claim]
                if not is_shown and self._is_derived(figure, claim):
                    continue
                place = claim.sentence.start + figure.start, claim.sentence.start + figure.end
                report = partial(_finding, figure, claim, self._case)
                is_plain = not (is_shown or figure.is_a_small_word)
                if is_plain and is_sourced(claim, place[0], self._case.document):
                    yield Suspect("figure", place, {}, report, is_plain=True)
                elif features := self._features(figure, claim, is_shown):
                    yield Suspect("figure", place, features, report, _is_alone_missing(features))

    def _is_derived(self, figure: Figure, claim: Claim) -> bool:
        if not (number := figure.number):
            return self._says("worked_out", claim.sentence.words)
        return number.readings[0].value in self._worked_out or self._sums.explain_from(
            number, _closest_passages(claim)
        )

    @cached_property
    def _worked_out(self) -> set[float]:
        values: set[float] = set()
        for claim, figures in self._unshown.items():
            prices = {f.start for f in figures if f.number and f.number.unit == "money"}
            for figure in figures:
                if (number := figure.number) and (
                    self._says("worked_out", claim.sentence.words)
                    or self._sums.explain(number, claim.sentence, figure.is_rough, prices)
                ):
                    values.update(reading.value for reading in number.readings)
        return values

    @cached_property
    def _uses(self) -> Counter[float]:
        numbers = (figure.number for figures in self._stated.values() for figure in figures)
        return Counter(number.readings[0].value for number in numbers if number)

    def _features(self, figure: Figure, claim: Claim, is_shown: bool) -> Features | None:
        case, number = self._case, figure.number
        if len(claim.sentence.prose) > _LONGEST_CLAIM or not case.may_be_from_the_pages(claim):
            return None
        if is_shown and not claim.aligned:
            return None
        text = fold_in_place(case.document.with_values(claim.sentence))
        alike = (
            partial(self._numbers_like, number) if number else partial(self._others_like, figure)
        )
        is_torn = self._is_torn_from_its_range(figure, claim)
        fit = details.fit((figure.start, figure.end), text, claim.aligned, alike, is_torn)
        if fit is None or (is_shown and not fit["places"] and _is_restated(figure, claim)):
            return None
        reading, unit = (number.readings[0], number.unit) if number else (Reading(0, 0), "")
        fellows = self._fellows[self._group_of(figure, claim)]
        return {
            **fit,
            **manner_of(claim, case.setting),
            "is_shown": is_shown,
            "is_torn": is_torn,
            "is_a_bottom_line": unit == "money" and self._speaks_of_the_users_case(claim),
            "is_in_own_code": figure.digits in self._in_own_code,
            "is_asked": figure.is_in(case.record.prompt.numbers),
            "is_from_the_pages": case.is_from_the_pages(claim),
            "is_an_addition": case.document.wording.says("addition", text[: figure.start]),
            "is_a_number": bool(number),
            "is_rough": figure.is_rough,
            "is_year": reading.is_year and not unit,
            "is_small": reading.value <= SMALL and reading.step >= 1,
            "is_in_words": not figure.digits[0].isdigit(),
            "has_unit": bool(unit),
            "is_translated": not claim.shares_a_language,
            "uses": self._uses[reading.value],
            "shown_beside": fellows[True] - is_shown,
            "unshown_beside": fellows[False] - (not is_shown),
            "unshown_in_all": self._fellows[None][False] - (not is_shown),
        }

    def _is_torn_from_its_range(self, figure: Figure, claim: Claim) -> bool:
        """A page may have both ends of "$200 to $400", but of different things."""
        if not (other := self._range_ends.get((claim, figure.start))):
            return False
        pairs = (figure, other), (other, figure)
        near = ((b, page.numbers_around(a.digits)) for page in claim.aligned for a, b in pairs)
        return not any(end.is_in(numbers) for end, numbers in near)

    @cached_property
    def _range_ends(self) -> dict[tuple[Claim, int], Figure]:
        ends: dict[tuple[Claim, int], Figure] = {}
        for claim, figures in self._stated.items():
            for low, high in pairwise(sorted(figures, key=lambda figure: figure.start)):
                if _TO.fullmatch(claim.sentence.prose, low.end, high.start):
                    ends |= {(claim, low.start): high, (claim, high.start): low}
        return ends

    def _speaks_of_the_users_case(self, claim: Claim) -> bool:
        """Or opens a longer answer, whose working then follows."""
        opens = claim.sentence.index == 0 and len(self._case.claims) >= _A_LONGER_ANSWER
        return opens or self._says("you", claim.sentence.words)

    @cached_property
    def _in_own_code(self) -> set[str]:
        return {n for _, code in self._case.document.code_blocks for n in _DIGITS.findall(code)}

    @cached_property
    def _fellows(self) -> dict[object, Counter[bool]]:
        """How many figures of each group, and of all, are shown or not."""
        counts: dict[object, Counter[bool]] = defaultdict(Counter)
        for claim, figures in self._stated.items():
            for figure in figures:
                for group in (self._group_of(figure, claim), None):
                    counts[group][figure not in self._unshown[claim]] += 1
        return counts

    def _group_of(self, figure: Figure, claim: Claim) -> object:
        """Its paragraph, its list, or its table's column."""
        sentence = claim.sentence
        column = sentence.prose.count("|", 0, figure.start)
        return self._case.document.whole_of(sentence.block), column

    def _numbers_like(self, number: Number, page: Shown, place: Span) -> Iterator[details.Mention]:
        ours = number.readings[0]
        for found in page.numbers_within(place):
            theirs, at = found.readings[0], (found.start, found.end)
            if _rounds_to(found, number):
                yield details.Mention(at, is_same=True)
            elif found.unit == number.unit and theirs.is_year == ours.is_year:
                ratio = (theirs.value + 1e-6) / (ours.value + 1e-6)
                yield details.Mention(at, False, theirs.value in self._uses, abs(log(ratio)))

    def _others_like(self, figure: Figure, page: Shown, place: Span) -> Iterator[details.Mention]:
        """The dates, the times or the versions."""
        for found in figures_in(page.text[slice(*place)], self._case.document.wording):
            if found.form == figure.form:
                at = place[0] + found.start, place[0] + found.end
                yield details.Mention(at, figure.is_in(Numbers(page.folded[slice(*at)])))


def _is_alone_missing(features: Features) -> bool:
    """A figure that is stated as fact, where all its fellows are from the pages."""
    if any(map(features.get, _NOT_STATED)) or not features["is_from_the_pages"]:
        return False
    if features["basis"] == Basis.CITED:
        return not features["unshown_beside"]
    if features["is_a_bottom_line"] or features["is_in_own_code"]:
        return False
    is_exact = not (features["is_rough"] or features["is_in_words"])
    # A plan or a calculation has its own figures close together, or uses them again.
    is_apart = not (features["is_row"] or features["unshown_beside"] or features["uses"] > 1)
    is_alone = is_apart or not features["unshown_in_all"]
    return is_exact and is_alone and features["retelling"] > _AS_FACT


def _rounds_to(found: Number, number: Number) -> bool:
    return any(
        exact.value == rough.value
        or (exact.step < rough.step and abs(exact.value - rough.value) < rough.step * 0.6)
        for exact in found.readings
        for rough in number.readings
        if not rough.is_year or exact.value == rough.value
    )


def _closest_passages(claim: Claim) -> Iterator[str]:
    for page in claim.likeliest[:1]:
        yield from map(page.shown.passage, page.shown.index.ranked(claim.wanted, 2))


def _is_restated(figure: Figure, claim: Claim) -> bool:
    """Rounded or converted from the passage that the claim follows, and not just from anywhere."""
    passages = map(fold_in_place, _closest_passages(claim))
    return any(map(figure.is_in, map(Numbers, passages)))


def _pages_for(claim: Claim) -> list[Source]:
    return claim.pages if claim.basis is Basis.CITED else claim.compared


def _is_shown(figure: Figure, claim: Claim, case: Case) -> bool:
    """A cited claim must have it from its own pages, and any other from anything shown."""
    for page in claim.pages if claim.basis is Basis.CITED else claim.own_pages_first():
        if figure.is_in(page.shown.numbers_near(figure.digits)) or figure.is_in(page.shown.numbers):
            return True
    pages = _pages_for(claim)
    if any(map(figure.is_in, (case.record.prompt.numbers, *(page.address for page in pages)))):
        return True
    return claim.basis is not Basis.CITED and bool(
        _other_page(figure, pages, case)
        or figure.is_in(case.record.search_text.numbers_near(figure.digits))
        or any(case.shelf.older_with(figure.digits))
    )


def _other_page(figure: Figure, pages: list[Source], case: Case) -> Source | None:
    others = (page for page in case.shelf.may_state(figure.digits) if page not in pages)
    return next((p for p in others if figure.is_in(p.shown.numbers_near(figure.digits))), None)


def _finding(figure: Figure, claim: Claim, case: Case) -> Finding:
    pages = _pages_for(claim) or case.shelf.pages
    where = f"the shown text of {printed(pages[0].url)}"
    if holder := next((page for page in pages if figure.is_in(page.shown.numbers)), None):
        problem = f"is in the shown text of {printed(holder.url)}, but of something else: the"
        problem += " passage that the claim follows gives another figure"
    elif any(page.is_cut and figure.is_in(page.unseen.numbers) for page in pages):
        problem = f"is not in {where}: it is in the unseen part"
    elif other := _other_page(figure, pages, case):
        problem = f"is not in {where}: it is on another page, {printed(other.url)}"
    else:
        problem = f"is not in {where}" + (": it was found nowhere" * case.shelf.is_all_indexed)
    place = claim.sentence.start + figure.start, claim.sentence.start + figure.end
    subject = words.one_line(case.document.text[slice(*place)], 40)
    return finding(Kind.FIGURE_NOT_FOUND, subject, problem, url=pages[0].url, place=place)
