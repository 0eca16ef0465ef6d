"""The agent loop, for the APIs that come without one."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from didread.checking import answer_text
from didread.checking.repair import Review
from didread.errors import DidreadError
from didread.text.words import count
from didread.tools.run import Run

MAX_STEPS = 30

# One request to the model, whose reply and tool results it adds to the history. It is told
# whether tools may still be called, and returns the reply with the answer, or None after calls.
Step = Callable[[bool], Awaitable[Any]]


async def converse(run: Run, prompt: str, history: list[Any], step: Step, max_steps: int) -> str:
    """Take steps until an answer needs no sending back, and return its text for the user."""

    async def answer_to(message: str) -> Review:
        history.append({"role": "user", "content": message})
        for steps_left in reversed(range(max_steps)):
            if (reply := await step(steps_left > 0)) is not None:
                return await run.review(answer_text(reply), turn, reply=reply)
        raise DidreadError(f"The model gave no answer in {count(max_steps, 'request')}.")

    turn = await run.begin(prompt)
    outcome = await answer_to(prompt)
    while outcome.send_back:
        outcome = await answer_to(outcome.message)
    return outcome.text
