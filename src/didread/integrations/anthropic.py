"""The Anthropic Messages API: `ask`, or `TOOLS` and `tool_result` for a loop of your own."""

from __future__ import annotations

import asyncio
from typing import Any

from didread.errors import MissingExtra
from didread.integrations.loop import MAX_STEPS, converse
from didread.integrations.prompts import with_instructions
from didread.tools import WEB_TOOLS
from didread.tools.run import Run

try:
    from anthropic import AsyncAnthropic
    from anthropic.types import TextBlockParam, ToolParam, ToolResultBlockParam, ToolUseBlock
except ImportError as error:
    raise MissingExtra("anthropic") from error

TOOLS: list[ToolParam] = [
    {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
    for tool in WEB_TOOLS
]


async def tool_result(run: Run, call: ToolUseBlock) -> ToolResultBlockParam:
    reply = await run.call(call.name, call.input)
    return {
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": reply.text,
        "is_error": reply.is_error,
    }


async def ask(
    run: Run,
    client: AsyncAnthropic,
    prompt: str,
    *,
    history: list[Any] | None = None,
    system: str | list[TextBlockParam] = "",
    max_steps: int = MAX_STEPS,
    **request: Any,
) -> str:
    """Have the model answer with the web tools. `request` goes to `messages.create`.

    `history` gains every message, so passing the same list again continues the conversation.
    """
    messages = [] if history is None else history

    async def step(may_call: bool) -> object:
        choice: dict[str, Any] = {} if may_call else {"tool_choice": {"type": "none"}}
        message = await client.messages.create(
            system=with_instructions(system), tools=TOOLS, messages=messages, **request | choice
        )
        if message.content:  # the API refuses a history that holds an empty message
            messages.append(message.to_param())
        if not (calls := [block for block in message.content if block.type == "tool_use"]):
            return message
        results = await asyncio.gather(*(tool_result(run, call) for call in calls))
        messages.append({"role": "user", "content": results})
        return None

    return await converse(run, prompt, messages, step, max_steps)
