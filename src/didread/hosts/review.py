"""The end of a turn that used the web: replay the journal, and check the answer."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from didread.checking import Level, Verdict
from didread.checking.repair import DEFAULT_ROUNDS, Review, review
from didread.errors import UsageError
from didread.hosts.events import Event, Outcome
from didread.hosts.journal import SENT_BACK, Journal
from didread.text.words import printable
from didread.transcripts import Audited, ToolNames, audit, conversation, formats
from didread.transcripts.steps import Prompt, Said, Step, words

if TYPE_CHECKING:
    from didread.hosts.registry import Events


def review_turn(host: Events, session: Journal, stop: Event, rounds: int | None) -> Outcome:
    answer, transcript = stop.facts["answer"], stop.facts["transcript"]
    if not isinstance(answer, str):
        answer = _answer_in(transcript, session)
    if not (verdict := _verdict(host, session, answer, transcript)):
        return Outcome()
    most = DEFAULT_ROUNDS if rounds is None else rounds
    first = _first_review(host, session, transcript)
    outcome = review(answer, verdict, session.in_this_turn(SENT_BACK), most, previous=first)
    verdict = outcome.verdict
    if outcome.send_back:
        return Outcome(for_model=outcome.message)
    lines = [f"{f.kind}: {f.message}" for f in verdict.findings if f.level is not Level.NOTE]
    head = "didread has doubts about this answer's sources."
    if not verdict.ok:
        head = f"didread: this answer did not pass its source check. {verdict.disclosure}".strip()
    return Outcome(for_user=printable("\n".join([head, *lines])) if lines else "")


def _verdict(host: Events, session: Journal, answer: str, transcript: object) -> Verdict | None:
    audited = _checked(_replay(host, session), answer)
    if audited and audited.used_web and not audited.verdict.ok:
        # The journal may have missed the start: a fork, a resumed session, a hook just installed.
        audited = _checked(chain(_history(transcript), _replay(host, session)), answer)
    return audited.verdict if audited and audited.used_web else None


def _first_review(host: Events, session: Journal, transcript: object) -> Review | None:
    """Of the first answer that this turn sent back, whose claims a later one may have kept."""
    for event in session.events(this_turn=True):
        if isinstance(answer := event.get("sent_back"), str):
            verdict = _verdict(host, session, answer, transcript)
            return review(answer, verdict, rounds=0) if verdict else None
    return None


def _checked(steps: Iterable[Step], answer: str) -> Audited | None:
    whole = chain(steps, [words(answer)])
    return next(conversation.answers(whole, ToolNames()), None) if answer.strip() else None


def _replay(host: Events, session: Journal) -> Iterator[Step]:
    return chain.from_iterable(map(host.replay, session.events()))


def _history(transcript: object) -> Iterator[Step]:
    """All that the host's transcript shows the model to have seen, as turns gone by."""
    with contextlib.suppress(UsageError):
        if isinstance(transcript, str):
            yield from (s for s in formats.steps_in(Path(transcript)) if not isinstance(s, Said))
    yield Prompt("")


def _answer_in(transcript: object, session: Journal) -> str:
    """For a host that does not send it. The transcript can lag, and then holds an older one."""
    prompt = next(session.events(this_turn=True)).get("prompt")
    with contextlib.suppress(UsageError):
        if isinstance(transcript, str) and isinstance(prompt, str):
            for last in deque(audit(transcript), maxlen=1):
                if prompt.strip() in last.prompt and not session.in_this_turn(SENT_BACK):
                    return last.answer
    return ""
