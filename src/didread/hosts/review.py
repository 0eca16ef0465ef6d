"""The end of a turn that used the web: put together what was shown, and check the answer."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from didread.checking import Level, Verdict
from didread.checking.repair import DEFAULT_ROUNDS, review
from didread.checking.verdict import MEANINGS
from didread.errors import UsageError
from didread.hosts import keeping, replaying
from didread.hosts.events import Event, Outcome
from didread.hosts.journal import SENT_BACK, Journal
from didread.text.sent_back import is_our_complaint
from didread.text.words import printable
from didread.transcripts import Audited, audit, conversation, formats
from didread.transcripts.outputs import text_of
from didread.transcripts.steps import Prompt, Said, Step, ToolCall, ToolResult, words

if TYPE_CHECKING:
    from didread.hosts.registry import Events


def review_turn(host: Events, session: Journal, stop: Event, rounds: int | None) -> Outcome:
    turn = _Turn(host, session, stop)
    if not (audited := turn.check(turn.answer())):
        return Outcome()
    # A later answer may have kept the claims of the first that was sent back.
    first = turn.check(turn.rejected[0]) if turn.rejected else None
    outcome = review(
        audited.answer,
        audited.verdict,
        len(turn.rejected),
        DEFAULT_ROUNDS if rounds is None else rounds,
        previous=review(first.answer, first.verdict, rounds=0) if first else None,
    )
    if outcome.send_back:
        session.add(SENT_BACK, {"sent_back": audited.answer})
        return Outcome(for_model=outcome.message)
    return Outcome(for_user=printable(_for_the_user(outcome.verdict)))


def _for_the_user(verdict: Verdict) -> str:
    """The disclosure has the doubts about claims. Those about sources get a line each."""
    doubts = (f for f in verdict.findings if f.level is not Level.NOTE)
    lines = [
        f"{f.kind}: {f.message}" for f in doubts if not MEANINGS[f.kind].told_as or not verdict.ok
    ]
    if not (lines or verdict.needs_disclosure):
        return ""
    head = "didread has doubts about this answer's sources."
    if not verdict.ok:
        head = "didread: this answer did not pass its source check."
    return "\n".join([f"{head} {verdict.disclosure}".strip(), *lines])


class _Turn:
    """Has the journal, and the host's own record for the calls that fired no event."""

    def __init__(self, host: Events, session: Journal, stop: Event) -> None:
        self._session, self._stop = session, stop
        self.rejected = [e["sent_back"] for e in session.events(this_turn=True) if "sent_back" in e]
        recorded = list(_so_far_as_readable(host.recorded(stop)))
        prompts = (
            n
            for n, s in enumerate(recorded, 1)
            if isinstance(s, Prompt) and not is_our_complaint(s.text)
        )
        start = max(prompts, default=0)
        journal = replaying.steps(
            session.events(),
            running=stop.facts.get("running", ()),
            known=[step.id for step in recorded if isinstance(step, ToolResult)],
            may_be_silent=host.MAY_END_WITH_NO_EVENT,
        )
        self._steps = [*recorded[:start], *journal, *map(_as_journaled, recorded[start:])]
        self._last_words = next(
            (text_of(s.blocks) for s in reversed(recorded[start:]) if isinstance(s, Said)), ""
        )

    def answer(self) -> str:
        """Without secrets, as is all that it will be compared with."""
        if not isinstance(said := self._stop.facts["answer"], str):
            said = self._answer_in_the_transcript()
        if self._stop.facts.get("has_all_words"):
            if (last := self._last_words.strip()) and said.rstrip().endswith(last):
                return str(keeping.without_secrets(last))
            said = keeping.without_secrets(said)
            for rejected in self.rejected:
                said = said.partition(rejected)[2].strip() or said
        return str(keeping.without_secrets(said))

    def check(self, answer: str) -> Audited | None:
        if not answer.strip():
            return None
        steps = [*self._steps, words(answer, whole=True)]
        audited = conversation.last_answer(steps)
        transcript = self._stop.facts["transcript"]
        if audited and audited.used_web and not audited.verdict.ok and isinstance(transcript, str):
            # The journal may lack the start: a fork, a resumed session, a hook just installed.
            history = _so_far_as_readable(formats.steps_in(Path(transcript)))
            audited = conversation.last_answer(chain(history, [Prompt("")], steps))
        return audited if audited and audited.used_web else None

    def _answer_in_the_transcript(self) -> str:
        """For a host that does not send it. The transcript can lag, and then holds an older one."""
        transcript = self._stop.facts["transcript"]
        prompt = next(self._session.events(this_turn=True), {}).get("prompt")
        with contextlib.suppress(UsageError):
            if isinstance(transcript, str) and isinstance(prompt, str) and not self.rejected:
                for last in deque(audit(transcript), maxlen=1):
                    if prompt.strip() in keeping.without_secrets(last.prompt):
                        return last.answer
        return ""


def _so_far_as_readable(steps: Iterable[Step]) -> Iterator[Step]:
    with contextlib.suppress(UsageError):
        yield from steps


def _as_journaled(step: Step) -> Step:
    match step:
        case ToolCall():
            return replace(step, arguments=keeping.without_secrets(step.arguments))
        case ToolResult():
            return replace(step, output=keeping.without_secrets(step.output))
    return step
