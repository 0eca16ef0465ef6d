"""The OpenAI Agents SDK: `equip` each agent that may use the web, and run it with `ask`."""

from __future__ import annotations

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from didread.errors import MissingExtra, UsageError
from didread.integrations.prompts import said, with_instructions
from didread.tools import WEB_TOOLS, Tool
from didread.tools.run import Run

try:
    from agents import Agent, FunctionTool, RunContextWrapper, Runner, RunResult, RunState
    from agents.items import TResponseInputItem
    from agents.tool import ToolOriginType
except ImportError as error:
    raise MissingExtra("openai-agents") from error

# Not the SDK's `context`, which is the user's own. This also reaches handoffs and nested agents.
_current: ContextVar[Run] = ContextVar("didread_run")

# With any of these, the SDK or the server keeps the history, and is sent only what is new.
_KEEPS_HISTORY = ("session", "conversation_id")
_CHAINS_RESPONSES = ("previous_response_id", "auto_previous_response_id")


def equip(agent: Agent[Any]) -> Agent[Any]:
    """A copy of the agent that has the web tools and their instructions."""

    async def instructions(context: RunContextWrapper[Any], _: Agent[Any]) -> Any:
        if not _current.get(None):
            raise UsageError("An equipped agent must be run with ask(), which checks its answer.")
        return with_instructions(await agent.get_system_prompt(context))

    return agent.clone(tools=[*agent.tools, *map(_declared, WEB_TOOLS)], instructions=instructions)


async def ask(
    run: Run,
    agent: Agent[Any],
    prompt: str | list[TResponseInputItem] | RunState[Any],
    **options: Any,
) -> RunResult:
    """`Runner.run`, with its options, and again for each answer that is sent back.

    A run that pauses for an approval comes back unchecked: resume it by passing its state.
    """
    turn = None if isinstance(prompt, RunState) else await run.begin(_last_said(prompt))
    token = _current.set(run)
    try:
        result = await Runner.run(agent, prompt, **options)
        while result.final_output is not None:
            await _record_other_tools(run, result)
            outcome = await run.review(result.final_output, turn)
            if outcome.send_back:
                result = await _send_back(result, outcome.message, options)
                continue
            if isinstance(result.final_output, str):
                result.final_output = outcome.text
            break
        return result
    finally:
        _current.reset(token)


async def _record_other_tools(run: Run, result: RunResult) -> None:
    calls = {item.call_id: item for item in result.new_items if item.type == "tool_call_item"}
    for item in result.new_items:
        if item.type != "tool_call_output_item" or not (call := calls.get(item.call_id)):
            continue
        # What another agent says is a claim, and no source.
        if item.tool_origin and item.tool_origin.type is not ToolOriginType.AGENT_AS_TOOL:
            arguments = getattr(call.raw_item, "arguments", None)
            await run.record_tool(call.tool_name or "", arguments, item.output)


async def _send_back(result: RunResult, message: str, options: Mapping[str, Any]) -> RunResult:
    """An output guardrail can only end a run, so the answer goes back in a run of its own."""
    items: list[TResponseInputItem] = [{"role": "user", "content": message}]
    options = {"context": result.context_wrapper.context, **options}
    if any(options.get(name) for name in _CHAINS_RESPONSES):
        options["previous_response_id"] = result.last_response_id
    elif all(options.get(name) is None for name in _KEEPS_HISTORY):
        items = result.to_input_list() + items
    return await Runner.run(result.last_agent, items, **options)


def _declared(tool: Tool) -> FunctionTool:
    async def invoke(_: object, arguments: str) -> str:
        """There is no error flag, and the text of an exception would be hidden from the model."""
        return (await _current.get().call(tool.name, arguments)).text

    return FunctionTool(tool.name, tool.description, tool.schema, invoke, strict_json_schema=False)


def _last_said(prompt: str | list[TResponseInputItem]) -> str:
    if isinstance(prompt, str):
        return prompt
    by_user = [item for item in map(dict, prompt) if item.get("role") == "user"]
    return said(by_user[-1]["content"]) if by_user else ""
