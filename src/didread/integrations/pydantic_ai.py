"""pydantic-ai: `agent.run(question, capabilities=[Didread(run)])`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from didread.errors import MissingExtra
from didread.integrations.prompts import said
from didread.tools import WEB_TOOLS, Tool
from didread.tools.instructions import INSTRUCTIONS
from didread.tools.run import Run

try:
    import pydantic_ai
    from pydantic_ai import FunctionToolset, RunContext, ToolCallPart, ToolFailed
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.output import OutputContext
except ImportError as error:
    raise MissingExtra("pydantic-ai") from error


@dataclass
class Didread(AbstractCapability[Any]):
    """The web tools, their instructions, and the check of the output."""

    run: Run
    _turn: int | None = field(default=None, repr=False)

    @classmethod
    def get_serialization_name(cls) -> None:
        """A `Run` cannot be written in an agent's spec."""

    async def for_run(self, ctx: RunContext[Any]) -> Didread:
        return replace(self)

    def get_instructions(self) -> str:
        return INSTRUCTIONS

    def get_toolset(self) -> FunctionToolset[Any]:
        return FunctionToolset([self._declared(tool) for tool in WEB_TOOLS])

    async def before_run(self, ctx: RunContext[Any]) -> None:
        if ctx.prompt is not None:  # without one, it resumes the turn after an approval
            self._turn = await self.run.begin(said(ctx.prompt))

    async def on_tool_validate_error(
        self, ctx: RunContext[Any], *, call: ToolCallPart, error: Exception, **_: Any
    ) -> Any:
        """Broken JSON would spend the tool's one retry, and the next time end the run."""
        if call.tool_name in (tool.name for tool in WEB_TOOLS):
            raise ToolFailed((await self.run.call(call.tool_name, call.args)).text)
        raise error

    async def after_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, result: Any, **_: Any
    ) -> Any:
        shown = result.return_value if isinstance(result, pydantic_ai.ToolReturn) else result
        await self.run.record_tool(call.tool_name, call.args, shown)
        return result

    async def after_output_process(
        self, ctx: RunContext[Any], *, output_context: OutputContext, output: Any
    ) -> Any:
        if ctx.partial_output:
            return output
        replies = (m for m in reversed(ctx.messages) if isinstance(m, pydantic_ai.ModelResponse))
        outcome = await self.run.review(output, self._turn, reply=next(replies, None))
        if outcome.send_back:
            # Not ModelRetry, which ends the run with an error once the agent's allowance is spent.
            ctx.enqueue(outcome.message)
        return outcome.text if isinstance(output, str) else output

    def _declared(self, tool: Tool) -> pydantic_ai.Tool[Any]:
        async def call(**arguments: object) -> str:
            reply = await self.run.call(tool.name, arguments)
            if reply.is_error:
                raise ToolFailed(reply.text)
            return reply.text

        return pydantic_ai.Tool.from_schema(
            call, tool.name, tool.description, tool.schema, strict=False
        )
