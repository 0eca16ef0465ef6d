"""Options and identifiers in an answer's code that are in nothing that the model was shown.

Code is full of the writer's own names, and a coding agent has seen files too. So unless a page is
given for it, a missing one is weighed by how it stands among its fellows.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from didread.checking.attribution.claims import Claim
from didread.checking.attribution.manner import is_sourced, manner_of
from didread.checking.case import Case
from didread.checking.evidence.scorer import Features
from didread.checking.evidence.terms import terms_in
from didread.checking.rules.names import not_found
from didread.checking.rules.suspects import Suspect, reported
from didread.checking.verdict import Finding

_IDENTIFIER = re.compile(r"(?<![\w<{$-])(?:--?)?[A-Za-z_][\w-]{2,80}+(?![>}]|\.\w|::)")
# The writer's own: a path, a file, a string or a placeholder.
_MADE_UP = re.compile(
    r"(?<![^\s=(])[^\s=(]*?(?:/|\.(?:[a-z]{1,2}|jsonl?|toml|ya?ml|txt|csv|log|conf|cfg|ini|html|s?css|[jt]sx|env)\b)\S*"
    r"|\"[^\"]*\"|'[^']*'|\b(?i:my|your|foo|bar|baz|example|some)\w*"
)
_LITERALS = ("true", "false", "null", "none", "nil", "else", "return", "--help", "--version")
# Where a block names what a program accepts, as opposed to what the writer makes up.
_OPTION = re.compile(
    r"(?<= )(?P<flag>--[a-z][\w-]{1,80}+|-[a-z][\w-]{2,80}+)"
    r"|(?:(?<=[(,])|(?<=, )|(?<=  ))(?P<argument>[a-z]\w{1,80}+)=(?!=)"
    r"|^[ \t]*+(?:- )?\"?(?P<key>[A-Za-z][\w-]{1,80}+)\"?:(?= \S|$)(?![^\n]{0,200} = )"
    r"|^(?P<setting>[A-Za-z][\w.-]{1,80}+) = "
    r"|(?:\.|::)(?P<member>[A-Za-z]\w{2,80}+)(?=\(| = )"
    r"|(?<![\w./$-])(?P<compound>[A-Za-z]{1,40}+_\w{1,80}+)",
    re.MULTILINE,
)
_DEFINES = re.compile(r"\b(?i:def|fn|func|function|class|let|mut|const|var|as|for|table|index) $")
_LAST_WORD = re.compile(r"[\w-]{2,}[ .:(]{1,2}$")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_CODE = 200
_FELLOWS_TO_ONE = 3

_Tally = dict[bool, set[str]]  # names, by whether they are shown


class _Identifier(NamedTuple):
    name: str
    start: int
    claim: Claim  # that holds it, or that comes before its block
    form: str  # of an option in a block
    fellows: object  # the same for those that stand together
    is_shown: bool


def check_identifiers(case: Case) -> Iterator[Finding]:
    return reported(suspect_identifiers(case), case)


def suspect_identifiers(case: Case) -> Iterator[Suspect]:
    found = [*_inline(case), *_in_blocks(case)]
    # What the user wrote says nothing of where the rest are from.
    counts: dict[object, _Tally] = defaultdict(lambda: {True: set(), False: set()})
    for each in found:
        if each.name.lower() not in case.record.prompt.folded:
            for group in (each.fellows, case):
                counts[group][each.is_shown].add(each.name)
    uses = Counter(re.findall(r"[\w-]+", case.document.text) if found else ())
    for each in (each for each in found if not each.is_shown):
        claim, place = each.claim, (each.start, each.start + len(each.name))
        report = partial(not_found, case, place, claim)
        if not each.form and is_sourced(claim, each.start, case.document):
            yield Suspect("identifier", place, {}, report, is_plain=True)
        elif _stands_out(each, counts[each.fellows], counts[case], case):
            features = _features(each, case) | {
                "uses": uses[each.name],
                "shown_beside": len(counts[each.fellows][True]),
                "unshown_beside": len(counts[each.fellows][False]) - 1,
                "shown_in_all": len(counts[case][True]),
                "unshown_in_all": len(counts[case][False]) - 1,
            }
            yield Suspect("identifier", place, features, report)


def _stands_out(found: _Identifier, beside: _Tally, in_all: _Tally, case: Case) -> bool:
    """Where many are missing, they are from the user's own files."""
    if found.form:
        return len(beside[False]) < max(2, len(beside[True]))
    is_in_their_terms = len(in_all[True]) >= _FELLOWS_TO_ONE * len(in_all[False]) - 2
    return is_in_their_terms or (
        case.is_from_the_pages(found.claim) and case.may_be_from_the_pages(found.claim)
    )


