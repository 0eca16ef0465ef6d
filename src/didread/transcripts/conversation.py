"""Following a run step by step, and checking each answer against what had been shown by then."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from didread import checking
from didread.checking import Finding, Kind, Level, Verdict
from didread.text import urls
from didread.transcripts.archive import Archive, Found
from didread.transcripts.grading import failures, grader, passing
from didread.transcripts.grading.purposes import Purpose, Request, ToolNames, understand
from didread.transcripts.outputs import Output, unwrap
from didread.transcripts.steps import (
    GAP,
    Aside,
    Graded,
    Prompt,
    Restart,
    Said,
    Step,
    ToolCall,
    ToolResult,
)
from didread.values.ledger import Entry, Grade, Ledger

_RECENT = 20  # entries of earlier turns that every check gets, whatever the answer names
_IN_A_PROMPT, _IN_A_TOOL, _A_REPOSITORY = "prompt", "tool", "repository"
_PASTED = 500  # characters of a prompt
_DELEGATES = ("Task", "Agent")
_UNANSWERED = Finding(
    kind=Kind.CANNOT_CHECK,
    level=Level.NOTE,
    url=None,
    message="The transcript ends before the answer.",
)


@dataclass(frozen=True, kw_only=True)
class Audited:
    """One answer and its verdict. The ledger has its turn, and what bears on it from before."""

    turn: int
    prompt: str
    answer: str
    verdict: Verdict
    ledger: Ledger
    used_web: bool  # in this turn

    def to_json(self) -> dict[str, Any]:
        ledger = [entry.to_json() for entry in self.ledger]
        return {
            "turn": self.turn,
            **self.verdict.to_json(),
            "answer": self.answer,
            "ledger": ledger,
        }


@dataclass
class _Turn:
    number: int = 1
    prompt: str = ""
    entries: list[Entry] = field(default_factory=list)
    calls: dict[str, Request] = field(default_factory=dict)  # those with no reply yet
    said: list[Any] = field(default_factory=list)
    superseded: bool = False  # more words would replace those said, and not continue them
    spoke_last: bool = False
    begun: bool = False
    used_web: bool = False
    has_delegated: bool = False  # a sub-agent's calls are on record, so its report adds none
    failed: list[str] = field(default_factory=list)


def answers(steps: Iterable[Step], tools: ToolNames) -> Iterator[Audited]:
    conversation = _Conversation(tools)
    try:
        for step in steps:
            if isinstance(step, Restart):
                yield from conversation.end_turn(last=True)
                conversation.archive.close()
                conversation = _Conversation(tools)
            elif isinstance(step, Prompt) and conversation.turn.begun:
                yield from conversation.end_turn()
            conversation.follow(step)
        yield from conversation.end_turn(last=True)
    finally:
        conversation.archive.close()


class _Conversation:
    def __init__(self, tools: ToolNames) -> None:
        self.tools = tools
        self.grader = grader.Grader()
        self.archive = Archive()
        self.turn = _Turn()
        self.overdue: dict[str, Request] = {}  # calls that outlived their turn
        self.just_failed: list[str] = []  # in the last turn
        self.called = self.used_web = self.answered = False

    def follow(self, step: Step) -> None:
        turn = self.turn
        match step:
            case Prompt(text) if text not in turn.prompt:
                turn.prompt = f"{turn.prompt}\n\n{text}".strip()
                self.archive.note(passing.links_in(text), _IN_A_PROMPT)
                if len(text) > _PASTED:  # the user may be supplying what could not be read
                    turn.entries += map(self._opaque, self.just_failed)
            case Aside(text):
                turn.superseded = True
                self.archive.note(passing.links_in(text), _IN_A_TOOL)
            case Said(blocks, whole):
                if checking.answer_text(blocks).strip() and (whole or turn.superseded):
                    turn.said, turn.superseded = [], False
                turn.said += blocks
                turn.spoke_last = True
            case ToolCall():
                turn.calls[step.id] = understand(step, self.tools)
                self.called = True
                turn.has_delegated |= step.delegated
                if not step.delegated:
                    turn.superseded, turn.spoke_last = True, False
            case ToolResult():
                self._take(step)
            case Graded(entries):
                turn.superseded = True
                self._record(entries)
        turn.begun = turn.begun or isinstance(step, Said | ToolCall | ToolResult) or bool(turn.said)

    def _take(self, reply: ToolResult) -> None:
        request = self.turn.calls.pop(reply.id, None) or self.overdue.pop(reply.id, None)
        if not (request or self.called):
            self._record(GAP.entries)  # the record starts in the middle of a turn
        if request and request.tool.endswith("check_answer"):
            return  # the links in our own complaint are no evidence of a read
        if request and reply.output is None and not reply.is_error:
            self._record(grader.not_kept(request))
            return
        output = unwrap(reply.output)
        output = replace(output, is_error=output.is_error or reply.is_error)
        if request and (found := self.grader.entries(request, output, reply.status)) is not None:
            self._record(found)
            read = " ".join(entry.url for entry in found if entry.grade is not Grade.FAILED)
            self.archive.note(passing.repositories(read), _A_REPOSITORY)
            if any(entry.grade is Grade.OPAQUE for entry in found):
                self.archive.note(passing.links_in(output.text), _IN_A_TOOL)
            return
        self._note_passing(request or Request(purpose=Purpose.OTHER, tool="", arguments={}), output)

    def _note_passing(self, request: Request, output: Output) -> None:
        """The links that go through a tool which is not for the web."""
        given = passing.links_in(unwrap(request.arguments).text)
        returned = passing.links_in(output.text)
        # The model's own words vouch for nothing, though it may point to what it wrote of.
        if request.writes_prose or (request.tool in _DELEGATES and self.turn.has_delegated):
            self.archive.note(given if request.writes_prose else returned, _IN_A_PROMPT)
            return
        self.archive.note([*given, *returned], _IN_A_TOOL)
        self.archive.note(passing.repositories(request.command), _A_REPOSITORY)
        fetched = list(passing.downloads(request.command))
        fetched += [url for url in self.turn.failed if passing.read_by_gh(request, url)]
        if fetched and not failures.refused_a_download(output):
            self.turn.entries += map(self._opaque, fetched)

    def _record(self, entries: list[Entry]) -> None:
        self.turn.entries += [replace(entry, turn=self.turn.number) for entry in entries]
        self.turn.failed += [e.url for e in entries if e.grade is Grade.FAILED and e.url]
        if entries:
            self.used_web = self.turn.used_web = True

    def _opaque(self, url: str) -> Entry:
        return Entry(grade=Grade.OPAQUE, url=url, turn=self.turn.number)

    def end_turn(self, *, last: bool = False) -> Iterator[Audited]:
        """A turn that was cut short is not judged: its answer might have said anything."""
        turn = self.turn
        for request in turn.calls.values():
            self._record(grader.not_kept(request))
        if turn.spoke_last and (answer := checking.answer_text(turn.said)).strip():
            self.answered = True
            yield self._audited(answer, *self._check(answer))
        elif last and (turn.used_web or (turn.begun and not self.answered)):
            verdict = Verdict(findings=(_UNANSWERED,), citations=(), disclosure="")
            yield self._audited("", verdict, self._ledger(self.archive.latest(_RECENT), []))
        self.archive.add(turn.entries)
        self.overdue |= turn.calls
        self.just_failed = turn.failed
        self.turn = _Turn(turn.number + 1)

    def _audited(self, answer: str, verdict: Verdict, ledger: Ledger) -> Audited:
        return Audited(
            turn=self.turn.number,
            prompt=self.turn.prompt,
            answer=answer,
            verdict=verdict,
            ledger=ledger,
            used_web=self.turn.used_web,
        )

    def _check(self, answer: str) -> tuple[Verdict, Ledger]:
        """Check against a few earlier entries, then look further back for what that missed.

        Every answer against the whole session would cost the square of its length.
        """
        named = passing.links_in(answer)
        earlier = self.archive.latest(_RECENT) | self.archive.last_gap() | self._about(named)
        verdict, ledger = self._against(earlier, named)
        unseen = [c.url for c in verdict.citations if c.grade is None and c.url not in named]
        further = self._about(unseen)
        for finding in verdict.findings:
            further |= self.archive.holding(_missing_words(finding, answer))
        if unseen or further.keys() - earlier.keys():
            verdict, ledger = self._against(earlier | further, named + unseen)
        if not verdict.ok and not self.used_web:
            # Links that went by in files and commands do not make this a run that used the web.
            return checking.check(self.turn.said, Ledger(), require_citations=False), Ledger()
        return verdict, ledger

    def _about(self, links: list[str]) -> Found:
        return {n: entry for url in links for n, entry in self.archive.about(url).items()}

    def _against(self, earlier: Found, named: list[str]) -> tuple[Verdict, Ledger]:
        ledger = self._ledger(earlier, named)
        given = [url for url in named if self.archive.noted(url, _IN_A_PROMPT)]
        verdict = checking.check(
            self.turn.said,
            ledger,
            prompt="\n".join([self.turn.prompt, *given]),
            require_citations=False,
            turn=self.turn.number,
        )
        return verdict, ledger

    def _ledger(self, earlier: Found, named: list[str]) -> Ledger:
        entries = [*(earlier[number] for number in sorted(earlier)), *self.turn.entries]
        # A link that only went by says less than any entry, so it clears no failure.
        known = {urls.identity(url) for entry in entries for url in (entry.url, *entry.aliases)}
        passed = [
            self._opaque(url)
            for url in named
            if (urls.identity(url) not in known and self.archive.noted(url, _IN_A_TOOL))
            or self.archive.noted(passing.repository_of(url), _A_REPOSITORY)
        ]
        return Ledger(entries + passed)


def _missing_words(finding: Finding, answer: str) -> list[str]:
    """What an earlier page would have to hold to excuse this error."""
    if finding.level is not Level.ERROR:
        return []
    if finding.kind is Kind.NEVER_READ and finding.url:
        return [finding.url.partition("://")[2].partition("#")[0].rstrip("/")[:200] or finding.url]
    if finding.kind is Kind.QUOTE_NOT_FOUND:
        return sorted(re.findall(r"\w{1,12}", answer[finding.start : finding.end]), key=len)[-3:]
    return []
