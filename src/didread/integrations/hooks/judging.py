"""The end of a turn that used the web: replay the journal, and check the answer."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from didread.checking import Level, Verdict
from didread.checking.repair import DEFAULT_ROUNDS, Review, review
from didread.errors import UsageError
from didread.integrations.hooks.journal import SENT_BACK, Journal
from didread.transcripts import Audited, ToolNames, audit, conversation, formats
from didread.transcripts.formats import claude_code
from didread.transcripts.steps import Call, Prompt, Reply, Said, Step, words
from didread.words import printable


class Outcome(NamedTuple):
    for_model: str = ""  # if the answer goes back
    for_user: str = ""


def judge(session: Journal, answer: object, transcript: object, rounds: int | None) -> Outcome:
    if not isinstance(answer, str):
        answer = _answer_in(transcript, session)
    if not (verdict := _verdict(session, answer, transcript)):
        return Outcome()
    most = DEFAULT_ROUNDS if rounds is None else rounds
    first = _first_review(session, transcript)
    outcome = review(answer, verdict, session.in_this_turn(SENT_BACK), most, previous=first)
    verdict = outcome.verdict
    if outcome.send_back:
        return Outcome(for_model=outcome.message)
    lines = [f"{f.kind}: {f.message}" for f in verdict.findings if f.level is not Level.NOTE]
    head = "didread has doubts about this answer's sources."
    if not verdict.ok:
        head = f"didread: this answer did not pass its source check. {verdict.disclosure}".strip()
    return Outcome(for_user=printable("\n".join([head, *lines])) if lines else "")


def _verdict(session: Journal, answer: str, transcript: object) -> Verdict | None:
    audited = _checked(_replay(session.events()), answer)
    if audited and audited.used_web and not audited.verdict.ok:
        # The journal may have missed the start: a fork, a resumed session, a hook just installed.
        audited = _checked(chain(_history(transcript), _replay(session.events())), answer)
    return audited.verdict if audited and audited.used_web else None


def _first_review(session: Journal, transcript: object) -> Review | None:
    """Of the first answer that this turn sent back, whose claims a later one may have kept."""
    for event in session.events(this_turn=True):
        if isinstance(answer := event.get("sent_back"), str):
            verdict = _verdict(session, answer, transcript)
            return review(answer, verdict, rounds=0) if verdict else None
    return None


def _checked(steps: Iterable[Step], answer: str) -> Audited | None:
    whole = chain(steps, [words(answer)])
    return next(conversation.answers(whole, ToolNames()), None) if answer.strip() else None


def _replay(events: Iterable[dict[str, Any]]) -> Iterator[Step]:
    for event in events:
        if "prompt" in event:
            yield from claude_code.prompt(str(event["prompt"] or ""), event["source"] == "system")
        elif "tool_name" in event:
            yield Call("", str(event["tool_name"]), event.get("tool_input"))
            if "error" in event:
                yield Reply("", str(event["error"]), is_error=True)
            else:
                yield claude_code.reply("", event.get("tool_response"))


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