def _features(found: _Identifier, case: Case) -> Features:
    name, claim, text = found.name, found.claim, case.document.text
    parts, end = _PART.findall(name), found.start + len(name)
    stem = name.lower()[: name.find(parts[1], 1)] if parts[1:] else ""
    ending = name.lower()[name.rfind(parts[-1]) - ("_" in name or "-" in name) :] if stem else ""
    line = text[max(0, found.start - 40) : found.start].rpartition("\n")[2]
    before = _LAST_WORD.search(line)
    return {
        **manner_of(claim, case.setting),
        "backing": claim.support(claim.likeliest[:1]) if claim.is_comparable else -1,
        "is_in_a_block": bool(found.form),
        **{f"is_{form}": found.form == form for form in ("setting", "key", "compound")},
        "is_defined": bool(_DEFINES.search(line)),
        "follows_shown": before is not None and case.shelf.mentions(before[0]),
        "has_kin_by_end": len(ending) > 3 and case.shelf.mentions(ending),
        "is_a_flag": name.startswith("-"),
        "is_called": text[end : end + 1] == "(",
        "is_a_member": text[found.start - 1] in ".:",
        "is_given_a_value": text[end : end + 1] in ("=", ":"),
        "is_upper": name.isupper(),
        "parts": len(parts),
        "parts_shown": sum(map(case.shelf.has_term, terms_in(" ".join(parts)))) / (len(parts) or 1),
        "has_kin": len(stem) > 3 and case.shelf.mentions(stem),
    }


def _inline(case: Case) -> Iterator[_Identifier]:
    for claim in case.claims:
        if all(page.was_read for page in claim.pages):
            for start, code in case.document.code_in(claim.sentence):
                yield from _identifiers(code, start, claim, case)


def _identifiers(code: str, start: int, claim: Claim, case: Case) -> Iterator[_Identifier]:
    if len(code) > _LONGEST_CODE:
        return
    for found in _IDENTIFIER.finditer(_MADE_UP.sub(lambda own: " " * len(own[0]), code)):
        name, at = found[0], start + found.start()
        # A command's first word names a tool that the reader has.
        is_a_tool = found.start() == 0 and code[found.end() :][:1] == " " and "_" not in name
        if is_a_tool or not terms_in(name) or name.lower() in _LITERALS:
            continue
        is_shown = _is_shown(name, claim, case)
        if is_shown or name not in case.document.in_code_blocks:
            yield _Identifier(name, at, claim, "", claim.sentence.block, is_shown)


def _is_shown(name: str, claim: Claim, case: Case) -> bool:
    is_on_its_page = any(name.lower() in page.shown.folded for page in claim.pages)
    return is_on_its_page or case.shelf.mentions(name)


def _in_blocks(case: Case) -> Iterator[_Identifier]:
    if not (case.claims and case.shelf.holds_all_shown) or case.recalled:
        return
    starts = [claim.sentence.start for claim in case.claims]
    for start, code in case.document.code_blocks:
        claim = case.claims[max(0, bisect_left(starts, start) - 1)]
        for option in _OPTION.finditer(code):
            form = option.lastgroup or ""
            if not _MADE_UP.match(name := option[form]):
                at, is_shown = start + option.start(form), _is_shown(name, claim, case)
                yield _Identifier(name, at, claim, form, (start, form), is_shown)
