"""Options and identifiers in an answer's code that are in nothing that the model was shown.

Code is full of the writer's own names, and a coding agent has seen files too. So a missing one
counts where the sentence is from the pages, or where the pages have nearly all its fellows.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from didread.checking.attribution.claims import Claim
from didread.checking.case import Case
from didread.checking.evidence.sources import Source
from didread.checking.evidence.terms import terms_in
from didread.checking.rules.names import not_found
from didread.checking.verdict import Finding

_IDENTIFIER = re.compile(r"(?<![\w<{$-])(?:--?)?[A-Za-z_][\w-]{2,80}+(?![>}]|\.\w|::)")
# The writer's own: a path, a file, a string or a placeholder.
_MADE_UP = re.compile(
    r"(?<![^\s=(])[^\s=(]*?(?:/|\.(?:[a-z]{1,2}|json|toml|ya?ml|txt|csv|html|css|[jt]sx|env)\b)\S*"
    r"|\"[^\"]*\"|'[^']*'|\b(?i:my|your|foo|bar|baz|example|some)\w*"
)
_LITERALS = ("true", "false", "null", "none", "nil", "else", "return", "--help", "--version")
_COMPOUND = re.compile(r"^--|[a-z\d][A-Z]|[^\W_][_-][^\W_]")
# Where a block names what a program accepts, as opposed to what the writer makes up.
_OPTION = re.compile(
    r"(?<= )(?P<flag>--[a-z][\w-]{1,80}+)"
    r"|(?:(?<=[(,])|(?<=, )|(?<=  ))(?P<argument>[a-z]\w{1,80}+)=(?!=)"
    r"|^[ \t]*+(?:- )?\"?(?P<key>[A-Za-z][\w-]{1,80}+)\"?:(?= \S|$)"
    r"|^(?P<setting>[a-z][\w.-]{1,80}+) = ",
    re.MULTILINE,
)
_LONGEST_CODE = 200
_FEWEST_FELLOWS = 2
_FELLOWS_TO_ONE = 3


class _Identifier(NamedTuple):
    name: str
    start: int
    is_shown: bool


def check_identifiers(case: Case) -> Iterator[Finding]:
    reported: set[str] = set()
    for found, pages in (*_inline(case), *_in_blocks(case)):
        if found.name not in reported:
            reported.add(found.name)
            yield not_found(case, (found.start, found.start + len(found.name)), pages)


def _inline(case: Case) -> Iterator[tuple[_Identifier, list[Source]]]:
    spans = [
        (claim, [*_identifiers(code, start, claim, case)])
        for claim in case.claims
        if all(page.was_read for page in claim.pages)
        for start, code in case.document.code_in(claim.sentence)
        if len(code) <= _LONGEST_CODE
    ]
    is_in_their_terms = _are_nearly_all_shown([each for _, found in spans for each in found], case)
    for claim, found in spans:
        if missing := next((each for each in found if not each.is_shown), None):
            stands_out = is_in_their_terms and _COMPOUND.search(missing.name)
            if stands_out or case.is_from_the_pages(claim):
                yield missing, claim.pages or claim.compared


def _identifiers(code: str, start: int, claim: Claim, case: Case) -> Iterator[_Identifier]:
    for found in _IDENTIFIER.finditer(_MADE_UP.sub(lambda own: " " * len(own[0]), code)):
        name = found[0]
        # A command's first word names a tool that the reader has.
        is_a_tool = found.start() == 0 and code[found.end() :][:1] == " " and "_" not in name
        if is_a_tool or not terms_in(name) or name.lower() in _LITERALS:
            continue
        is_shown = any(name.lower() in page.shown.folded for page in claim.pages)
        is_shown = is_shown or case.shelf.mentions(name)
        if is_shown or name.lstrip("-") not in case.document.in_code_blocks:
            yield _Identifier(name, start + found.start(), is_shown)


def _in_blocks(case: Case) -> Iterator[tuple[_Identifier, list[Source]]]:
    if not (case.claims and case.shelf.holds_all_shown) or case.recalled:
        return
    for start, code in case.document.code_blocks:
        uses = Counter(re.findall(r"[\w.-]+", code))
        by_form: dict[str, list[_Identifier]] = defaultdict(list)
        for option in _OPTION.finditer(code):
            form = option.lastgroup or ""
            name = option[form]
            if form != "setting" or uses[name] == 1:  # a variable is used again
                found = _Identifier(name, start + option.start(form), case.shelf.mentions(name))
                by_form[form].append(found)
        for fellows in by_form.values():
            missing = {each.name: each for each in reversed(fellows) if not each.is_shown}
            if len(missing) == 1 and len(_from_pages(fellows, case)) >= _FEWEST_FELLOWS:
                (odd,) = missing.values()
                if _COMPOUND.search(odd.name) and not _MADE_UP.match(odd.name):
                    yield odd, case.shelf.read[-1:]


def _are_nearly_all_shown(found: list[_Identifier], case: Case) -> bool:
    missing = {each.name for each in found if not each.is_shown}
    return len(_from_pages(found, case)) >= max(_FEWEST_FELLOWS, _FELLOWS_TO_ONE * len(missing) - 1)


def _from_pages(found: list[_Identifier], case: Case) -> set[str]:
    shown = {each.name for each in found if each.is_shown}
    return {name for name in shown if name.lower() not in case.record.prompt.folded}
