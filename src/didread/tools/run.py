"""What every framework shares: one agent run's task, its tool calls and its bounded check."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from didread.checking import Judge, Verdict, answer_text
from didread.checking.judging import OnLoop
from didread.checking.levels import Levels, checked_levels
from didread.checking.repair import DEFAULT_ROUNDS, Review, review
from didread.engine.blocking import BlockingWeb
from didread.engine.web import Web
from didread.errors import UsageError
from didread.report import Report
from didread.tools import dispatch
from didread.tools.specs import ALL_TOOLS
from didread.values.budget import Budget, Spend
from didread.values.ledger import Grade
from didread.values.requests import CheckKeywords

if TYPE_CHECKING:
    from didread.tools.others import OtherTools

T = TypeVar("T")

_OUR_TOOLS = {tool.name for tool in ALL_TOOLS}


class Run:
    """One agent run, or one conversation. Hand it to an integration, then ask it how things went.

    With a `name`, its task is kept in the store. `max_rounds` bounds how often one answer is sent
    back; `require_citations`, `strict`, `levels` and `judge` go to the check.
    """

    def __init__(
        self,
        web: Web | BlockingWeb,
        name: str | None = None,
        *,
        budget: Budget | None = None,
        max_rounds: int = DEFAULT_ROUNDS,
        require_citations: bool = True,
        strict: bool = False,
        levels: Levels | None = None,
        judge: Judge | None = None,
    ) -> None:
        self.blocking = web if isinstance(web, BlockingWeb) else None
        self.web = web.web if isinstance(web, BlockingWeb) else web
        self.task = self.web.task(name, budget=budget)
        self._max_rounds = max_rounds
        self._rules = CheckKeywords(
            require_citations=require_citations, strict=strict, levels=checked_levels(levels)
        )
        self._judge = judge
        self._calls_on_record: set[str] = set()
        self._others: OtherTools | None = None
        self._turn = 0
        self._latest: Review | None = None

    async def begin(self, prompt: str) -> int:
        """Start a turn with the user's message. Returns the turn's number, for `review`."""
        turn = self._turn = self._turn + 1
        self._latest = None
        await self._on_the_webs_loop(self.task.begin_turn(prompt))
        return turn

    async def call(self, name: str, arguments: object) -> dispatch.Reply:
        """Run one of the tools, on arguments as the model sent them."""
        cap = self.web.settings.max_chars
        return await self._on_the_webs_loop(
            dispatch.call(self.task, name, arguments, max_chars=cap)
        )

    async def record(
        self, *, url: str, text: str = "", grade: Grade | str = Grade.FULL, title: str = ""
    ) -> None:
        """Put on record a page that something else showed the model, so that it can be cited."""
        await self._on_the_webs_loop(self.task.record(url=url, text=text, grade=grade, title=title))

    async def record_tool(
        self,
        name: str,
        arguments: object,
        result: object,
        *,
        is_error: bool = False,
        call_id: str = "",
    ) -> None:
        """The same for all that one of your own tools returned. A `call_id` is recorded once."""
        if name.removeprefix("mcp__didread__") in _OUR_TOOLS or call_id in self._calls_on_record:
            return
        from didread.tools.others import OtherTools  # most runs never need the audit's graders

        self._calls_on_record.update(filter(None, [call_id]))
        self._others = self._others or OtherTools()
        if entries := await asyncio.to_thread(
            self._others.entries, name, arguments, result, is_error
        ):
            await self._on_the_webs_loop(self.task.record_entries(entries))

    async def review(
        self, answer: object, turn: int | None = None, *, reply: object = None
    ) -> Review:
        """Check an answer. If `send_back` is true, give the model `message` and review its next.

        A structured answer is checked by the text in its fields. `reply` is the API's response,
        which says whether the answer was cut off.
        """
        if turn is not None and turn < self._turn:
            raise UsageError("Agent runs that overlap cannot share a Run: make one for each.")
        text = answer_text(answer)
        judge = self._judge and OnLoop(self._judge, asyncio.get_running_loop())
        also_shown = self._others.without_address if self._others else ""
        options = self._rules | CheckKeywords(reply=answer if reply is None else reply, judge=judge)
        verdict = await self._on_the_webs_loop(
            self.task.check(text, also_shown=also_shown, **options)
        )
        previous = self._latest if self._latest and self._latest.send_back else None
        rounds = previous.rounds + 1 if previous else 0
        self._latest = review(text, verdict, rounds, self._max_rounds, previous=previous)
        return self._latest

    @property
    def outcome(self) -> Review:
        """The review of this turn's latest answer."""
        if not self._latest:
            raise UsageError("This run has no checked answer yet.")
        return self._latest

    @property
    def text(self) -> str:
        """For the user: the answer, and under one that did not pass, the disclosure."""
        return self.outcome.text

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def spent(self) -> Spend:
        return self.task.spent

    @property
    def report(self) -> Report:
        return Report(
            answer=self.outcome.answer,
            verdict=self.verdict,
            ledger=self.task.ledger,
            prompt=self.task.prompt,
            attempts=self.task.attempts,
        )

    def wait_for(self, call: Coroutine[Any, Any, T]) -> T:
        """Finish a call from code that does not await."""
        if not self.blocking:
            call.close()
            raise UsageError("Code that does not await needs a Run made from a BlockingWeb.")
        return self.blocking.wait_for(call)

    async def _on_the_webs_loop(self, call: Coroutine[Any, Any, T]) -> T:
        return await (asyncio.wrap_future(self.blocking.submit(call)) if self.blocking else call)
