"""The bounded loop that sends an answer back. Every integration runs this one."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from didread.checking.endings import WITHHELD
from didread.checking.revisions import kept_claims
from didread.checking.verdict import Verdict, some

DEFAULT_ROUNDS = 2


@dataclass(frozen=True)
class Review:
    answer: str
    verdict: Verdict
    rounds: int  # how often the answer had been sent back before this
    send_back: bool

    @property
    def passed(self) -> bool:
        return self.verdict.ok

    @property
    def message(self) -> str:
        """For the model, when the answer goes back."""
        return f"Your answer did not pass. Fix this and answer again:\n{self.verdict.feedback}"

    @property
    def text(self) -> str:
        """For the user: the answer, and under it the disclosure if there is cause for doubt."""
        if not self.verdict.needs_disclosure:
            return self.answer
        head = "Source check:" if self.passed else "This answer did not pass its source check."
        return f"{self.answer}\n\n{head} {self.verdict.disclosure}".rstrip()


def review(
    answer: str,
    verdict: Verdict,
    rounds: int,
    max_rounds: int = DEFAULT_ROUNDS,
    *,
    previous: Review | None = None,
) -> Review:
    """One step of the loop, for a framework or a host that runs the loop itself.

    Given the `previous` step, a claim that lost only its link keeps the error that it had.
    """
    if previous and (
        kept := tuple(kept_claims(previous.answer, previous.verdict, answer, verdict))
    ):
        unread = some([finding.subject for finding in kept])
        verdict = replace(
            verdict,
            findings=kept + verdict.findings,
            disclosure=f"{verdict.disclosure} Relied on but not read: {unread}.".strip(),
        )
    # A filter's decision is not the model's to mend.
    may_mend = rounds < max_rounds and WITHHELD not in verdict.findings
    return Review(answer, verdict, rounds, send_back=not verdict.ok and may_mend)


async def repair(
    answer: str,
    check: Callable[[str], Awaitable[Verdict]],
    revise: Callable[[str], Awaitable[str]],
    *,
    max_rounds: int = DEFAULT_ROUNDS,
) -> Review:
    """Check an answer, and have `revise(message)` write another until it passes or rounds end."""
    outcome = review(answer, await check(answer), 0, max_rounds)
    while outcome.send_back:
        answer = await revise(outcome.message)
        verdict = await check(answer)
        outcome = review(answer, verdict, outcome.rounds + 1, max_rounds, previous=outcome)
    return outcome
