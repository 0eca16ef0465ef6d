"""OpenAI function calling, in the Responses API and in Chat Completions.

Neither has a flag for a tool's error, so the code that starts a failure's text is the flag.
"""

from __future__ import annotations

import asyncio
from typing import Any

from didread.errors import MissingExtra
from didread.integrations.loop import MAX_STEPS, converse
from didread.integrations.prompts import with_instructions
from didread.tools import WEB_TOOLS
from didread.tools.run import Run

try:
    from openai import AsyncOpenAI
    from openai.types import chat, responses
    from openai.types.responses.response_input_param import FunctionCallOutput
except ImportError as error:
    raise MissingExtra("openai") from error

# Not strict, which would make a model spell out every optional argument in every call.
TOOLS: list[responses.FunctionToolParam] = [
    {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
        "strict": False,
    }
    for tool in WEB_TOOLS
]
CHAT_TOOLS: list[chat.ChatCompletionFunctionToolParam] = [
    {
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
    }
    for tool in WEB_TOOLS
]


async def tool_output(run: Run, call: responses.ResponseFunctionToolCall) -> FunctionCallOutput:
    reply = await run.call(call.name, call.arguments)
    return {"type": "function_call_output", "call_id": call.call_id, "output": reply.text}


async def tool_message(
    run: Run, call: chat.ChatCompletionMessageFunctionToolCall
) -> chat.ChatCompletionToolMessageParam:
    reply = await run.call(call.function.name, call.function.arguments)
    return {"role": "tool", "tool_call_id": call.id, "content": reply.text}


async def ask(
    run: Run,
    client: AsyncOpenAI,
    prompt: str,
    *,
    history: list[Any] | None = None,
    instructions: str = "",
    max_steps: int = MAX_STEPS,
    **request: Any,
) -> str:
    """Have the model answer with the web tools. `request` goes to `responses.create`.

    `history` gains every item, so passing the same list again continues the conversation.
    """
    items = [] if history is None else history

    async def step(may_call: bool) -> object:
        response = await client.responses.create(
            instructions=with_instructions(instructions),
            tools=TOOLS,
            input=items,
            **request | _choice(may_call),
        )
        items.extend(item.to_dict() for item in response.output)
        if not (calls := [item for item in response.output if item.type == "function_call"]):
            return response
        items.extend(await asyncio.gather(*(tool_output(run, call) for call in calls)))
        return None

    return await converse(run, prompt, items, step, max_steps)


async def ask_chat(
    run: Run,
    client: AsyncOpenAI,
    prompt: str,
    *,
    history: list[Any] | None = None,
    instructions: str = "",
    max_steps: int = MAX_STEPS,
    **request: Any,
) -> str:
    """The same as `ask`, through `chat.completions.create`, which many other servers offer."""
    messages = [] if history is None else history
    system: Any = {"role": "system", "content": with_instructions(instructions)}

    async def step(may_call: bool) -> object:
        completion = await client.chat.completions.create(
            messages=[system, *messages], tools=CHAT_TOOLS, **request | _choice(may_call)
        )
        message = completion.choices[0].message
        messages.append(message.to_dict(exclude_none=True))
        if not message.tool_calls:
            return completion
        messages.extend(await asyncio.gather(*(tool_message(run, c) for c in message.tool_calls)))
        return None

    return await converse(run, prompt, messages, step, max_steps)


def _choice(may_call: bool) -> dict[str, Any]:
    return {} if may_call else {"tool_choice": "none"}
