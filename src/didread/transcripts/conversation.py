"""Following a run step by step, and checking each answer against what had been shown by then."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from didread import checking
from didread.checking import Finding, Kind, Level, Verdict
from didread.checking.levels import Levels
from didread.text.sent_back import is_our_complaint
from didread.text.words import one_line
from didread.transcripts.archive import Archive
from didread.transcripts.files import NotAudited
from didread.transcripts.grading import grader
from didread.transcripts.grading.purposes import Purpose, Request, ToolNames, understand
from didread.transcripts.outputs import unwrap
from didread.transcripts.passed_by import PassedBy
from didread.transcripts.recalling import Recall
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
    Unread,
)
from didread.transcripts.turn import Turn
from didread.values.ledger import Entry, Grade, Ledger

_PASTED = 500  # characters of a prompt
_MOST_NAMED = 5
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
    conversation: str = ""  # its name, in a file that may hold several

    def to_json(self) -> dict[str, Any]:
        return {
            **({"conversation": self.conversation} if self.conversation else {}),
            "turn": self.turn,
            **self.verdict.to_json(),
            "answer": self.answer,
            "ledger": [entry.to_json() for entry in self.ledger],
        }


def answers(
    steps: Iterable[Step], tools: ToolNames, levels: Levels | None = None
) -> Iterator[Audited]:
    """Raises `NotAudited` after the last, if any turn had a call that could not be read."""
    unread: list[str] = []
    conversation = _Conversation("", tools, levels, unread)
    try:
        for step in steps:
            if isinstance(step, Restart):
                yield from conversation.end_turn(last=True)
                conversation.archive.close()
                conversation = _Conversation(step.name, tools, levels, unread)
            elif _opens_a_turn(step) and conversation.turn.begun:
                yield from conversation.end_turn()
            conversation.follow(step)
        yield from conversation.end_turn(last=True)
    finally:
        conversation.archive.close()
    if unread:
        named = ", ".join(one_line(what[:100]) for what in [*dict.fromkeys(unread)][:_MOST_NAMED])
        raise NotAudited(f"it has calls that cannot be read ({named})")


def last_answer(steps: Iterable[Step]) -> Audited | None:
    """For a hook, whose steps are incomplete: it keeps little of tools that are not for the web."""
    conversation = _Conversation("", ToolNames(), None, [])
    try:
        for step in steps:
            if (_opens_a_turn(step) or isinstance(step, Restart)) and conversation.turn.begun:
                conversation.next_turn()
            conversation.follow(GAP if isinstance(step, Unread) else step)
            conversation.turn.add_opaque(conversation.grader.saved.all_opened())
        conversation.turn.is_unread, conversation.turn.like_a_call = False, ""
        return next(conversation.end_turn(), None)
    finally:
        conversation.archive.close()


def _opens_a_turn(step: Step) -> bool:
    return isinstance(step, Prompt) and not is_our_complaint(step.text)


class _Conversation:
    def __init__(
        self, name: str, tools: ToolNames, levels: Levels | None, unread: list[str]
    ) -> None:
        self.name, self.tools, self.levels, self.unread = name, tools, levels, unread
        self.grader = grader.Grader()
        self.archive = Archive()
        self.passed_by = PassedBy(self.archive)
        self.turn = Turn()
        self.overdue: dict[str, Request] = {}  # calls that outlived their turn
        self.just_failed: list[str] = []  # in the last turn
        self.called = self.used_web = self.answered = False
        self._calls_in_words = False  # then we cannot tell where a turn ends

    def follow(self, step: Step) -> None:
        turn = self.turn
        match step:
            case Prompt(text) | Aside(text) if is_our_complaint(text):
                turn.send_back()
            case Prompt(text) if text not in turn.prompt:
                turn.prompt = f"{turn.prompt}\n\n{text}".strip()
                self.passed_by.given(text)
                if len(text) > _PASTED:  # the user may be supplying what could not be read
                    turn.add_opaque(self.just_failed)
            case Aside(text, is_report):
                turn.superseded = True
                vouches = not (is_report and turn.has_delegated)
                (self.passed_by.shown if vouches else self.passed_by.given)(text)
            case Said():
                turn.hear(step)
            case ToolCall():
                turn.open(step, understand(step, self.tools))
                self.called = True
            case ToolResult():
                self._take(step)
            case Graded(entries):
                turn.superseded = True
                self._record(entries)
            case Unread(what):
                self._cannot_read(what)
        turn.begun |= isinstance(step, Said | ToolCall | ToolResult | Unread)

    def _cannot_read(self, what: str) -> None:
        self.unread.append(what)
        self.turn.is_unread = True
        self._record(GAP.entries)

    def _take(self, reply: ToolResult) -> None:
        request = self.turn.close(reply.id) or self.overdue.pop(reply.id, None)
        if not request:
            if self.turn.prompt and not (self.called and reply.id):
                self._cannot_read("a result with no call")
            elif not self.called:
                self._record(GAP.entries)  # the record starts in the middle of a turn
            request = Request(purpose=Purpose.OTHER, tool="", arguments={})
        if request.purpose is Purpose.ANSWER or request.tool.endswith("check_answer"):
            return  # an echo of the answer is no evidence of a read, nor is our complaint of it
        output = unwrap(reply.output)
        output = replace(output, is_error=output.is_error or reply.is_error)
        self.turn.add_opaque(self.grader.saved.opened_by(request, output))
        if (found := self.grader.for_reply(request, reply, output)) is not None:
            self._record(found)
            self.passed_by.looked_into(
                " ".join(e.url for e in found if e.grade is not Grade.FAILED)
            )
            if any(entry.grade is Grade.OPAQUE for entry in found):
                self.passed_by.shown(output.text)
            elif not any(entry.url for entry in found):
                self.passed_by.given(" ".join(request.urls))  # it was saved, and may be pointed to
        elif request.delegates and self.turn.has_delegated:
            self.passed_by.given(output.text)  # the sub-agent's calls are on record
        elif request.answers_in_code:
            self._cannot_read("final_answer, called from code")
        else:
            self.turn.add_opaque(self.passed_by.through(request, output, self.turn.failed))

    def _record(self, entries: list[Entry]) -> None:
        self.turn.record(entries)
        self.used_web |= bool(entries)

    def end_turn(self, *, last: bool = False) -> Iterator[Audited]:
        """A turn that was cut short is not judged: its answer might have said anything."""
        turn = self.turn
        for _, request in turn.calls:
            self._record(grader.not_kept(request))
        if turn.like_a_call and not (last or self.called):  # the next prompt is its result
            self._cannot_read(turn.like_a_call)
            self._calls_in_words = True
        self.turn.is_unread |= self._calls_in_words
        said = turn.answer
        call = None if said or self.answered or not turn.used_web else turn.last_call
        if call and call.may_hold_an_answer:
            self._cannot_read(f"{call.tool}, which may hold the answer")
        recall = Recall(
            archive=self.archive,
            passed_by=self.passed_by,
            entries=turn.entries,
            turn=turn.number,
            prompt=turn.prompt,
            levels=self.levels,
        )
        if turn.is_unread:
            self.answered = True
        elif said:
            self.answered = True
            yield self._audited(checking.answer_text(said), *self._check(said, recall))
        elif last and (turn.used_web or (turn.begun and not self.answered)):
            verdict = Verdict(findings=(_UNANSWERED,), citations=(), disclosure="")
            yield self._audited("", verdict, recall.recent())
        self.next_turn()

    def next_turn(self) -> None:
        turn = self.turn
        self.archive.add(turn.entries)
        self.overdue |= {id: request for id, request in turn.calls if id}
        self.just_failed = turn.failed
        self.turn = Turn(turn.number + 1)

    def _check(self, said: list[Any], recall: Recall) -> tuple[Verdict, Ledger]:
        verdict, ledger = recall.check(said)
        if verdict.ok or self.used_web:
            return verdict, ledger
        # Links that went by in files and commands do not make this a run that used the web.
        return checking.check(said, Ledger(), require_citations=False, levels=self.levels), Ledger()

    def _audited(self, answer: str, verdict: Verdict, ledger: Ledger) -> Audited:
        return Audited(
            turn=self.turn.number,
            prompt=self.turn.prompt,
            answer=answer,
            verdict=verdict,
            ledger=ledger,
            used_web=self.turn.used_web,
            conversation=self.name,
        )
