"""Running every rule on an answer, and putting the findings together as a verdict."""

from __future__ import annotations

from dataclasses import replace

from didread.checking.answer.structured import Answer
from didread.checking.case import Case
from didread.checking.endings import unfinished
from didread.checking.evidence.sources import Record
from didread.checking.judging import Judge
from didread.checking.levels import Levels, ranked
from didread.checking.rules import RULES
from didread.checking.verdict import Finding, Level, Verdict
from didread.values.ledger import Ledger


def check(
    answer: Answer,
    ledger: Ledger,
    *,
    prompt: str = "",
    require_citations: bool = True,
    strict: bool = False,
    levels: Levels | None = None,
    judge: Judge | None = None,
    turn: int | None = None,
    reply: object = None,
) -> Verdict:
    """Check an answer against the record of what the model was shown.

    `require_citations=False` suits coding agents, which often cite nothing. `strict` makes
    warnings errors, and `levels` has the last word on any kind that it names.
    `judge` is asked about the doubtful passages, and can only add findings.
    `turn` is the answer's turn in a conversation; by default the ledger's last.
    `reply` is the API's response, if `answer` is only its text: it says whether that was cut off.
    """
    case = Case(answer, Record(ledger, prompt, turn), require_citations, judge)
    findings = [found for rule in RULES for found in rule(case)]
    if not require_citations and not case.record.entries:
        findings = _moved(findings, Level.ERROR, Level.WARNING)
    findings += unfinished(answer if reply is None else reply)
    findings = ranked(findings, strict=strict, levels=levels)
    return Verdict(
        findings=tuple(findings),
        citations=tuple(map(case.citation, case.cites)),
        disclosure=case.disclosure(findings),
        read=case.record.read_addresses(),
    )


def _moved(findings: list[Finding], old: Level, new: Level) -> list[Finding]:
    return [replace(found, level=new) if found.level is old else found for found in findings]
